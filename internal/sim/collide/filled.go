package collide

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// holds reports whether a point is inside a solid, by seeing the back of a triangle in every direction.
func (s *Solid) holds(point geom.Vec3) bool {
	from, reach := s.Local(point), s.Shape.Bounds().Size().Len()
	for _, axis := range [...]geom.Vec3{{Y: 1}, {Y: -1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1}} {
		if hit, ok := s.Shape.Ray(from, from.Add(axis.Scale(reach))); !ok || hit.Face.Dot(axis) <= 0 {
			return false
		}
	}
	return true
}

// Burying returns a Filled solid that holds a capsule's axis or cuts through it, or else [Level].
// A solid is only a surface, so no overlap shows that.
func (v *View) Burying(c level.Capsule) ID {
	if v.levelOnly || len(v.World.sources) == levelSources && v.World.Parts.Changed == nil {
		return Level
	}
	top := max(c.Height-c.Radius, c.Radius)
	axis := geom.Box{Min: c.Feet.Add(geom.Vec3{Y: c.Radius}), Max: c.Feet.Add(geom.Vec3{Y: top})}
	near := v.near
	if !v.listed || !v.box.Contains(axis.Min) || !v.box.Contains(axis.Max) {
		// This is a step's first query. The margin is enough for the rest of most steps, and no more, as added solids may be dense.
		near = v.list(SweptBox(c, geom.Vec3{}).Grow(geom.Vec3{X: 0.5, Y: 1.5, Z: 0.5}))
	}
	for i := range near {
		if !near[i].Filled || !near[i].Reach.Overlaps(axis) || near[i].Surface.OneWay {
			continue
		}
		// One that moves is taken where it was, as it pushes whatever it has run into since.
		s := near[i]
		s.Frame = v.Before(&s)
		if _, cuts := s.Ray(axis.Min, axis.Max); cuts || s.holds(axis.Center()) {
			return s.ID
		}
	}
	return Level
}

// Squeezing returns a Filled solid that stands still, and that a capsule is more than some depth into, or else [Level].
func (v *View) Squeezing(c level.Capsule, depth float64) ID {
	for _, s := range v.Near(SweptBox(c, geom.Vec3{})) {
		if !s.Filled || !s.ID.Still() {
			continue
		}
		if contact, _ := s.Overlap(c); contact.Depth > depth {
			return s.ID
		}
	}
	return Level
}

// Bars reports whether the level, a platform or a part is in the way of something that is to be taken out of Filled solids.
func (v *View) Bars(from, to geom.Vec3) bool {
	if _, crosses := v.level.Ray(from, to); crosses {
		return true
	}
	_, crosses := v.first(geom.BoxAt(from).Include(to), func(s *Solid) (level.Hit, bool) {
		if s.Filled && !s.ID.Fixed() {
			return level.Hit{}, false
		}
		hit, ok := s.Ray(from, to)
		return hit, ok && (!s.Filled || hit.Face.Dot(to.Sub(from)) < 0) // a part that has come back may be left
	})
	return crosses
}
