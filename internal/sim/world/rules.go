package world

import (
	"sync"
	"time"

	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/level"
)

// Game is a game as package gait shows it.
type Game = Opaque[Rules]

// Rules is everything that a game has declared. Once sealed it never changes,
// so any number of rooms and clients may share it.
type Rules struct {
	Name, Version string
	Traits        []*Trait // the game's own
	Commands      []*Command
	Events        []*Event
	Controls      []*Control
	Modes         []Mode
	Motions       []Motion
	Triggers      []*Trigger
	Drawables     []Drawable
	Missiles      []Missile
	// Jobs are the room's alone, so clients need not agree on them.
	Jobs []*Job
	// Speeds, if set, gives a character's walk and run speed.
	Speeds  func(*Opaque[Step]) (walk, run float64)
	OnCrush []func(r *Room, entity int64, platform string)
	// Systems are by phase.
	StepSystems [2][]System[*Opaque[Step]]
	RoomSystems [2][]System[*Room]
	Hooks       [hookKinds][]func(r *Room, entity int64)

	ChooseSpawn func(r *Room, entity int64) (level.Spawn, bool)
	// Relevant, if set, says whether a player is sent an entity that is in range.
	Relevant func(r *Room, viewer, subject int64) bool
	// RemoveAway takes a character out of the world while its player is disconnected.
	RemoveAway bool
	Shape      Shape
	// Rigs is nil in a game that has none.
	Rigs  Rigs
	Limbs Limbs
	// Mechanics holds the declarations of each that the game uses.
	Mechanics []any

	// These are set by Seal.
	Layout       Layout
	Declarations []Declaration
	Hash         [8]byte
	// Input is the layout of a tick's input.
	Input schema.Layout
	// PlainLimits is the layout of a player's rates and cooldowns for the commands that are not predicted.
	PlainLimits    *schema.Layout
	limits, inside *Trait

	// builtIn commands come after the game's own, and named is what mechanics have declared by name.
	builtIn []*Command
	named   [][2]string
	shared  []shared

	mutex  sync.Mutex
	sealed bool
	faults []error
}

// System is game code that runs on every step or tick.
type System[Context any] struct {
	Name string
	Run  func(Context)
}

// Hook is a moment at which game code runs.
type Hook uint8

// The hooks.
const (
	OnStart Hook = iota
	OnJoin
	OnSpawn
	OnDisconnect
	OnResume
	OnLeave
	OnRestore
	OnClose
	OnFall
	OnLevel
	hookKinds
)

// String returns the name of the method that adds such a hook.
func (h Hook) String() string {
	return [hookKinds]string{"OnStart", "OnJoin", "OnSpawn", "OnDisconnect", "OnResume", "OnLeave", "OnRestore", "OnClose", "OnFall", "OnLevel"}[h]
}

// Command is something that a client may ask for.
type Command struct {
	Name           string
	Payload, Reply *schema.Struct
	Predicted      bool
	// BuiltIn commands are a mechanic's, and not the game's.
	BuiltIn bool

	Rate              Rate
	Cooldown, Timeout time.Duration
	// Window is how many ticks late a predicted command may still run.
	Window   int
	Refusals []Refusal
	Targeted bool
	// Rewound commands say what their sender had drawn.
	Rewound bool
	// FromEye commands say so too, but only while the room could not otherwise tell where their sender's eye was.
	FromEye bool
	// Builds commands may add and remove solids, and say which cut their sender had seen.
	Builds bool

	// Predict runs a predicted command, on both ends.
	Predict func(s *Opaque[Step], c *Call) error
	// Run runs on the room alone, and fills in the reply.
	Run func(r *Room, sender int64, c *Call, reply schema.Row) error
	// Aim, if set, gives a weapon's ray for a payload.
	Aim func(payload schema.Row) (dir geom.Vec3, reach float64)

	// limits is the command's place among the predicted or the other ones.
	limits int
}

// Event is something that the room tells clients.
type Event struct {
	Name    string
	Payload *schema.Struct
	// Lifetime is 0 for a reliable event.
	Lifetime time.Duration
	// Effect says that predicted code plays it.
	Effect bool
	// Private effects are not passed on to other players when they are played.
	Private bool
	// Earshot has no Range unless it is heard through walls. Muffle, if set, edits the payload of those who only hear it.
	Earshot Earshot
	Muffle  func(schema.Row)
}

// Declare makes a change to the rules, unless they are sealed. It reports whether it did.
func (r *Rules) Declare(what string, change func()) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.sealed {
		r.faults = append(r.faults, fmt.Errorf("%s came after the game had started: declare everything first", what))
		return false
	}
	change()
	return true
}

// Fault records a wrong declaration, for Seal to report.
func (r *Rules) Fault(what string, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.faults = append(r.faults, fmt.Errorf("%s: %w", what, err))
}
