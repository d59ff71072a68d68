package plaza

import "github.com/gaitnet/gait"

// AgeDeed brings the end of a thing's deed nearer by so many ticks.
func (p *Plaza) AgeDeed(r *gait.Room, thing gait.Entity, by gait.Tick) {
	p.deeds.Edit(r, thing, func(d *deed) { d.Until -= by })
}

// HasDeed reports whether one end knows whose a thing is.
func (p *Plaza) HasDeed(w gait.World, thing gait.Entity) bool {
	_, ok := p.deeds.Get(w, thing)
	return ok
}
