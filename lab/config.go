package lab

import (
	"cmp"
	"maps"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/room"
)

// scenarioOf returns what a scenario file for a game starts from.
func scenarioOf(game room.Config) Scenario {
	return Scenario{Base: game, Move: clone(game.Move), Room: Room{
		TickHz: game.TickHz, SnapshotHz: game.SnapshotHz, Inputs: clone(game.Inputs), Grace: game.Grace, MaxRewind: game.MaxRewind,
		Seats: game.Seats, Spectators: game.Spectators, Entities: game.Entities,
		ViewRadius: game.ViewRadius, Replication: clone(game.Replication), Options: maps.Clone(game.Options),
		Paths: Paths{ArrivalRadius: game.Paths.ArrivalRadius, Budget: game.Paths.Budget, Rate: game.Paths.Rate},
	}}
}

// admitEveryone lifts a limit of the game's that the scenario's players would pass, unless the file itself sets it.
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

// roomConfig lays the scenario and the options over the game's own config, so a field that the lab does not know still counts.
func (l *Lab) roomConfig(paths room.PathRules) room.Config {
	s, o := &l.scenario, &l.options
	c := s.Base
	c.Game, c.Level, c.Levels, c.Jobs, c.Paths = o.Game, o.Level, o.Levels, o.Jobs, paths
	c.Seed, c.StartTick, c.Move = uint64(s.Seed), gait.Tick(s.StartTick), s.Move
	c.TickHz, c.SnapshotHz, c.Inputs, c.Grace, c.MaxRewind = s.Room.TickHz, s.Room.SnapshotHz, s.Room.Inputs, s.Room.Grace, s.Room.MaxRewind
	c.ViewRadius, c.Replication, c.Options, c.Entities = s.Room.ViewRadius, s.Room.Replication, s.Room.Options, s.Room.Entities
	c.Seats, c.Spectators = cmp.Or(s.Room.Seats, maxPlayers), cmp.Or(s.Room.Spectators, maxPlayers/2)
	// The lab is the server: one goroutine in virtual time, with a check of its own.
	c.Workers, c.Go, c.Epoch, c.CheckDeterminism = nil, nil, 0, false
	c.Spawn, c.OnMove = l.chooseSpawn, l.recordTruth
	return c
}
