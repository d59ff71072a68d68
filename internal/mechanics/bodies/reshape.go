package bodies

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// reshaped wakes the bodies where a solid has come, gone or set off, and takes out any that are inside one.
// A door needs neither: the bodies near it are never dormant.
func (r *roomSide) reshaped(change authority.Reshape) {
	if change.Door {
		return
	}
	const clearance = 1 // metres, as a wheel may stand on a solid from some way above it
	r.near = r.contact.Scene.Near(r.near[:0], contact.Grown(change.Box, clearance))
	for _, m := range slices.Clone(r.near) {
		p := r.find(m.ID)
		if p == nil || p.Fixed {
			continue
		}
		r.wake(m)
		view := r.w.Stage.Solids.At(timeline.Moment{Tick: r.w.Tick})
		if !isCaught(view, p.Body) {
			continue
		}
		if by, ok := wayOut(view, p.Body); ok {
			r.wakeAround(m)
			p.Pos, p.Vel, p.Spin, p.Cuts = p.Pos.Add(by), geom.Vec3{}, geom.Vec3{}, p.Cuts+1
			r.wake(m)
			r.contact.Scene.Moved(m)
			r.bringRiders(p)
		}
	}
}

// isCaught reports whether a body is inside a solid, or so far into one that it could stay wedged.
func isCaught(view *collide.View, b *Body) bool {
	radius := float64(0.9 * b.Shape.Inner())
	core := level.Capsule{Feet: b.Centre().Sub(geom.Vec3{Y: radius}), Radius: radius}
	sunk, _ := view.Overlap(core)
	solid, _ := view.Find(sunk.Solid)
	return solid.Filled || view.Burying(core) != collide.Level
}

// wayOut returns the shortest move that it finds to a place where the ball around a body is free. It leads through no wall or door of the level.
func wayOut(view *collide.View, b *Body) (geom.Vec3, bool) {
	const farthest, headings, growth = 20_000, 8, 1.15
	radius := b.Shape.Radius()
	for distance := radius; distance < farthest; distance = float64(distance * growth) {
		for i := range headings + 1 {
			by := geom.Vec3{Y: distance}
			if i > 0 {
				by = geom.Heading(float64(i) * 2 * math.Pi / headings).Scale(distance).AtHeight(radius)
			}
			ball := level.Capsule{Feet: b.Pos.Add(by).Sub(geom.Vec3{Y: radius}), Radius: radius}
			if _, sunk := view.Overlap(ball); sunk || view.Burying(ball) != collide.Level {
				continue
			}
			if !view.Bars(b.Centre(), b.Centre().Add(by)) {
				return by, true
			}
		}
	}
	return geom.Vec3{}, false
}
