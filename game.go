package gait

import (
	"encoding/hex"
	"errors"

	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/mechanics/navmesh"
	"github.com/gaitnet/gait/internal/mechanics/owners"
	"github.com/gaitnet/gait/internal/mechanics/paths"
	"github.com/gaitnet/gait/internal/mechanics/rewind"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/mechanics/vision"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Game is a set of declarations, which a room and its clients must have in
// common. It holds no state, so one may serve any number of rooms at once:
// keep state in traits, never in a plugin's variables.
type Game world.Game

// Plugin declares one part of a game.
type Plugin func(*Game)

// NewGame returns the game that the plugins declare. A room refuses a client
// whose name, version or declarations differ from its own. Handlers cannot be
// compared, so change the version when predicted code changes.
func NewGame(name, version string, plugins ...Plugin) *Game {
	g := new(Game)
	g.rules().Name, g.rules().Version = name, version
	// Game code can use these mechanics without declaring anything. Their hooks run in
	// this order, and an owner's body must have taken a cut before rewind reads it.
	world.Use[owners.Declared](g.rules())
	world.Use[navmesh.Declared](g.rules())
	paths.Declare(g.rules())
	world.Use[contact.Declared](g.rules())
	world.Use[rewind.Declared](g.rules())
	world.Use[solids.Declared](g.rules())
	world.Use[vision.Declared](g.rules())
	for i, add := range plugins {
		if add == nil {
			g.rules().Fault(fmt.Sprintf("plugin %d", i), errNil)
			continue
		}
		add(g)
	}
	return g
}

var errNil = errors.New("its function is nil")

func (g *Game) rules() *world.Rules { return world.Open((*world.Game)(g)) }

// Name returns the game's name.
func (g *Game) Name() string { return g.rules().Name }

// Version returns the game's version.
func (g *Game) Version() string { return g.rules().Version }

// Build names the protocol, the game and its declarations. A client can join a room only if theirs are equal.
func (g *Game) Build() string {
	r := g.rules()
	_ = r.Seal() // a faulty game makes no room
	return fmt.Sprintf("%d/%s/%s/%s", wire.Version, r.Name, r.Version, hex.EncodeToString(r.Hash[:]))
}

// Err ends the declarations, and returns everything that is wrong with them.
// Rooms and clients call it when they are made.
func (g *Game) Err() error {
	if g == nil {
		return errors.New("no game is set: make one with gait.NewGame")
	}
	return g.rules().Seal()
}

// declare makes a change that takes one of the game's functions.
func declare(r *world.Rules, what string, missing bool, change func()) {
	if missing {
		r.Fault(what, errNil)
		return
	}
	r.Declare(what, change)
}

// StepPhase is a point in a character's step. Predicted commands come before both.
type StepPhase struct{ index int }

// TickPhase is a point in the room's tick. Commands and steps come between the two.
type TickPhase struct{ index int }

// The phases, each in the order in which they run.
var (
	BeforeMove = StepPhase{0}
	AfterMove  = StepPhase{1}

	BeforeSteps = TickPhase{0}
	AfterSteps  = TickPhase{1}
)

// EachStep adds a predicted system, which runs in every step of every
// character: on the room, on the owner's client, and again in its replays. It
// must depend on nothing but the Step. Systems of a phase run in the order added.
func (g *Game) EachStep(phase StepPhase, name string, run func(*Step)) {
	r := g.rules()
	declare(r, "system "+name, run == nil, func() {
		r.StepSystems[phase.index] = append(r.StepSystems[phase.index], world.System[*world.Opaque[world.Step]]{
			Name: name, Run: func(s *world.Opaque[world.Step]) { run((*Step)(s)) },
		})
	})
}

// EachTick adds a system that runs once a tick, on the room alone.
func (g *Game) EachTick(phase TickPhase, name string, run func(*Room)) {
	r := g.rules()
	declare(r, "system "+name, run == nil, func() {
		r.RoomSystems[phase.index] = append(r.RoomSystems[phase.index], world.System[*world.Room]{
			Name: name, Run: func(room *world.Room) { run((*Room)(room)) },
		})
	})
}

func (g *Game) hook(kind world.Hook, run func(*Room, Entity)) {
	r := g.rules()
	declare(r, "a hook", run == nil, func() {
		r.Hooks[kind] = append(r.Hooks[kind], func(room *world.Room, e int64) { run((*Room)(room), Entity(e)) })
	})
}

func (g *Game) roomHook(kind world.Hook, run func(*Room)) {
	if run == nil {
		g.hook(kind, nil)
		return
	}
	g.hook(kind, func(r *Room, _ Entity) { run(r) })
}

// OnStart adds a hook that runs when a new room is made.
func (g *Game) OnStart(run func(r *Room)) { g.roomHook(world.OnStart, run) }

// OnRestore adds a hook that runs, in place of those of OnStart, when a room comes back from a
// checkpoint: on reopening, on moving to another server, and after a crash.
func (g *Game) OnRestore(run func(r *Room)) { g.roomHook(world.OnRestore, run) }

// OnClose adds a hook that runs when a room closes, after its players have left and before it is saved.
// It does not run when a room moves.
func (g *Game) OnClose(run func(r *Room)) { g.roomHook(world.OnClose, run) }

// OnJoin adds a hook that runs when a player takes a seat, before its character is placed.
func (g *Game) OnJoin(run func(r *Room, player Entity)) { g.hook(world.OnJoin, run) }

// OnSpawn adds a hook that runs each time a character has been placed: at
// first, after a fall, and after Room.Respawn.
func (g *Game) OnSpawn(run func(r *Room, player Entity)) { g.hook(world.OnSpawn, run) }

// OnDisconnect adds a hook that runs when a player's connection is lost. Its seat is kept for the grace.
// If the player is back before the server has noticed the loss, it runs on that return, as OnResume does.
func (g *Game) OnDisconnect(run func(r *Room, player Entity)) { g.hook(world.OnDisconnect, run) }

// OnResume adds a hook that runs when a disconnected player is back.
func (g *Game) OnResume(run func(r *Room, player Entity)) { g.hook(world.OnResume, run) }

// OnLeave adds a hook that runs once, just before a player's seat and entities are freed.
func (g *Game) OnLeave(run func(r *Room, player Entity)) { g.hook(world.OnLeave, run) }

// ChooseSpawns lets the game say where each character appears. When choose
// returns false, the room picks a free spawn point.
func (g *Game) ChooseSpawns(choose func(r *Room, player Entity) (level.Spawn, bool)) {
	r := g.rules()
	declare(r, "ChooseSpawns", choose == nil, func() {
		r.ChooseSpawn = func(room *world.Room, e int64) (level.Spawn, bool) { return choose((*Room)(room), Entity(e)) }
	})
}

// RemoveWhileAway takes a character out of the world while its player is
// disconnected, instead of leaving it standing. It comes back where it was.
func (g *Game) RemoveWhileAway() {
	g.rules().Declare("RemoveWhileAway", func() { g.rules().RemoveAway = true })
}

// HitShape sets what a character is to a [Sight]: a capsule with a ball for a
// head. By default the body has the movement radius, and the head's is a tenth of the height.
func (g *Game) HitShape(bodyRadius, headRadius float64) {
	if !(min(bodyRadius, headRadius) > 0) || !geom.Finite(bodyRadius+headRadius) {
		g.rules().Fault("HitShape", errors.New("both radii must be positive and finite"))
		return
	}
	g.rules().Declare("HitShape", func() { g.rules().Shape = world.Shape{BodyRadius: bodyRadius, HeadRadius: headRadius} })
}
