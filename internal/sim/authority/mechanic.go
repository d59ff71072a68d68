package authority

import (
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// Starter is a mechanic's declarations, if it has code that runs in the room. See [world.Use].
type Starter interface {
	// StartRoom returns the mechanic's state in a new room, having added its hooks.
	StartRoom(w *World) Mechanic
}

// Mechanic is what a mechanic gives the room besides its Hooks. Every field is optional.
type Mechanic struct {
	// Name is what checkpoints know it by. It is empty if it stores nothing.
	Name string
	// State is for [StateOf] and [Query] to find by its type.
	State any
	// Edits are made by game code, with [Do], and Arrivals by the network, with [Enter]. Recordings hold their names.
	Edits, Arrivals map[string]Edit
	Uplink          Uplink
	Downlink        Downlink
	// Advance takes a tick's steps in the room's place, with [AdvanceAlone] and [StepTogether].
	Advance func()

	// Commands runs the plain commands that the mechanic has declared, by their index. Each call must get one Answer, at any time.
	Commands map[int]func(*Player, *world.Call)
	// Write takes over the writes to some traits. A nil value removes one.
	Traits world.Traits
	Write  func(e *Entity, trait int, value schema.Row) error
	// Carry returns where a body that is Attached has been taken.
	Carry func(c *Character, body world.Body) world.Body

	// StoreCharacter stores its part of each character for which Has is true, and Store the rest, once all entities are in.
	Has            func(*Character) bool
	StoreCharacter func(*checkpoint.Archive, *Character)
	Store          func(*checkpoint.Archive)
	// Sum is a hash of state that no entity holds, or 0 if there is none. Time alone must not change it.
	Sum func() uint64
	// Busy reports whether a checkpoint would now lose work that is half done.
	Busy func() bool
}

// mechanics lists one room's, in the order in which the game declared them.
type mechanics struct {
	all             []*Mechanic
	edits, arrivals []EditKind
	states          []any
	slots           int
}

func (ms *mechanics) start(w *World) {
	ms.add(coreEdits())
	for _, declared := range w.Rules.Mechanics {
		if starter, ok := declared.(Starter); ok {
			ms.add(starter.StartRoom(w))
		}
	}
}

func (ms *mechanics) add(m Mechanic) {
	ms.all, ms.states = append(ms.all, &m), append(ms.states, m.State)
	ms.edits, ms.arrivals = appendKinds(ms.edits, m.Edits), appendKinds(ms.arrivals, m.Arrivals)
}

// find returns the first mechanic that has something, or nil.
func (ms *mechanics) find(has func(*Mechanic) bool) *Mechanic {
	for _, m := range ms.all {
		if has(m) {
			return m
		}
	}
	return nil
}

// Uplinks returns the mechanics' parts of a client's packets, in order.
func (w *World) Uplinks() (uplinks []Uplink) {
	for _, m := range w.mechanics.all {
		if m.Uplink != nil {
			uplinks = append(uplinks, m.Uplink)
		}
	}
	return uplinks
}

// Downlink returns the mechanic's part of a snapshot, or nil.
func (w *World) Downlink() Downlink {
	if m := w.mechanics.find(func(m *Mechanic) bool { return m.Downlink != nil }); m != nil {
		return m.Downlink
	}
	return nil
}

// Busy reports whether a checkpoint would now lose work that is half done, so that a room restored from it would differ.
func (w *World) Busy() bool {
	return w.mechanics.find(func(m *Mechanic) bool { return m.Busy != nil && m.Busy() }) != nil
}

// StateOf returns the State of the mechanic that has one of this type, or nil.
func StateOf[T any](w *World) *T {
	for _, state := range w.mechanics.states {
		if state, ok := state.(*T); ok {
			return state
		}
	}
	return nil
}

// SettingsOf returns the room's settings of a type, or zero ones.
func SettingsOf[T any](w *World) (settings T) {
	for _, s := range w.Config.Settings {
		if s, ok := s.(T); ok {
			return s
		}
	}
	return settings
}

// Slot gives a mechanic state of its own on each character.
type Slot[T any] struct{ index int }

// NewSlot adds a slot. Call it before the room has characters.
func NewSlot[T any](w *World) Slot[T] {
	w.mechanics.slots++
	return Slot[T]{w.mechanics.slots - 1}
}

// Find returns a character's state, or nil if it has never needed any.
func (s Slot[T]) Find(c *Character) *T {
	state, _ := c.slots[s.index].(*T)
	return state
}

// Of returns a character's state, which starts as zero.
func (s Slot[T]) Of(c *Character) *T {
	if c.slots[s.index] == nil {
		c.slots[s.index] = new(T)
	}
	return s.Find(c)
}
