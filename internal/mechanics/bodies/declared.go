// Package bodies makes rigid bodies entities of a room and members of a [contact.Scene], and has them meet characters.
// Package physics is its typed face, and package rigid its solver.
package bodies

import (
	"encoding/binary"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/digest"
)

// Settings is physics.Settings.
type Settings struct {
	Predicted      int
	Radius         float64
	Mass, Strength float64
}

// DefaultSettings are those of a game that sets none.
var DefaultSettings = Settings{Predicted: 48, Radius: 10, Mass: 80, Strength: 1000}

// Declared is the mechanic in a game's rules.
type Declared struct {
	Settings
	Kinds []*Kind

	layout *world.Layout
	// These are the traits that tell everyone what a body is, and who holds or rides it.
	specTrait, tiesTrait int
}

// Declare adds the mechanic to a game, unless it has it. Call it within [world.Rules.Declare].
func Declare(r *world.Rules) *Declared {
	if d := world.Find[Declared](r); d != nil {
		return d
	}
	d := world.Use[Declared](r)
	d.Settings, d.layout = DefaultSettings, &r.Layout
	d.specTrait, d.tiesTrait = addTrait(r, "physics-body", &specs.Struct), addTrait(r, "physics-ties", &ties.Struct)
	world.Use[contact.Declared](r).Bodies = d
	r.Share("physics", "settings", func() []any { return []any{d.Settings, &exacts.Layout} })
	return d
}

func addTrait(r *world.Rules, name string, s *schema.Struct) int {
	r.Traits = append(r.Traits, &world.Trait{
		Name: name, Layout: &s.Layout, Struct: s, Initial: s.Zero, MaxCount: 1 << 30, MaxSize: world.MaxEntitySize, BuiltIn: true,
	})
	return world.FirstTrait + len(r.Traits) - 1
}

// Layout implements contact.Bodies.
func (*Declared) Layout() *schema.Layout { return &exacts.Layout }

// Budget implements contact.Bodies.
func (d *Declared) Budget() (int, float64) { return d.Predicted, d.Radius }

// Kind is a sort of body that a game has declared.
type Kind struct {
	Name string
	// Spec is what its bodies start from. Its Kind comes from the name, so a checkpoint outlasts a change of order.
	Spec  Spec
	Shape *rigid.Shape
	// Seats are where riders' feet go, in the body's frame. The first is the driver's.
	Seats []geom.Vec3

	// Forces run on both ends, before each step of a body that is awake.
	Forces []func(*Forces)
	// Wheels is nil unless it is a vehicle.
	Wheels Wheels
	// Effect is the event that its contacts play, counted from 1, or 0.
	Effect int
	// Reports says that something listens to its contacts.
	Reports bool
	// These run on the room.
	OnSpawn, OnFall []func(r *world.Room, body int64)
	OnContact       []func(r *world.Room, c Contact)
}

// Add adds a kind, and reports whether its name is free to number it.
func (d *Declared) Add(r *world.Rules, k *Kind) bool {
	sum := digest.Sum([]byte(k.Name))
	k.Spec.Kind = binary.LittleEndian.Uint32(sum[:]) | 1
	other := d.kind(k.Spec.Kind)
	d.Kinds = append(d.Kinds, k)
	r.Share("body", k.Name, func() []any { return []any{k.Spec, k.Shape.Form(), k.Seats, k.Reports, len(k.Forces)} })
	return other == nil || other.Name == k.Name
}

func (d *Declared) kind(number uint32) *Kind {
	if i := slices.IndexFunc(d.Kinds, func(k *Kind) bool { return k.Spec.Kind == number }); i >= 0 {
		return d.Kinds[i]
	}
	return nil
}
