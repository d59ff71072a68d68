// Package settings reads a server's settings from a file, variables and flags.
//
// [Settings] is the one table of them. Beside the tags of package tomlfile, a field has
// its help, a flag if that is not named after its key, and a tag that says if it is a path or a URL.
package settings

import (
	"cmp"
	"net/netip"
	"time"

	"github.com/gaitnet/gait/cluster"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

// Off is the admin address that means none.
const Off = "off"

// Settings is all that an operator decides. A word of the help between stars names a flag's value.
type Settings struct {
	Addr           string        `help:"the *host:port* for players; port 0 picks a free one"`
	Admin          string        `help:"the *host:port* for metrics, pprof and the inspector, or off; if the default is taken, a free port"`
	InspectorHosts []string      `help:"the *names* by which the inspector is reached, beside IP addresses and localhost"`
	Transports     []string      `help:"the *transports* to offer; ws is always one" oneof:"ws udp wt"`
	UDPPort        int           `help:"the *port* for UDP, on the players' host; 0 picks a free one" toml:"udp_port" range:"0..65535"`
	WTPort         int           `help:"the UDP *port* for WebTransport; 0 picks a free one" toml:"wt_port" range:"0..65535"`
	UDPPublic      string        `help:"the *[host]:port* at which clients reach the UDP port, if that differs" toml:"udp_public"`
	WTPublic       string        `help:"the *[host]:port* at which clients reach the WebTransport port, if that differs" toml:"wt_public"`
	Origins        []string      `help:"other *sites* whose pages may join, such as https://play.example.com"`
	TrustedProxies []string      `help:"the *addresses* or networks whose X-Forwarded-For is believed"`
	Drain          time.Duration `help:"the most *seconds* from SIGTERM to the exit" range:"1..86400"`
	BackendTimeout time.Duration `help:"the *seconds* that a job, the game's auth or a save may take" range:"0.01..3600"`
	Permanent      []string      `help:"the *rooms* that open with the server, and stay open while empty"`
	CloseAfter     time.Duration `help:"the *seconds* after which an empty room closes, unless it is permanent" range:"0.001..86400"`
	Instances      int           `help:"the most *copies* of a room: a player who finds one full goes to the next; 0 is as the game says, or else 1" range:"0..100"`
	ListRooms      bool          `help:"let anyone see the open rooms' names and numbers of players, at /rooms"`
	NamedRoomsOnly bool          `help:"open only the permanent rooms, and those that the file has a table for"`
	NoPage         bool          `help:"do not serve the game's page, even if this binary has it inside"`
	Record         string        `help:"a *folder* in which each run of each room is recorded, for gait replay" path:"true"`

	TLS    TLS
	Auth   Auth
	Limits Limits
	// Room is the template. Rooms has the named ones, each complete once it is loaded.
	Room  Room
	Rooms map[string]Room
	Save  Save
	Log   Log
	Fleet Fleet
}

// TLS is the server's certificate.
type TLS struct {
	Cert string `help:"a PEM *file* with the certificate for HTTPS and WebTransport" flag:"cert" path:"true"`
	Key  string `help:"a PEM *file* with its key" flag:"key" path:"true"`
}

// Auth says who may join.
type Auth struct {
	Secret   string        `help:"the key of players' tokens: an HS256 secret, or an Ed25519 key in PEM" secret:"true"`
	Keys     []string      `help:"*files* that each hold a key of players' tokens; a token may be signed by any" path:"true"`
	Issuer   string        `help:"the *text* that a token's iss must be"`
	Audience string        `help:"the *text* that a token's aud must hold"`
	MaxLife  time.Duration `help:"the most *seconds* that a token may have left" range:"1..2592000"`
	Guests   bool          `help:"let in anyone who brings no token, from any address" flag:"guests"`
}

// Limits is a [server.Limits].
type Limits struct {
	Connections           int           `help:"the *number* of players' connections" range:"1..10000000"`
	ConnectionsPerAddress int           `help:"the *number* of connections from one address" range:"1..10000000"`
	Handshake             time.Duration `help:"the *seconds* to send a request, and for a connection to take its seat" range:"0.01..600"`
	JoinRate              float64       `help:"the *joins* and resumes a second from one address" range:"0.001..1000000"`
	JoinBurst             int           `help:"the *joins* that one address may make at once" range:"1..10000000"`
	PacketRate            int           `help:"the *packets* a second from one connection" range:"1..1000000"`
	Silence               time.Duration `help:"the *seconds* after which a WebSocket that answers no ping is closed" range:"0.1..3600"`
	Rooms                 int           `help:"the *number* of open rooms" range:"1..1000000"`
	RoomsPerAddress       int           `help:"the *number* of open rooms that one address's guests have opened" range:"1..1000000"`
	LevelSize             int           `help:"the *bytes* in a baked level" range:"1..536870912"`
	Exempt                []string      `help:"the *addresses* or networks that the per-address limits do not apply to"`
}

// Heightmap is a room's [load.Terrain].
type Heightmap struct {
	Terrain          string    `help:"a heightmap *file* to add to the level, or to be the level: .png, .r16 or .raw" flag:"terrain" path:"true"`
	TerrainHeight    float64   `help:"the *metres* from black to white in the heightmap" flag:"terrain-height" range:"0..1e6"`
	TerrainCell      float64   `help:"the *metres* between the heightmap's samples; 0 is 1" flag:"terrain-cell" range:"0..1e6"`
	TerrainOrigin    geom.Vec3 `help:"the *x,y,z* of the heightmap's least corner, at the height of black" flag:"terrain-origin"`
	TerrainHoles     string    `help:"a PNG *file* that is black where the terrain has holes" flag:"terrain-holes" path:"true"`
	TerrainFlip      string    `help:"the *axes* along which to reverse the heightmap: x, z or xz" flag:"terrain-flip"`
	TerrainColumns   int       `help:"the *samples* in a row of a raw heightmap that is not square" flag:"terrain-columns" range:"0..16385"`
	TerrainByteOrder string    `help:"a raw heightmap's byte *order*: little or big" flag:"terrain-byte-order"`
}

// Room is a room's level, options and part of its [room.Config].
type Room struct {
	Level        string   `help:"a glTF, OBJ or terrain *file* to use instead of the game's own level" flag:"level" path:"true"`
	Scale        float64  `help:"*metres* in one of the level's units, such as 0.01 for centimetres" flag:"scale" range:"1e-9..1e9"`
	Up           string   `help:"the level's vertical *axis*: y or z" flag:"up" oneof:"y z Y Z"`
	LeftHanded   bool     `help:"mirror the level's X axis" flag:"left-handed"`
	Solid        []string `help:"only nodes that match these *patterns* are solid, with their children" flag:"solid"`
	NotSolid     []string `help:"nodes that match these *patterns* are not solid, nor their children" flag:"not-solid"`
	SpawnNodes   []string `help:"nodes that match these *patterns* are the spawn points" flag:"spawn-nodes"`
	Markers      []string `help:"only nodes that match these *patterns* are markers" flag:"markers"`
	NoAnimations bool     `help:"read animated nodes at rest, and not as platforms" flag:"no-animations"`
	Navmesh      string   `help:"use the ready-made navmesh in this *file*, in the level's units and axes" flag:"navmesh" path:"true"`
	NavmeshNodes []string `help:"use the nodes that match these *patterns* as a ready-made navmesh" flag:"navmesh-nodes"`
	NoNavmesh    bool     `help:"have no navmesh, so that nobody finds paths" flag:"no-navmesh"`
	NoCache      bool     `help:"bake the navmesh afresh, and do not keep it" flag:"no-cache"`
	Heightmap

	TickHz          int               `help:"the *ticks* a second" flag:"tick-hz" range:"20..128"`
	SnapshotHz      int               `help:"the *snapshots* a second" flag:"snapshot-hz" range:"1..128"`
	Seats           int               `help:"the most *players* at a time" flag:"seats" range:"1..20000"`
	Spectators      int               `help:"the most *spectators* at a time, who are sent all that every player is" flag:"spectators" range:"0..10000"`
	SpectatorDelay  time.Duration     `help:"the *seconds* by which all that spectators are sent is late" flag:"spectator-delay" range:"0..300"`
	Grace           time.Duration     `help:"the *seconds* for which a lost player's seat is kept" flag:"grace" range:"0..86400"`
	Entities        int               `help:"the most *entities* that the game may spawn at a time" flag:"entities" range:"1..10000"`
	MaxRewind       time.Duration     `help:"the most *seconds* by which lag compensation rewinds targets for a shot" flag:"max-rewind" range:"0.001..1"`
	ViewRadius      float64           `help:"how many *metres* a player sees; 0 is any distance" flag:"view-radius" range:"0..1e7"`
	Blocking        bool              `help:"make characters solid to each other" flag:"blocking"`
	HideBehindWalls bool              `help:"withhold the poses that a player cannot see" flag:"hide-behind-walls"`
	Bandwidth       int               `help:"the most *bytes* a second to one player" flag:"bandwidth" range:"600..1e9"`
	Options         map[string]string `help:"*pairs* such as mode=duel, which the game reads with Room.Options" flag:"options"`
}

// Save says where closed rooms are kept.
type Save struct {
	Dir   string        `help:"a *folder* in which rooms are saved as they change, and from which they reopen" path:"true"`
	NATS  bool          `help:"save rooms in the fleet's NATS instead, from which any node can reopen them"`
	Every time.Duration `help:"the *seconds* for which movement alone may go unsaved" range:"1..86400"`
	Rooms int           `help:"the most *rooms* in the folder, beside those that the settings name" range:"1..1e9"`
}

// Log says what goes to standard error.
type Log struct {
	Level  string `help:"the least *level* to log: debug, info, warn or error" oneof:"debug info warn error"`
	Format string `help:"the logs' *format*: text or json" oneof:"text json"`
}

// Fleet is a [cluster.Config].
type Fleet struct {
	NATS            string        `help:"the *URL* of NATS, to join a fleet; separate several with commas" flag:"nats" url:"true"`
	Advertise       string        `help:"the *URL* at which players reach this node and no other; by default, that of its address" flag:"advertise"`
	Name            string        `help:"the *name* that sets this fleet apart from others on the same NATS"`
	Lease           time.Duration `help:"the whole *seconds* for which a room stays with a node that has gone silent" flag:"lease" range:"2..600"`
	CheckpointEvery time.Duration `help:"the *seconds* between a room's checkpoints, and so the most play that a crash can undo" flag:"checkpoint-every" range:"0.05..3600"`
	Replicas        int           `help:"the *number* of NATS servers that hold the fleet's state; 0 is 3 on a cluster, or else 1" range:"0..5"`
	NewBuild        string        `help:"the *policy* of a drain when the other nodes run another build of the game: move rooms there, or finish them here" flag:"new-build" oneof:"move finish"`
	Credentials     string        `help:"a NATS credentials *file*" path:"true"`
	CA              string        `help:"a PEM *file* with the authority that signed NATS's certificate" path:"true"`
	Cert            string        `help:"a PEM *file* with this node's certificate for NATS" path:"true"`
	Key             string        `help:"a PEM *file* with its key" path:"true"`
}

// Defaults returns the settings for a game whose rooms start from a config.
func Defaults(c room.Config) Settings {
	limits := server.DefaultLimits()
	return Settings{
		Addr: "127.0.0.1:8080", Admin: "127.0.0.1:9464", Transports: []string{"ws", "udp", "wt"},
		// Kubernetes kills a pod after 30 s.
		Drain:          25 * time.Second,
		BackendTimeout: 10 * time.Second, CloseAfter: 30 * time.Second,
		Auth: Auth{MaxLife: time.Hour},
		Limits: Limits{
			Connections: limits.Connections, ConnectionsPerAddress: limits.ConnectionsPerAddress, Handshake: limits.Handshake,
			JoinRate: limits.JoinRate, JoinBurst: limits.JoinBurst, PacketRate: limits.PacketRate, Silence: 20 * time.Second,
			Rooms: limits.Rooms, RoomsPerAddress: limits.RoomsPerAddress, LevelSize: limits.LevelSize, Exempt: texts(limits.Exempt),
		},
		Room: Room{
			Scale: 1, Up: "y", TickHz: cmp.Or(c.TickHz, 60), SnapshotHz: cmp.Or(c.SnapshotHz, 20), Seats: cmp.Or(c.Seats, 1000), Spectators: c.Spectators, SpectatorDelay: c.SpectatorDelay,
			Grace: max(cmp.Or(c.Grace, 30*time.Second), 0), Entities: cmp.Or(c.Entities, 4096), MaxRewind: cmp.Or(c.MaxRewind, 500*time.Millisecond),
			ViewRadius: c.ViewRadius, Blocking: c.Blocking, HideBehindWalls: c.HideBehindWalls, Bandwidth: replicationOf(c).Bandwidth, Options: c.Options,
		},
		Save:  Save{Every: 30 * time.Second, Rooms: 100_000},
		Log:   Log{Level: "info", Format: "text"},
		Fleet: Fleet{Name: cluster.DefaultName, Lease: cluster.DefaultLease, CheckpointEvery: cluster.DefaultCheckpointEvery, NewBuild: string(cluster.Move)},
	}
}

func texts(prefixes []netip.Prefix) (list []string) {
	for _, p := range prefixes {
		list = append(list, p.String())
	}
	return list
}
