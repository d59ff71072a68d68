// Package authority is the room's simulation: the entities, and the tick that runs the game's rules on them.
// It knows nothing of packets. What reaches it is an [Edit], and what it needs to know of
// connections it asks a [Network], so a recording of those two runs it again to the same bits.
//
// Mechanics extend it through [Hooks], slots and drivers, and it imports none of them.
package authority

import (
	"cmp"
	"time"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Config is what a simulation is made from. The room has checked it.
type Config struct {
	Rules *world.Rules
	// Level is the one to start on, and Levels those that the game may change to, by name.
	Level  *level.Level
	Levels map[string]*level.Level
	// Client is what clients are told: the rates, the bank and the movement parameters.
	Client wire.Settings
	// Horizon is how many ticks ahead of the room a call may be.
	Horizon                  int64
	StepsPerTick, MaxSpawned int
	StartTick                int64
	// Relay says that it only shows what another room has shown, so it runs none of the game's systems or hooks.
	Relay bool

	Name    string
	Options map[string]string
	Seed    uint64
	Work    []world.Work
	Warn    func(message string)
	// Settings holds the rest of the room's, for [SettingsOf] to find by their type.
	Settings []any
}

// World is one room's simulation.
type World struct {
	Config Config
	Stage  world.Stage
	Rules  *world.Rules
	// Step is that of the character in hand.
	Step    *world.Step
	Network Network
	On      Hooks
	// Veil is nil unless a mechanic withholds poses.
	Veil Veil
	// SeenByOthers, if set, says what is sent to a viewer that is none of its players. The simulation must not depend on it.
	SeenByOthers func(viewer, entity int64) bool

	// Tick is the last that has begun, and Now its time. Ticked is false before the first.
	Tick            int64
	Now             time.Duration
	Ticked, Ticking bool
	// Used says that a player has entered, or that the room's caller has made an edit.
	Used bool
	// Version1 says that it plays a recording of version 1.
	Version1 bool

	Entities Entities
	// Players are in order of entity, and include spectators.
	Players []*Player
	Levels  Levels
	Jobs    Jobs
	spawner spawner
	npcs    npcs

	// Game is the room as the game's code is handed it, and Outside as the room's caller is.
	Game, Outside world.Room
	// incoming takes the edits that the network brings.
	incoming  world.Room
	running   running
	mechanics mechanics
	warned    map[string]bool

	// Scratch space.
	Message  bits.Writer
	step     *world.Opaque[world.Step]
	turns    []*turn
	row      schema.Row
	captured snapshot.State
	packet   []byte
}

// New returns a simulation with no entities, to be started or restored. They will be added to the scene.
func New(c Config, scene *snapshot.Scene, network Network) (*World, error) {
	w := &World{
		Config: c, Rules: c.Rules, Stage: world.NewStage(c.Rules, c.Level), Network: network, Tick: c.StartTick,
		Entities: newEntities(&c.Rules.Layout, scene), Levels: Levels{first: c.Level, named: c.Levels},
		warned: map[string]bool{}, row: make(schema.Row, c.Rules.Layout.Words),
	}
	w.Stage.SetMovement(c.Client.Move, int(c.Client.TickHz))
	w.running.dice = dice{world: w}
	w.mechanics.start(w)
	if w.Hiding() {
		scene.Hides = w.Hides
	}
	*world.Open(&w.Game) = newHost(w, fromGame, &w.running.dice, w.mechanics.edits)
	*world.Open(&w.Outside) = newHost(w, fromCaller, &dice{world: w, stream: fromOutside}, w.mechanics.edits)
	*world.Open(&w.incoming) = newHost(w, fromNetwork, nil, w.mechanics.arrivals)
	return w, cmp.Or(w.enterLevel(w.Levels.nameOf(c.Level.Hash())), w.Jobs.assign(c.Rules, c.Work))
}

// Start makes the entity that stands for the room, and runs the game's start hooks.
func (w *World) Start() {
	w.Entities.furnish(w.Entities.add(nil))
	w.runHooks(world.OnStart, world.TheRoom)
	furnish(w, world.OnLevel)
}

// Ticks returns the nearest number of ticks to a time.
func (w *World) Ticks(d time.Duration) int64 { return world.Ticks(d, w.Stage.Hz) }

// ControllerAt returns the controller as of a tick, with the room's parameters. For a character, use [Character.ControllerAt].
func (w *World) ControllerAt(tick int64) *motor.Controller { return w.Step.At(tick) }

// maxWarnings bounds what a mistake that a client can trigger adds to the log.
const maxWarnings = 100

// Warn reports each mistake in the game's code once.
func (w *World) Warn(message string) {
	if !w.warned[message] && len(w.warned) < maxWarnings {
		w.warned[message] = true
		w.Config.Warn(message)
	}
}

func (w *World) runHooks(kind world.Hook, entity int64) {
	if w.Config.Relay {
		return
	}
	defer w.Acted(w.Act(world.Actor{Kind: "hook", Name: kind.String()}))
	for _, run := range w.Rules.Hooks[kind] {
		run(&w.Game, entity)
	}
}
