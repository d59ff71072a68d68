package lab

import (
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// Scenario is one experiment. Its fields are the keys of a scenario file, which
// docs/lab.md describes: times are seconds, distances metres and angles
// degrees. A zero field takes its default, and only Seconds is required.
type Scenario struct {
	Seconds float64 `range:"0.001..86400"`
	Seed    int64
	// Level is the path of a level file. Empty means a flat floor at y = 0.
	Level     string
	StartTick int64 `range:"0..1e14"`

	Room Room
	// Move is in radians, like everywhere in Go. Nil means move.DefaultParams.
	Move *move.Params
	// Link is every player's, until an action replaces it.
	Link    Link
	Players []Player `toml:"player"`
	Bodies  []Body   `toml:"body"`
	At      []Action

	Expect Expect
	// Sweep is used by [RunSweep] alone.
	Sweep Sweep

	// Base is the game's own config. It supplies all that the fields above do not cover, such as the Name and the
	// hooks, and the Game, Levels and Jobs if [Options] leaves them nil. Its Workers, Go and Epoch are not used.
	Base room.Config `toml:"-" json:"-"`
}

// Room is a scenario's settings for the room.
type Room struct {
	TickHz     int `range:"20..128"`
	SnapshotHz int `range:"1..128"`
	// Inputs is nil for room.DefaultInputRules.
	Inputs *room.InputRules
	// Grace, MaxRewind and SpectatorDelay are as in room.Config.
	Grace, MaxRewind, SpectatorDelay time.Duration
	// Seats and Spectators are 0 for no limit. Entities is as in room.Config.
	Seats      int `range:"0..20000"`
	Spectators int `range:"0..10000"`
	Entities   int `range:"0..10000"`
	// ViewRadius is 0 for everyone to see everyone.
	ViewRadius float64 `range:"0..1e7"`
	// Blocking makes characters solid to each other.
	Blocking bool
	// HideBehindWalls withholds the poses that a player cannot see.
	HideBehindWalls bool
	// Replication is nil for room.DefaultReplication.
	Replication *room.Replication
	// AllowMoveTo lets players ask for paths. Otherwise the room drops their requests.
	AllowMoveTo bool
	Paths       Paths
	// Options are for the game to read.
	Options map[string]string
}

// Paths is how the room finds paths. The numbers are as in room.PathRules.
type Paths struct {
	// Navmesh says whether the room has a navmesh, which the lab bakes unless Options.Mesh is
	// set. Nil means that it has one if AllowMoveTo or Options.Mesh is set.
	Navmesh       *bool
	ArrivalRadius float64 `range:"0.001..1000"`
	Budget        int     `range:"1..1e9"`
	Rate          float64 `range:"0.001..1000"`
}

// Link is the network between a player and the room.
type Link struct {
	// A packet takes RTT/2, give or take up to Jitter, so packets reorder.
	RTT    float64 `range:"0..60"`
	Jitter float64 `range:"0..60"`
	// Loss and Duplicate are the odds for each packet, each way.
	Loss      float64 `range:"0..1"`
	Duplicate float64 `range:"0..1"`
	// Reliable makes it a stream, like a WebSocket: a lost packet is sent again
	// a round trip later, and holds up all those behind it.
	Reliable bool
	// Bandwidth limits the downlink, in bytes a second. 0 is no limit. Packets queue, and are
	// lost if they would wait over a second.
	Bandwidth float64 `range:"0..1e12"`
	// A large level's chunks come at ChunkRate bytes a second, or if that is 0 at the Bandwidth, or else at 250,000.
	ChunkRate float64 `range:"0..1e12"`
	// ChunkDelay makes each take longer, and ChunkLoss is the odds that a fetch fails.
	ChunkDelay float64 `range:"0..86400"`
	ChunkLoss  float64 `range:"0..1"`
}

// Player describes Count players, who are numbered from 0 across the scenario.
type Player struct {
	Count     int    `range:"1..20000"`
	Authority string `oneof:"predicted owner"`
	Bot       string `oneof:"none wander weave romp game"`
	// OwnPhysics makes an owner move by warp actions alone, as in client.Config.
	OwnPhysics bool
	// Thin makes a client that does not predict, as in client.Config.
	Thin bool
	// Spectator only watches, as in client.Config.
	Spectator bool
	// Radius and Height are the character's own size, as for move.Params.Resize. Zero is the room's.
	Radius float64 `range:"0.05..50"`
	Height float64 `range:"0.1..100"`
	// Spawn is nil for a spawn point of the level.
	Spawn *geom.Vec3
	// Area is the side of a square around Spawn that bots spawn over and keep within.
	Area float64 `range:"0..1e6"`
	// Join is when the player connects.
	Join float64 `range:"0..86400"`
	FPS  float64 `range:"0.1..10000"`
	// ClockRate is the player's clock against the room's; 2 is a speed hack.
	ClockRate float64 `range:"0.01..100"`
	// Trace, if it points to false, leaves out this viewer's drawn rows.
	Trace *bool
	// Log adds movement rows of this player's character to the trace, from the room and from every client.
	Log bool
	// InputDelay, if set, replaces that of the Display.
	InputDelay float64 `range:"0..0.1"`
	// ViewDistance is as in client.Config.
	ViewDistance float64 `range:"64..4096"`
	// Display is nil for client.DefaultDisplay.
	Display *client.Display `toml:"-"`
}

// Action is something that happens at a set time. Which fields apply depends on Do:
//
//	move       Dir, Run, Crouch             held until the next move; takes over from a bot
//	face       Yaw, Pitch                   held; takes over from a bot
//	jump       Hold                         a key press, of 0.05 s if zero
//	move_to    To, Run, Closest             a click on the ground; releases a move, and takes over from a bot
//	controls   Name, Payload                the player holds some of the game's own input fields
//	command    Name, Payload, Target        the client sends one of the game's commands
//	warp       By                           the client moves itself in one frame: a cheat
//	teleport   To, Yaw                      the room moves the player
//	impulse    Dir, Distance, Speed, Ahead  the room knocks the player back
//	launch     Velocity, Ahead              the room throws the player
//	speed      Factor, Ahead                the room multiplies the player's speeds
//	drive      Name, Progress               the room sends a platform to a share of its path
//	build      Name, Min, Max, Ahead        the room adds a solid box
//	remove     Name, Ahead                  the room takes that away, or a part of the level
//	outage     Seconds, Way                 packets are lost; both ways if empty
//	freeze     Seconds                      the client runs no frames
//	stall      Seconds                      the room runs no ticks
//	migrate    Seconds                      the room moves to another server, which takes that long
//	crash      After, Seconds               the room loses the next After seconds, and is then down for Seconds
//	fps        FPS                          a new frame rate
//	link       Link                         a new link for this player
//	reconnect  After                        the connection dies silently; a new one resumes that much later
//	leave                                   the player leaves
//
// These are the room's, and act on a numbered Body. A run fails if that is not there.
//
//	push          Impulse                  changes its momentum, in newton seconds
//	set_velocity  Velocity, Spin           Spin is in degrees a second
//	place         To, Yaw, Velocity, Spin  teleports it
//	despawn                                removes it
type Action struct {
	Time   float64 `range:"0..86400"`
	Player int     `range:"0..1e6"`
	Do     string  `oneof:"move face jump move_to controls command warp teleport impulse launch speed drive build remove outage freeze stall migrate crash fps link reconnect leave push set_velocity place despawn"`

	Dir         geom.Vec2
	Run, Crouch bool
	Yaw, Pitch  float64
	Hold        float64 `range:"0.000001..86400"`
	To          *geom.Vec3
	Closest     bool

	// The room ignores an impulse or a launch that means nothing, such as one of no distance.
	Distance, Speed float64
	Velocity        geom.Vec3
	Factor          *float64 `range:"0..16"`
	// Ahead schedules the change, as gait.Room.Ahead does.
	Ahead    bool
	Progress *float64 `range:"0..1"`
	Min, Max *geom.Vec3

	Body          *int `range:"0..1e9"`
	Impulse, Spin geom.Vec3

	Seconds float64 `range:"0.000001..86400"`
	Way     string  `oneof:"up down both"`
	FPS     float64 `range:"0.1..10000"`
	By      geom.Vec3
	Name    string
	// Payload has the fields of the command's payload or of the controls, in snake case, and Target is an entity.
	Payload map[string]any
	Target  int64   `range:"1..1e14"`
	After   float64 `range:"0..86400"`
	Link
}
