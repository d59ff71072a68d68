// Package room is the authoritative end: a plain state machine with no socket,
// goroutine or clock. Its caller feeds it packets and ticks, and it answers
// through each session's send function. Use it from one goroutine at a time.
package room

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/debug/determinism"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Room is one running world and its players.
type Room struct {
	settings *settings
	// sim runs the game. The rest connect it to its clients.
	sim      *authority.World
	seats    *seating
	receiver *receiver
	sender   *sender
	logs     *movementLogs

	// A closed room takes no players. One that is handed over does nothing more at all.
	closed, handedOver bool
}

// New returns a room with no players, on which the game's start hooks have run.
func New(c Config) (*Room, error) {
	r, err := newEmpty(c)
	if err != nil {
		return nil, fmt.Errorf("room: %w", err)
	}
	r.sim.Start()
	return r, nil
}

func newEmpty(c Config) (*Room, error) {
	s, err := c.settle()
	if err != nil {
		return nil, err
	}
	r, err := build(s)
	if err == nil && s.SpectatorDelay > 0 && s.Spectators > 0 {
		r.seats.relay, err = newRelay(r)
	}
	return r, err
}

func build(s *settings) (*Room, error) {
	seats := newSeating(s)
	sender := newSender(s, seats)
	sim, err := authority.New(s.forSimulation(), sender.scene, network{seats, sender.scene})
	if err != nil {
		return nil, err
	}
	seats.watch(sim, sender.scene)
	sender.sim = sim
	r := &Room{settings: s, sim: sim, seats: seats, receiver: newReceiver(sim), sender: sender, logs: newMovementLogs(sim)}
	if s.OnMove != nil {
		sim.On.Moved.Add(func(c *authority.Character) {
			if c.Role().Plays {
				s.OnMove(describe(c))
			}
		})
	}
	if s.CheckDeterminism {
		err = checkDeterminism(&sim.Stage, s.Warn)
	}
	if err == nil && s.Spawn == nil {
		err = sim.CheckSpawns()
	}
	return r, err
}

func checkDeterminism(stage *world.Stage, warn func(string)) error {
	patience := 30 * time.Millisecond
	if runtime.GOOS == "js" {
		patience = 0 // a page cannot sleep
	}
	_, err := determinism.Watch(stage, patience, func(f determinism.Finding) { warn(f.String()) })
	return err
}

// Tick runs one tick, and sends a snapshot if one is due. The time is on any
// steady clock, the same as for Session.Receive.
func (r *Room) Tick(now time.Duration) {
	if r.handedOver {
		return
	}
	r.launchJobs()
	r.seats.beforeTick()
	authority.Enter(r.sim, authority.Tick{Now: now})
	r.sender.sendIfDue()
	if relay := r.seats.relay; relay != nil {
		relay.tick(now)
	}
}

func (r *Room) launchJobs() {
	run := r.settings.Go
	if run == nil {
		run = func(job func(context.Context) func()) { job(context.Background())() }
	}
	r.sim.Jobs.Launch(r.sim, run)
}

// Close ends every player's stay, runs the game's close hooks, and refuses all who come later.
func (r *Room) Close() {
	if r.closed || r.handedOver {
		return
	}
	r.closed = true
	for _, s := range r.seats.all {
		s.dismiss(gait.Closed, "the room has closed")
	}
	authority.Enter(r.sim, authority.Close{})
	r.launchJobs()
}

// World returns the room as game code sees it, for use between ticks.
func (r *Room) World() *gait.Room { return (*gait.Room)(&r.sim.Outside) }

// TickHz returns how many times a second Tick must be called.
func (r *Room) TickHz() int { return r.settings.TickHz }

// SnapshotHz returns how many snapshots a client is sent each second.
func (r *Room) SnapshotHz() int { return r.settings.SnapshotHz }

// Now returns the last tick that was run.
func (r *Room) Now() gait.Tick { return gait.Tick(r.sim.Tick) }

// Players returns the number of seats taken, those of disconnected players included.
func (r *Room) Players() int { return len(r.seats.all) - r.seats.spectators }

// Seats returns the most players that it takes.
func (r *Room) Seats() int { return r.settings.Seats }

// Spectators returns the number who are watching.
func (r *Room) Spectators() int { return r.seats.spectators }

// WatchedLevel returns the level that delayed spectators are on, or else the room's.
func (r *Room) WatchedLevel() *level.Level {
	if relay := r.seats.relay; relay != nil {
		return relay.sim.Stage.Level
	}
	return r.sim.Stage.Level
}

// Holds reports whether a secret is that of a seat.
func (r *Room) Holds(seat [16]byte) bool { return r.seats.byToken[seat] != nil }

// Jobs returns how many of the game's jobs have yet to finish. In a checkpoint, those start again when it is restored.
func (r *Room) Jobs() (unfinished int) { return r.sim.Jobs.Unfinished() }

// StateHash sums up the tick and every entity. Equal runs give equal hashes, on any processor.
func (r *Room) StateHash() string { return authority.StateHash(r.sim) }

// Stats returns the counts of all the seats that the room has had, summed. What is not a count is zero.
func (r *Room) Stats() Stats { return r.seats.stats() }

// LogMovement gives write a record after each step of a character, an NPC or a prop, until
// the entity goes. Nil switches that off. Write must not call back into the room.
func (r *Room) LogMovement(e gait.Entity, write func(move.Record)) error {
	return r.logs.set(int64(e), write)
}

// Character is the true state of a player's character, an NPC or a prop.
type Character struct {
	Entity gait.Entity
	// Tick is that of its last step or pose. It trails the room's while those are late.
	Tick gait.Tick
	move.State
	// Cut, Kind and Mode are as in gait.Pose.
	Cut  uint8
	Kind gait.Kind
	Mode string
	// Owned says that its owner moves it.
	Owned bool
}

// Character returns an entity's character, if it has one.
func (r *Room) Character(e gait.Entity) (Character, bool) {
	if c := r.sim.InWorld(int64(e)); c != nil {
		return describe(c), true
	}
	return Character{}, false
}

func describe(c *authority.Character) Character {
	body := c.Body()
	_, tick := c.Driver.Latest()
	return Character{
		Entity: gait.Entity(c.ID), Tick: gait.Tick(tick), State: body.State,
		Cut: body.Cuts(), Kind: c.Kind, Mode: c.World.Stage.Pose(&body, c.Kind).Mode, Owned: body.Owned,
	}
}
