package bodies

import (
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/world"
)

var _ contact.Probe = (*Declared)(nil)

// Spawn implements contact.Probe.
func (d *Declared) Spawn(r *world.Room, what contact.Material, at contact.Reading) (int64, error) {
	spec := DefaultSpec
	spec.Mass, spec.Friction, spec.Bounce, spec.Damping, spec.SpinDamping = what.Mass, what.Friction, what.Bounce, what.Damping, what.Damping
	if err := spec.SetForm(rigid.FormOf(what.Shape)); err != nil {
		return 0, err
	}
	b, err := d.New((*world.Open(r)).Stage(), spec, stateOf(&at))
	if err != nil {
		return 0, err
	}
	return InRoom{r}.Spawn(b)
}

// Read implements contact.Probe.
func (*Declared) Read(r *world.Room, body int64) (contact.Reading, bool) {
	if b := (InRoom{r}).Read(body); b != nil {
		return readingOf(b, InRoom{r}.Scene().Find(body).Tick), true
	}
	return contact.Reading{}, false
}

// Write implements contact.Probe.
func (*Declared) Write(r *world.Room, to contact.Reading) {
	Edit(InRoom{r}, to.Entity, func(b *Body) bool {
		if b.Cuts != to.Cut {
			b.Ties.Holder = Tie{}
		}
		b.State, b.Cuts = stateOf(&to), to.Cut
		return true
	})
}

// Observe implements contact.Probe.
func (*Declared) Observe(r *world.Room, f func(contact.Reading)) {
	InRoom{r}.Observe(func(b *Body, tick int64) { f(readingOf(b, tick)) })
}

func stateOf(r *contact.Reading) rigid.State {
	return rigid.State{Pos: r.Pos, Rot: r.Rot, Vel: r.Velocity, Spin: r.Spin}
}

func readingOf(b *Body, tick int64) contact.Reading {
	return contact.Reading{
		Entity: b.ID, Tick: tick, Origin: b.Origin(), Mass: b.Mass,
		Pos: b.Pos, Rot: b.Rot, Velocity: b.Vel, Spin: b.Spin, Asleep: b.Asleep(), Cut: b.Cuts,
	}
}
