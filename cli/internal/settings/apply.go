package settings

import (
	"cmp"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/cluster"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/transport"
)

// Server returns all of a server's config that needs no file. Its UDP sockets are on a host.
func (s *Settings) Server(host string) server.Config {
	l := s.Limits
	config := server.Config{
		Permanent: s.Permanent, CloseAfter: s.CloseAfter, Instances: s.Instances, SaveEvery: s.Save.Every, BackendTimeout: s.BackendTimeout,
		Guests: s.Auth.Guests, Origins: s.Origins, TrustedProxies: prefixes(s.TrustedProxies), WebSocket: server.WebSocketOptions{Timeout: l.Silence},
		Limits: server.Limits{
			Connections: l.Connections, ConnectionsPerAddress: l.ConnectionsPerAddress, Handshake: l.Handshake,
			JoinRate: l.JoinRate, JoinBurst: l.JoinBurst, PacketRate: l.PacketRate,
			Rooms: l.Rooms, RoomsPerAddress: l.RoomsPerAddress, LevelSize: l.LevelSize, Exempt: prefixes(l.Exempt),
		},
	}
	for name := range s.Rooms {
		// Guests can make up any number of names that fit a pattern.
		if !strings.HasSuffix(name, "*") {
			config.Reserved = append(config.Reserved, name)
		}
	}
	if s.ListRooms {
		config.Listed = func(string) bool { return true }
	}
	at := func(port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }
	if slices.Contains(s.Transports, string(transport.UDP)) {
		config.UDP = &server.UDPOptions{Addr: at(s.UDPPort), PublicAddr: s.UDPPublic}
	}
	if slices.Contains(s.Transports, string(transport.WebTransport)) {
		config.WebTransport = &server.WebTransportOptions{Addr: at(s.WTPort), PublicAddr: s.WTPublic}
	}
	return config
}

// prefixes is never nil, which a server would take for its default.
func prefixes(list []string) []netip.Prefix {
	all := make([]netip.Prefix, len(list))
	for i, text := range list {
		all[i] = parsePrefix(text)
	}
	return all
}

// parsePrefix takes an address for a network of one. The result is invalid if the text is neither.
func parsePrefix(text string) netip.Prefix {
	if ip, err := netip.ParseAddr(text); err == nil {
		return netip.PrefixFrom(ip.Unmap(), ip.Unmap().BitLen())
	}
	p, _ := netip.ParsePrefix(text)
	return p
}

// Table returns the key in Rooms that is for a room: its name, or else the longest start of it that is followed by a star.
func (s *Settings) Table(room string) (key string, ok bool) {
	if _, ok := s.Rooms[room]; ok {
		return room, true
	}
	for end := len(room); end >= 0; end-- {
		if _, ok := s.Rooms[room[:end]+"*"]; ok {
			return room[:end] + "*", true
		}
	}
	return "", false
}

// Apply sets all of a room's config but its level and navmesh.
func (r Room) Apply(c *room.Config) {
	replication := replicationOf(*c)
	replication.Bandwidth = r.Bandwidth
	c.TickHz, c.SnapshotHz, c.Seats, c.Spectators, c.Entities = r.TickHz, r.SnapshotHz, r.Seats, r.Spectators, r.Entities
	c.Grace, c.MaxRewind, c.ViewRadius, c.SpectatorDelay = cmp.Or(r.Grace, -1), r.MaxRewind, r.ViewRadius, r.SpectatorDelay
	c.Blocking, c.HideBehindWalls, c.Replication, c.Options = r.Blocking, r.HideBehindWalls, &replication, merged(r.Options, nil)
}

func replicationOf(c room.Config) room.Replication {
	return *cmp.Or(c.Replication, new(room.DefaultReplication()))
}

// Reading returns how to read the room's level.
func (r Room) Reading() load.Options {
	options := load.Options{
		Scale: r.Scale, LeftHanded: r.LeftHanded, Solid: r.Solid, NotSolid: r.NotSolid,
		Spawns: r.SpawnNodes, Markers: r.Markers, NoAnimations: r.NoAnimations,
		Terrain: load.Terrain{
			File: r.Terrain, Height: r.TerrainHeight, Cell: r.TerrainCell, Origin: r.TerrainOrigin,
			Holes: r.TerrainHoles, Flip: r.TerrainFlip, Columns: r.TerrainColumns, ByteOrder: r.TerrainByteOrder,
		},
	}
	if strings.EqualFold(r.Up, "z") {
		options.Up = load.Z
	}
	return options
}

// Logger returns one that writes to w.
func (l Log) Logger(w io.Writer) *slog.Logger {
	var least slog.Level
	_ = least.UnmarshalText([]byte(l.Level)) // It has been checked.
	options := &slog.HandlerOptions{Level: least}
	if l.Format == "json" {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

// Cluster returns all of a node's config that needs no file. Own is the URL of its address.
func (f Fleet) Cluster(own string) cluster.Config {
	return cluster.Config{
		URL: f.NATS, Credentials: f.Credentials, Name: f.Name, Advertise: cmp.Or(f.Advertise, own),
		Lease: f.Lease, CheckpointEvery: f.CheckpointEvery, Replicas: f.Replicas, NewBuild: cluster.BuildPolicy(f.NewBuild),
	}
}
