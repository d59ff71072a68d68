package gait

import (
	"errors"
	"iter"
	"math"

	"fmt"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// trait is the reading side of all three kinds of trait.
type trait[T any] struct {
	handle
	codec *schema.Codec[T]
	decl  *world.Trait
}

func newTrait[T any](g *Game, name string, initial T, writer world.Writer, options []TraitOption) trait[T] {
	r, what := g.rules(), fmt.Sprintf("trait %q", name)
	t := trait[T]{handle: handle{r, -1}, decl: &world.Trait{Name: name, Writer: writer, MaxCount: math.MaxInt, MaxSize: 256}}
	if writer == world.ByOwner {
		t.decl.Rate = world.Rate{PerSecond: 30, Burst: 8}
	}
	codec, err := schema.Of[T]()
	if err == nil {
		t.codec, t.decl.Layout, t.decl.Struct, t.decl.Initial = codec, &codec.Layout, &codec.Struct, make(schema.Row, codec.Len())
		t.decl.Flush = func(value any, row schema.Row) { codec.Pack(value.(*T), row) }
		if f := codec.Pack(&initial, t.decl.Initial); f != nil {
			err = fmt.Errorf("in its first value, %w", f.Misfit())
		}
	}
	for _, o := range options {
		err = errors.Join(err, o.setTrait(t.decl))
	}
	if err != nil {
		r.Fault(what, err)
		return t
	}
	r.Declare(what, func() { t.index = r.AddTrait(t.decl) })
	return t
}

// Get returns an entity's value, if it has the trait and this end may see it.
func (t *trait[T]) Get(w World, e Entity) (value T, ok bool) {
	s := w.store()
	if _, onClient := w.(*View); !t.in(s.Stage()) || onClient && t.decl.RoomOnly {
		return value, false
	}
	from, to, fraction := s.Read(int64(e), t.index)
	if from == nil {
		return value, false
	}
	t.codec.Blend(from, to, fraction, &value)
	return value, true
}

// All yields each entity that has the trait, in order, with its value.
func (t *trait[T]) All(w World) iter.Seq2[Entity, T] {
	return func(yield func(Entity, T) bool) {
		for e := range w.Entities() {
			if value, ok := t.Get(w, e); ok && !yield(e, value) {
				return
			}
		}
	}
}

// Change is a notice that a client's copy of a trait has changed.
type Change[T any] struct {
	Entity Entity
	// Before is zero if the trait was Added, and After if it was Removed.
	Before, After  T
	Added, Removed bool
}

// Watch calls f whenever the trait appears, changes or goes on any entity.
func (t *trait[T]) Watch(v *View, f func(Change[T])) {
	if !t.in(v.guest().Stage()) || t.decl.RoomOnly {
		return
	}
	v.guest().Watch(t.index, func(e int64, before, after schema.Row) {
		c := Change[T]{Entity: Entity(e), Added: before == nil, Removed: after == nil}
		if before != nil {
			t.codec.Unpack(before, &c.Before)
		}
		if after != nil {
			t.codec.Unpack(after, &c.After)
		}
		f(c)
	})
}

var errOtherGame = errors.New("it was declared for another game")

// pack rounds a value. Numbers are held to their ranges, but text is never cut.
func (t *trait[T]) pack(s world.Store, value *T) (schema.Row, error) {
	if !t.in(s.Stage()) {
		return nil, fmt.Errorf("trait %q: %w", t.decl.Name, errOtherGame)
	}
	row := s.Scratch(t.codec.Len())
	if f := t.codec.Pack(value, row); f != nil && f.Text {
		return nil, fmt.Errorf("trait %q: %w", t.decl.Name, f.Misfit())
	}
	return row, nil
}

func (t *trait[T]) set(r *Room, e Entity, value *T) error {
	row, err := t.pack(r.host(), value)
	if err != nil {
		return err
	}
	return r.write(e, t.index, row)
}

func (t *trait[T]) edit(r *Room, e Entity, change func(*T)) {
	value, ok := t.Get(r, e)
	if !ok {
		return
	}
	host := r.host()
	host.Written(int64(e), t.index)
	change(&value)
	if host.Written(int64(e), t.index) {
		// Mark it again for any edit around this one.
		if inner, ok := t.Get(r, e); ok {
			_ = t.set(r, e, &inner)
		}
	} else if err := t.set(r, e, &value); err != nil {
		host.Warn(err.Error())
	}
}

// Trait is state that only the room writes, on characters, other entities or the room itself.
//
// Its value is a plain struct. A field may be a bool, an integer, a float, a
// string, a []byte, a geom.Vec2, Vec3 or Quat, a color.RGBA, an [Entity], a
// [Tick], or an array or struct of those. A tag says how it is stored and sent:
//
//	Charges int       `gait:"0..2"`              // a range
//	Heat    float64   `gait:"0..1,step=0.01"`    // floats need a step
//	Pos     geom.Vec3 `gait:"step=0.01"`
//	Yaw     float64   `gait:"angle=256"`         // radians, in so many steps a turn
//	Name    string    `gait:"max=24"`            // text needs a limit, in bytes
//
// A number that is written outside its range takes the nearest end of it.
// Text that is too long fails in Set, and is shortened in a step, a reply or an event.
// A tag on an array or a struct applies to all that is inside.
type Trait[T any] struct{ trait[T] }

// NewTrait declares a trait that the room writes. Entities that start with it start with initial.
func NewTrait[T any](g *Game, name string, initial T, options ...TraitOption) *Trait[T] {
	return &Trait[T]{newTrait(g, name, initial, world.ByRoom, options)}
}

// Set gives an entity the trait, or a new value of it. It fails, and changes
// nothing, if there is no such entity or a limit would be passed.
func (t *Trait[T]) Set(r *Room, e Entity, value T) error { return t.set(r, e, &value) }

// Edit changes an entity's value, if it has the trait. If change itself leads
// to a write of that value, as a respawn's hook may, that write stands instead.
func (t *Trait[T]) Edit(r *Room, e Entity, change func(*T)) { t.edit(r, e, change) }

// Remove takes the trait from an entity.
func (t *Trait[T]) Remove(r *Room, e Entity) {
	if t.in(r.host().Stage()) {
		_ = r.write(e, t.index, nil) // an entity that is gone has no traits
	}
}

// PredictedTrait is state on every character that its owner predicts. It is
// saved, compared and replayed with the character's movement. Its value is as for [Trait].
type PredictedTrait[T any] struct{ trait[T] }

// NewPredictedTrait declares a predicted trait, with the value that each character starts with.
func NewPredictedTrait[T any](g *Game, name string, initial T, options ...TraitOption) *PredictedTrait[T] {
	return &PredictedTrait[T]{newTrait(g, name, initial, world.ByPrediction, options)}
}

// Edit returns the stepping character's value, to read and change. It is
// rounded and stored when the running system or handler returns.
func (t *PredictedTrait[T]) Edit(s *Step) *T {
	step := s.open()
	if !t.in(step.Stage) {
		return new(T)
	}
	slot, current := step.Edit(t.index)
	value, ok := (*slot).(*T)
	if !ok {
		value = new(T)
		*slot = value
	}
	if !current {
		t.codec.Unpack(step.Rules.Layout.Traits[t.index].In(step.Row), value)
	}
	return value
}

// Grant changes a character's value from the room. Its owner could not have
// foreseen that, so it gets a correction, unless this is done in [Room.Ahead].
func (t *PredictedTrait[T]) Grant(r *Room, e Entity, change func(*T)) { t.edit(r, e, change) }

// OwnerTrait is state on every character that its owner writes. The room
// relays it, checking only its ranges, its rate and any policy. Its value is as for [Trait].
type OwnerTrait[T any] struct{ trait[T] }

// NewOwnerTrait declares a trait that owners write, with the value that each character starts with.
func NewOwnerTrait[T any](g *Game, name string, initial T, options ...TraitOption) *OwnerTrait[T] {
	return &OwnerTrait[T]{newTrait(g, name, initial, world.ByOwner, options)}
}

// Set changes the player's own value. It shows here at once. Call it as often
// as you like: the newest value is sent whenever the rate allows.
func (t *OwnerTrait[T]) Set(v *View, value T) error {
	row, err := t.pack(v.guest(), &value)
	if err == nil {
		v.guest().Write(t.index, row)
	}
	return err
}

// Policy makes the room ask allow about each new value. One that it refuses is
// seen by nobody else, and its owner goes back to the current one.
func (t *OwnerTrait[T]) Policy(allow func(w World, e Entity, current, candidate T) bool) {
	declare(t.rules, "the policy of trait "+t.decl.Name, allow == nil, func() {
		t.decl.Policy = func(r *world.Room, e int64, currentRow, candidateRow schema.Row) bool {
			var current, candidate T
			t.codec.Unpack(currentRow, &current)
			t.codec.Unpack(candidateRow, &candidate)
			return allow((*Room)(r), Entity(e), current, candidate)
		}
	})
}
