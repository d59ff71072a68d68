package rigid

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// platforms returns the solids that any body could reach, in order of ID.
func (s *scene) platforms(solids *collide.World, tick int64) []collide.Solid {
	// Bodies within this many metres share a search. One box round them all could hold a whole city.
	const cluster = 32
	s.view.World = solids
	s.view.At(timeline.Moment{Tick: tick})
	if s.view.LevelOnly() {
		return nil
	}
	radius := 0.0
	for _, b := range s.bodies {
		radius = convex.Max(radius, b.Shape.radius)
	}
	s.solids = s.solids[:0]
	for rest := s.bodies; len(rest) > 0; {
		box := geom.BoxAt(rest[0].Pos)
		for rest = rest[1:]; len(rest) > 0 && box.Include(rest[0].Pos).Size().Len() < cluster; rest = rest[1:] {
			box = box.Include(rest[0].Pos)
		}
		s.solids = append(s.solids, s.view.Near(box.Grow(cube(float64(3*radius)+float64(MaxSpeed*s.dt))))...)
	}
	sortBy(s.solids, func(s *collide.Solid) int64 { return int64(s.ID) })
	s.solids = slices.CompactFunc(s.solids, func(a, b collide.Solid) bool { return a.ID == b.ID })
	return s.solids
}

func (s *scene) setPlatform(m *mover, solid *collide.Solid) {
	*m = mover{solid: solid.Shape, from: s.view.Before(solid), to: solid.Frame}
	m.belt, m.slippery = solid.Rotate(solid.Surface.Conveyor), solid.Surface.Slippery
	if solid.Surface.OneWay {
		m.oneWay = solid
	}
	bounds := m.solid.Bounds()
	far := vec{X: max(-bounds.Min.X, bounds.Max.X), Z: max(-bounds.Min.Z, bounds.Max.Z)}
	spin := vec{Y: geom.WrapAngle(m.to.Yaw-m.from.Yaw) / s.dt}
	if m.from.Tilt != m.to.Tilt || m.to.Tilted() && spin.Y != 0 {
		far.Y, spin = max(-bounds.Min.Y, bounds.Max.Y), turnBetween(m.from, m.to).Scale(1/s.dt)
	}
	m.box, m.path.swing, m.path.centre = m.from.WorldBox(bounds), far.Len(), m.from.Pos
	s.launch(m, m.to.Pos.Sub(m.from.Pos).Scale(1/s.dt), spin)
}

// turnBetween returns the axis of the turn from one frame to another, times its angle.
func turnBetween(from, to geom.Frame) vec {
	var sin vec
	cos := -1.0
	for _, axis := range [...]vec{{X: 1}, {Y: 1}, {Z: 1}} {
		a, b := from.Rotate(axis), to.Rotate(axis)
		sin, cos = sin.Add(a.Cross(b)), cos+a.Dot(b)
	}
	return sin.Unit().Scale(geom.Atan2(sin.Len(), cos))
}

// passingDepth is how far a piece may sink into the top of a one-way solid before it counts as passing through.
const passingDepth = 0.05

// stops reports whether a solid that is at a frame stops the piece that an approach has brought to one of its triangles.
func (m *mover) stops(p *approach, triangle *convex.Triangle, face vec, at geom.Frame) bool {
	if m.oneWay == nil {
		return true
	}
	middle := triangle.Points[0].Add(triangle.Points[1]).Add(triangle.Points[2]).Scale(1.0 / 3)
	there := *m.oneWay
	there.Frame = at
	return p.Gap > -passingDepth && there.OnTop(level.Hit{Point: middle, Normal: p.Normal, Face: face})
}

// meetConveyor makes a constraint see a solid's surface as sliding along itself.
func (c *constraint) meetConveyor() {
	c.belt = c.b.vel
	c.belt.linear = c.belt.linear.Add(c.b.belt).Sub(c.normal.Scale(c.normal.Dot(c.b.belt)))
	c.velB = &c.belt
}

// Traction returns the share of friction that is left on a slippery surface.
func Traction(slippery float64) float64 { return 1 - float64(0.95*slippery) }
