package lab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"strings"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/aiming"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/tomlfile"
	"github.com/gaitnet/gait/internal/tools/userfile"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// scenarioOf returns a scenario with the game's own settings, for a file to override.
func scenarioOf(game room.Config) Scenario {
	return Scenario{Base: game, Move: clone(game.Move), Room: Room{
		TickHz: game.TickHz, SnapshotHz: game.SnapshotHz, Inputs: clone(game.Inputs), Grace: game.Grace, MaxRewind: game.MaxRewind,
		Seats: game.Seats, Spectators: game.Spectators, SpectatorDelay: game.SpectatorDelay, Entities: game.Entities,
		ViewRadius: game.ViewRadius, Blocking: game.Blocking, HideBehindWalls: game.HideBehindWalls,
		Replication: clone(game.Replication), Options: maps.Clone(game.Options),
		Paths: Paths{ArrivalRadius: game.Paths.ArrivalRadius, Budget: game.Paths.Budget, Rate: game.Paths.Rate},
	}}
}

// admitEveryone lifts the game's limits on seats and spectators if the scenario has more, unless the file itself sets them.
func (s *Scenario) admitEveryone(written func(key string) bool) {
	spectators := 0
	for _, p := range s.Players {
		if p.Spectator {
			spectators += max(p.Count, 1)
		}
	}
	if s.players()-spectators > s.Room.Seats && !written("room.seats") {
		s.Room.Seats = 0
	}
	if spectators > s.Room.Spectators && !written("room.spectators") {
		s.Room.Spectators = 0
	}
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// roomConfig applies the scenario and the options to the game's own config, so that fields the lab does not know are kept.
func (s *Scenario) roomConfig(o Options, paths room.PathRules) room.Config {
	c := s.Base
	c.Game, c.Level, c.Levels, c.Jobs, c.Paths = o.Game, o.Level, o.Levels, o.Jobs, paths
	c.Seed, c.StartTick, c.Move = uint64(s.Seed), gait.Tick(s.StartTick), s.Move
	if c.Seed == 0 && c.Game != nil && aiming.HasSecret(world.Open((*world.Game)(c.Game))) {
		c.Seed = math.MaxUint64 // or no two runs would be alike
	}
	c.TickHz, c.SnapshotHz, c.Inputs, c.Grace, c.MaxRewind = s.Room.TickHz, s.Room.SnapshotHz, s.Room.Inputs, s.Room.Grace, s.Room.MaxRewind
	c.Blocking, c.HideBehindWalls, c.SpectatorDelay = s.Room.Blocking, s.Room.HideBehindWalls, s.Room.SpectatorDelay
	c.ViewRadius, c.Replication, c.Options, c.Entities = s.Room.ViewRadius, s.Room.Replication, s.Room.Options, s.Room.Entities
	c.Seats, c.Spectators = cmp.Or(s.Room.Seats, maxPlayers), cmp.Or(s.Room.Spectators, maxPlayers/2)
	// The lab stands in for the server. It has one goroutine, in virtual time, and runs its own determinism check.
	c.Workers, c.Go, c.Epoch, c.CheckDeterminism = nil, nil, 0, false
	return c
}

func openLevel(path string) (*level.Level, error) {
	if path == "" {
		return level.Flat(), nil
	}
	read, err := load.LevelFile(path, load.Options{})
	if err != nil {
		return nil, err
	}
	baked, err := level.Bake(read.Source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return baked, nil
}

// pathRules returns the room's rules for paths, with a navmesh if the scenario needs one.
func (r Room) pathRules(o Options, p move.Params) (rules room.PathRules, err error) {
	rules = room.PathRules{AllowMoveTo: r.AllowMoveTo, ArrivalRadius: r.Paths.ArrivalRadius, Budget: r.Paths.Budget, Rate: r.Paths.Rate}
	wanted := r.AllowMoveTo || o.Mesh != nil
	if r.Paths.Navmesh != nil {
		wanted = *r.Paths.Navmesh
	}
	switch {
	case !wanted:
	case o.Mesh != nil:
		rules.Mesh = o.Mesh
	case o.Level.Hash() == level.Flat().Hash():
		rules.Mesh, err = nav.Import(floor(o.Level.Bounds(), p.Bounds), p) // the flat level is far too wide to bake
	case nav.Large(o.Level, p):
		rules.Mesh, err = nav.OnDemand(o.Level, p, nil)
	default:
		rules.Mesh, err = nav.Bake(context.Background(), o.Level, p, nil)
	}
	return rules, err
}

// floor returns the part of a flat floor that is within a character's bounds.
func floor(all, bounds geom.Box) []level.Triangle {
	lo, hi := all.Min, all.Max
	if bounds.Min.X != 0 || bounds.Max.X != 0 {
		lo.X, hi.X = max(lo.X, bounds.Min.X), min(hi.X, bounds.Max.X)
	}
	if bounds.Min.Z != 0 || bounds.Max.Z != 0 {
		lo.Z, hi.Z = max(lo.Z, bounds.Min.Z), min(hi.Z, bounds.Max.Z)
	}
	return []level.Triangle{{lo, {X: lo.X, Z: hi.Z}, hi}, {lo, hi, {X: hi.X, Z: lo.Z}}}
}

// ReadScenario reads a scenario file of up to 4 MiB. An error names the line and the key.
//
// game is the config of the game's rooms, and may be zero. It becomes the scenario's Base, and supplies
// whatever the file leaves out of [move] and [room]. Its navmesh is not used: a scenario asks for one itself.
func ReadScenario(path string, game room.Config) (Scenario, error) {
	data, err := userfile.Read(path, userfile.MaxText)
	if err != nil {
		return Scenario{}, err
	}
	return parseScenario(path, data, game)
}

func parseScenario(path string, data []byte, game room.Config) (Scenario, error) {
	s := scenarioOf(game)
	file, err := tomlfile.Decode(path, data, &s, move.DefaultParams(), room.DefaultReplication(), room.DefaultInputRules())
	if err != nil {
		return Scenario{}, err
	}
	if err = s.check(file.Written); err == nil && s.Move != nil {
		if file.Written("move.max_slope") {
			s.Move.MaxSlope = geom.Radians(s.Move.MaxSlope)
		}
		err = asMoveKey(s.Move.Validate())
	}
	if err != nil {
		return Scenario{}, file.Locate(err)
	}
	s.Level = tomlfile.Beside(path, s.Level)
	s.admitEveryone(file.Written)
	return s, nil
}

// asMoveKey rewords an error about a field of move.Params as one about its key.
func asMoveKey(err error) error {
	if err == nil {
		return nil
	}
	field, problem, _ := strings.Cut(strings.TrimPrefix(err.Error(), "move: "), " ")
	return tomlfile.BadKey("move."+tomlfile.SnakeCase(field), "%s", problem)
}
