package room

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/mechanics/navmesh"
	"github.com/gaitnet/gait/internal/mechanics/paths"
	"github.com/gaitnet/gait/internal/mechanics/rewind"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/mechanics/vision"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/inputs"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room/internal/delay"
)

// settings is a checked Config, with its defaults filled in.
type settings struct {
	Config
	rules *world.Rules
	queue inputs.Rules
	// isRelay is set for the room that runs behind another.
	isRelay bool
}

func (c *Config) delayTicks() int64 {
	return int64((c.SpectatorDelay*time.Duration(c.TickHz) + time.Second - 1) / time.Second)
}

func (c Config) settle() (*settings, error) {
	c.TickHz, c.SnapshotHz, c.Seats = cmp.Or(c.TickHz, 60), cmp.Or(c.SnapshotHz, 20), cmp.Or(c.Seats, 1000)
	c.Grace, c.Entities, c.MaxRewind = max(cmp.Or(c.Grace, 30*time.Second), 0), cmp.Or(c.Entities, 4096), cmp.Or(c.MaxRewind, 500*time.Millisecond)
	if c.Warn == nil {
		c.Warn = func(message string) { println("gait:", message) } // a logging package would add to every browser client
	}
	c.Move = new(*cmp.Or(c.Move, new(move.DefaultParams())))
	c.Inputs = new(*cmp.Or(c.Inputs, new(DefaultInputRules())))
	c.Replication = new(*cmp.Or(c.Replication, new(DefaultReplication())))
	if err := cmp.Or(c.check(), c.Inputs.check(), c.Replication.check(), c.Paths.settle()); err != nil {
		return nil, err
	}
	c.StartTick = max(c.StartTick, gait.Tick(c.delayTicks())) // as the relay's tick cannot be negative
	s, in := &settings{Config: c, rules: world.Open((*world.Game)(c.Game))}, c.Inputs
	if err := s.checkLevels(); err != nil {
		return nil, err
	}

	if c.HideBehindWalls {
		vision.Prepare(c.Level)
		for _, v := range c.Levels {
			vision.Prepare(v.Level)
		}
	}
	if in.Headroom < 1 {
		c.Warn(fmt.Sprintf("a packet headroom of %g would drop honest players' packets: using 1", in.Headroom))
		in.Headroom = 1
	}
	in.PacketHz = min(in.PacketHz, c.TickHz)
	in.QueueLen = cmp.Or(in.QueueLen, max(clock.Ticks(in.QueueTime, c.TickHz), 1))
	s.queue = inputs.Rules{
		Len: in.QueueLen, Width: s.rules.Input.Len(), RefuseNewest: in.RefuseNewest, Patience: wire.Patience(c.TickHz, in.PacketHz),
		Bank: int64(clock.Ticks(in.Bank, c.TickHz)), Horizon: int64(max(clock.Ticks(in.Horizon, c.TickHz), in.QueueLen)),
	}
	return s, nil
}

func (c *Config) check() error {
	switch {
	case c.Game.Err() != nil:
		return c.Game.Err()
	case c.Level == nil:
		return errors.New("no level is set")
	case c.TickHz < wire.MinTickHz || c.TickHz > wire.MaxTickHz:
		return fmt.Errorf("TickHz is %d: it must be from %d to %d", c.TickHz, wire.MinTickHz, wire.MaxTickHz)
	case c.SnapshotHz < 1 || c.SnapshotHz > c.TickHz:
		return fmt.Errorf("SnapshotHz is %d: it must be from 1 to the tick rate, %d", c.SnapshotHz, c.TickHz)
	case c.StartTick < 0 || c.StartTick > authority.MaxStartTick:
		return fmt.Errorf("StartTick is %d: it must be from 0 to %d", c.StartTick, int64(authority.MaxStartTick))
	case c.Seats < 0 || c.Seats > authority.MaxPlayers:
		return fmt.Errorf("Seats is %d: it must be from 1 to %d", c.Seats, authority.MaxPlayers)
	case c.Spectators < 0 || c.Spectators > authority.MaxSpectators:
		return fmt.Errorf("Spectators is %d: it must be from 0 to %d", c.Spectators, authority.MaxSpectators)
	case c.SpectatorDelay < 0 || c.SpectatorDelay > delay.Longest:
		return fmt.Errorf("SpectatorDelay is %v: it must be from 0 to %v", c.SpectatorDelay, delay.Longest)
	case c.Entities < 0 || c.Entities > authority.MaxSpawned:
		return fmt.Errorf("Entities is %d: it must be from 1 to %d", c.Entities, authority.MaxSpawned)
	case !(c.ViewRadius >= 0 && c.ViewRadius <= 1e7):
		return fmt.Errorf("ViewRadius is %g: it must be from 0 to 10,000 km", c.ViewRadius)
	case c.Grace > 24*time.Hour:
		return fmt.Errorf("Grace is %v: it must be a day at most", c.Grace)
	case c.MaxRewind < 0 || c.MaxRewind > time.Second:
		return fmt.Errorf("MaxRewind is %v: it must be above 0 and at most 1s", c.MaxRewind)
	}
	return nil
}

func (s *settings) forSimulation() authority.Config {
	levels, work := map[string]*level.Level{}, []world.Work{}
	for name, v := range s.Levels {
		levels[name] = v.Level
	}
	for i := range s.Jobs {
		work = append(work, *world.Open((*world.Opaque[world.Work])(&s.Jobs[i])))
	}
	return authority.Config{
		Rules: s.rules, Level: s.Level, Levels: levels,
		Client: wire.Settings{
			TickHz: uint8(s.TickHz), SnapshotHz: uint8(s.SnapshotHz), PacketHz: uint8(s.Inputs.PacketHz),
			Bank: uint16(s.queue.Bank), Queue: uint16(s.queue.Len), Move: *s.Move,
		},
		Horizon: s.queue.Horizon, StepsPerTick: s.Inputs.StepsPerTick, MaxSpawned: s.Entities, StartTick: int64(s.StartTick),
		Name: s.Name, Options: s.Options, Seed: s.Seed, Work: work, Warn: s.Warn, Relay: s.isRelay,
		Settings: []any{s.Config, vision.Settings{Hide: s.HideBehindWalls, ViewRadius: s.ViewRadius, TicksToNews: ticksToNews}, solids.Settings{ViewRadius: s.ViewRadius}, rewind.Settings{Most: s.MaxRewind}, contact.Settings{Blocking: s.Blocking}, paths.Settings{
			AllowMoveTo: s.Paths.AllowMoveTo, ArrivalRadius: s.Paths.ArrivalRadius,
			Budget: s.Paths.Budget, Rate: world.Rate{PerSecond: s.Paths.Rate, Burst: 2},
		}, navmesh.Settings{Mesh: s.meshOf, Go: s.Go}},
	}
}
