package owners

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// throughWall follows the core of the crouched capsule, which is well clear of
// any step or corner that a straight line between two poses may cut.
func throughWall(c *Check, p *move.Params) bool {
	s := c.Stage
	up, radius := geom.Vec3{Y: float64(p.CrouchHeight / 2)}, float64(p.Radius/2)
	from, to := c.Current.Pos.Add(up), c.Candidate.Pos.Add(up)
	fixed := s.Solids.At(timeline.Moment{Tick: c.To})
	fixed.Ignore(collide.AllButLevel)
	hit, crossed := fixed.Ray(from, to)
	if crossed && fixed.Surface(hit.Solid).OneWay && c.Current.Pos.Y < hit.Point.Y-collide.TopDepth {
		_, crossed = s.Level.Ray(from, to) // its feet were never on top
	}
	_, sunk := fixed.Overlap(level.Capsule{Feet: c.Candidate.Pos.Add(geom.Vec3{Y: up.Y - radius}), Radius: radius})
	c.metSolid = !crossed && !sunk && s.Solids.Crosses(from, c.From, to, c.To)
	return crossed || sunk || c.metSolid
}

// throughOneWay reports whether feet that were on top of a one-way solid have sunk through it, at once or little by little.
func throughOneWay(c *Check) bool {
	const deepest = 0.1 // metres that an engine may sink into a floor
	solids, to, wasIn := c.Stage.Solids, c.Candidate.Pos, c.sinking
	c.sinking = false
	view := solids.At(timeline.Moment{Tick: c.To})
	if view.LevelOnly() {
		return false
	}
	box := geom.BoxAt(c.Current.Pos).Include(to).Grow(geom.Vec3{Y: deepest})
	for _, s := range view.Near(box) {
		if !s.Surface.OneWay || !s.Reach.Overlaps(box) {
			continue
		}
		// An owner may have a solid that moves a little early or late.
		from := s.World(solids.FrameAt(&s, c.From).Local(c.Current.Pos))
		slack := deepest + float64(2*math.Abs(from.Y-c.Current.Pos.Y))
		top, under := s.Ray(to.Ground().AtHeight(max(from.Y, to.Y)+slack), to)
		if !under {
			continue
		}
		_, entered := s.Ray(from.Add(geom.Vec3{Y: collide.TopDepth / 2}), to)
		if entered || wasIn {
			if top.Point.Y-to.Y > slack {
				return true
			}
			c.sinking = true
		}
	}
	return false
}
