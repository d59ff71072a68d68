package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/move"
)

// Order is a change that the room makes to a character's predicted state. One that is
// scheduled is sent to the owner, and both ends carry it out before the step of its tick.
type Order struct {
	Change
	// Values is the trait's new value, for a grant. Only the words that Changed marks count.
	Values  schema.Row
	Changed []bool
	// By is the code that gave the order. It is not sent.
	By Actor
}

// Change is the part of an order that has a fixed size.
type Change struct {
	Tick int64
	Kind OrderKind `gait:"0..8"`
	// Cut is the character's [Body.Era] when the order was given. The order is void once that changes.
	Cut uint8
	// Index is a motion, a mode or a trait.
	Index uint8
	Boost float64   `gait:"-1..15,step=1/4096"`
	Vel   geom.Vec3 `gait:"-1000..1000,step=1/4096"`
	Slide move.Layer
	Until int64
}

// When returns the tick before whose step the order is carried out.
func (c Change) When() int64 { return c.Tick }

// OrderKind says what an order does.
type OrderKind uint8

// The kinds of order. Those from Slide on start a move.
const (
	SetBoost OrderKind = iota
	SetFreeze
	SetMode
	Grant
	Cancel
	Slide
	Launch
	Play
	// Nudge has its distance in Vel.
	Nudge
)

// ParamsGrant is the Index of a grant that sets a character's parameters: that of the body, which holds them.
const ParamsGrant = 0

// SetsParams reports whether the change is such a grant.
func (c *Change) SetsParams() bool { return c.Kind == Grant && c.Index == ParamsGrant }

// Era returns the counter that cancels a waiting order of some kind when it
// changes. Any cut by the room cancels a move, and a respawn cancels a mode.
func (b *Body) Era(kind OrderKind) uint8 {
	switch {
	case kind >= Slide:
		return b.Cut
	case kind == SetMode:
		return b.Life
	}
	return 0
}

// Apply carries an order out on a body and the rest of its row.
func (s *Step) Apply(o *Order, b *Body, row schema.Row) {
	if o.Cut != b.Era(o.Kind) {
		return
	}
	switch o.Kind {
	case SetBoost:
		b.Boost = o.Boost
	case SetFreeze:
		b.FrozenUntil = o.Until
	case Nudge:
		b.Nudge = o.Vel.Ground()
	case SetMode:
		b.Mode = o.Index
	case Grant:
		if o.SetsParams() {
			asked := AskedRow(b.Overrides.Asked)
			o.Overlay(asked)
			b.Ask(BodyOf(asked).Overrides.Asked)
		} else {
			o.Overlay(s.Rules.Layout.Traits[o.Index].In(row))
		}
	case Cancel:
		motor.Cancel(&b.State, int(o.Index))
	case Slide:
		b.Moves[move.Sliding] = o.Slide
	case Launch:
		motor.Launch(&b.State, o.Vel)
	case Play:
		s.Controller.Play(&b.State, int(o.Index), s.Rules.Motions[o.Index-1].Slot)
	}
}

// Overlay writes a grant's fields over a value of its trait.
func (o *Order) Overlay(value schema.Row) {
	for i, changed := range o.Changed {
		if changed {
			value[i] = o.Values[i]
		}
	}
}

// Knows reports whether the game declares the mode, trait or motion that an order names.
func (r *Rules) Knows(c *Change) bool {
	switch i := int(c.Index); c.Kind {
	case SetMode:
		return i <= len(r.Modes)
	case Grant:
		return i == ParamsGrant || (r.Layout.Predicted & r.Layout.Games).Has(i)
	case Cancel, Play:
		return i >= 1 && i <= len(r.Motions)
	}
	return true
}
