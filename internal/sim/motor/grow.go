package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/move"
)

// Use sets the parameters of the characters that follow. They must be valid, and must not change afterwards.
func (p *Placer) Use(params *move.Params) {
	if params != p.using {
		p.using = params
		p.setParams(*params)
	}
}

// Grow reports whether a character of some size has room to take the one in the parameters. If it
// may move, it is pushed away from the walls and slopes that it touches, but never through anything.
func (p *Placer) Grow(s *move.State, from move.Size, mayMove bool) bool {
	b := p.body(s)
	under, riding := p.view.Find(collide.ID(s.Platform))
	if riding {
		b.pos = under.World(s.Local)
	}
	start, height := b.pos, b.height
	b.height = min(height, from.Height)
	if s.Crouched {
		b.height = min(height, from.CrouchHeight)
	}
	if p.params.Radius <= from.Radius && height == b.height {
		return true // the old capsule holds the new one
	}
	b.focus(p.params.Radius, 0)
	if !b.widen(from.Radius) {
		return false
	}
	if rise := height - b.height; rise > 0 {
		if _, blocked := b.sweep(b.capsule(), geom.Vec3{Y: rise}); blocked {
			return false
		}
	}
	if b.pos == start {
		return true
	} else if !mayMove {
		return false
	}
	s.Pos = p.limits.Clamp(grid.RoundVec(s.Pos.Add(b.pos.Sub(start))))
	if riding {
		s.Local = grid.RoundVec(under.Local(b.pos))
	}
	return true
}

// widen takes the body from a radius to that of the parameters, and reports whether there was room. It goes by
// stages, each too small to reach past a wall, so that a push always leads back to the side that the body is on.
func (b *body) widen(radius float64) bool {
	const stage = 1.25
	wanted := b.params.Radius
	defer func() { b.params.Radius = wanted }()
	for radius < wanted {
		was := b.pos.Add(geom.Vec3{Y: radius})
		radius = min(float64(radius*stage), wanted)
		b.params.Radius, b.height = radius, max(b.height, 2*radius)
		if !b.unstick() || !b.limits.Contains(b.pos) {
			return false
		}
		if _, crossed := b.view.Ray(was, b.pos.Add(geom.Vec3{Y: radius})); crossed {
			return false
		}
	}
	return true
}
