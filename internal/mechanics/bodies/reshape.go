package bodies

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/rigid"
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
		if !isCaught(view, &p.Body.Body) {
			continue
		}
		if by, ok := wayOut(view, &p.Body.Body); ok {
			r.wakeAround(m)
			p.Pos, p.Vel, p.Spin, p.Cuts = p.Pos.Add(by), geom.Vec3{}, geom.Vec3{}, p.Cuts+1
			r.wake(m)
			r.contact.Scene.Moved(m)
			r.bringRiders(p)
		}
	}
}

// isCaught reports whether a body is inside a solid, or so far into one that it could stay wedged.
func isCaught(view *collide.View, b *rigid.Body) bool {
	// One that only rests on a solid, or has just hit it, is less far in.
	depth := max(float64(0.1*b.Shape.Inner()), 0.02)
	return isCut(view, b, depth, func(s *collide.Solid) bool { return s.Filled }) || isBuried(view, b)
}

func isCut(view *collide.View, b *rigid.Body, depth float64, by func(*collide.Solid) bool) bool {
	box := contact.Grown(geom.BoxAt(b.Pos), b.Shape.Radius())
	return slices.ContainsFunc(view.Near(box), func(s collide.Solid) bool {
		return by(&s) && !s.Surface.OneWay && s.Reach.Overlaps(box) && b.IsCutBy(s.Shape, s.Frame, depth)
	})
}

func isBuried(view *collide.View, b *rigid.Body) bool {
	return slices.ContainsFunc(b.Middles(), func(middle geom.Vec3) bool { return view.Burying(level.Capsule{Feet: middle}) != collide.Level })
}

// wayOut returns the shortest move that it finds to a place where a body is free. It leads through no wall or door of the level.
func wayOut(view *collide.View, b *rigid.Body) (geom.Vec3, bool) {
	const nearest, farthest, headings, growth, depth = 0.05, 20_000, 8, 1.15, 0.005
	centre := b.Rot.Rotate(b.Shape.Centre()).Add(b.Pos)
	for distance := nearest; distance < farthest; distance = float64(distance * growth) {
		// Straight up, then level all round, and then rising, for ground that slopes.
		for i := range 1 + 2*headings {
			by := geom.Vec3{Y: distance}
			if i > 0 {
				by = geom.Heading(float64(i) * 2 * math.Pi / headings).Scale(distance).AtHeight(float64(float64((i-1)/headings) * distance))
			}
			moved := *b
			moved.Pos = b.Pos.Add(by)
			if isBuried(view, &moved) || moved.IsCutBy(view.World.Level, geom.Frame{}, depth) {
				continue
			}
			if !isCut(view, &moved, depth, func(*collide.Solid) bool { return true }) && !view.Bars(centre, centre.Add(by)) {
				return by, true
			}
		}
	}
	return geom.Vec3{}, false
}
