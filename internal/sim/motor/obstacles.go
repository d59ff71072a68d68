package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Obstacles is what is in one character's way besides the world: other characters, and bodies. They stop it, and it
// can stand on them. They never carry, push or crush it during a step, and it may leave one that it starts inside.
type Obstacles interface {
	Prober
	// Sweep also reports whether the obstacle may be stepped onto, if it is low enough.
	Sweep(c level.Capsule, delta geom.Vec3) (hit level.Hit, step, ok bool)
	Ray(from, to geom.Vec3) (level.Hit, bool)
}

// What a hit names an obstacle by. Both are above collide.MaxCarrier.
const (
	obstacle collide.ID = 1<<30 + iota
	obstacleToStepOn
)

// sweepSolids returns the first solid or obstacle that a capsule meets.
func (w *space) sweepSolids(c level.Capsule, delta geom.Vec3) (collide.Hit, bool) {
	hit, ok := w.view.Sweep(c, delta)
	if w.Obstacles == nil {
		return hit, ok
	}
	first, step, found := w.Obstacles.Sweep(c, delta)
	switch {
	case !found || ok && hit.Fraction <= first.Fraction:
		return hit, ok
	case step:
		return collide.Hit{Hit: first, Solid: obstacleToStepOn}, true
	}
	return collide.Hit{Hit: first, Solid: obstacle}, true
}

// ray returns the first solid or obstacle between two points.
func (w *space) ray(from, to geom.Vec3) (collide.Hit, bool) {
	hit, ok := w.view.Ray(from, to)
	if w.Obstacles != nil {
		if first, found := w.Obstacles.Ray(from, to); found && (!ok || first.Fraction < hit.Fraction) {
			return collide.Hit{Hit: first, Solid: obstacle}, true
		}
	}
	return hit, ok
}

// Shove moves a character between two steps, as far as it can go, sliding along what is in the way.
func (p *Placer) Shove(s *move.State, by geom.Vec3) {
	b := p.body(s)
	b.focus(by.Ground().Len(), max(-by.Y, 0))
	b.shift(by)
	s.Pos = p.limits.Clamp(grid.RoundVec(b.pos))
	if under, ok := p.view.Find(collide.ID(s.Platform)); ok {
		s.Local = grid.RoundVec(under.Local(s.Pos))
	}
}

// Walkable reports whether a character can stand on a surface with this normal.
func (p *Placer) Walkable(normal geom.Vec3) bool { return p.walkable(normal) }

// Capsule returns the shape of a character.
func Capsule(p *move.Params, s *move.State) level.Capsule {
	if s.Crouched {
		return level.Capsule{Feet: s.Pos, Radius: p.Radius, Height: p.CrouchHeight}
	}
	return level.Capsule{Feet: s.Pos, Radius: p.Radius, Height: p.Height}
}
