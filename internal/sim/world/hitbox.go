package world

import (
	"cmp"
	"math"

	"github.com/gaitnet/gait/geom"
)

// hitbox is what a character is to a ray while it plays no clip: an upright capsule from low to high, and a ball.
type hitbox struct {
	low, high, head        geom.Vec3
	bodyRadius, headRadius float64
}

func (s *Stage) hitboxOf(t Target) hitbox {
	size := s.sizeOr(t.Size)
	height := size.Height
	if t.Crouched {
		height = size.CrouchHeight
	}
	p := hitbox{
		bodyRadius: cmp.Or(float64(s.Rules.Shape.BodyRadius*(size.Radius/s.Params.Radius)), size.Radius),
		headRadius: cmp.Or(float64(s.Rules.Shape.HeadRadius*(size.Height/s.Params.Height)), size.Height/10),
	}
	at := func(y float64) geom.Vec3 { return t.Feet.Add(geom.Vec3{Y: y}) }
	p.head = at(height - p.headRadius)
	p.low, p.high = at(p.bodyRadius), at(max(height-float64(2*p.headRadius)-p.bodyRadius, p.bodyRadius))
	return p
}

// EyeOf returns the middle of a character's head.
func (s *Stage) EyeOf(t Target) geom.Vec3 { return s.hitboxOf(t).head }

// enter returns the part of a target that a ray meets first, with no Point. The distance is infinite if there is none.
func (s *Stage) enter(t *Target, from, dir geom.Vec3) Hit {
	if t.Clip != 0 {
		return s.Rules.Rigs.Enter(s, t, from, dir)
	}
	p := s.hitboxOf(*t)
	body := min(EnterBall(from, dir, p.low, p.bodyRadius), EnterBall(from, dir, p.high, p.bodyRadius), enterTube(from, dir, p))
	head := EnterBall(from, dir, p.head, p.headRadius)
	return Hit{Entity: t.Entity, Head: head < body, Distance: min(body, head)}
}

// nearest returns the part of a target that is nearest to a point. The hit's Point is on the part's axis, and
// its Distance is to the surface, and negative inside.
func (s *Stage) nearest(t *Target, point geom.Vec3) Hit {
	if t.Clip != 0 {
		return s.Rules.Rigs.Nearest(s, t, point)
	}
	p := s.hitboxOf(*t)
	axis := geom.Vec3{X: p.low.X, Y: geom.Clamp(point.Y, p.low.Y, p.high.Y), Z: p.low.Z}
	body, head := axis.Sub(point).Len()-p.bodyRadius, p.head.Sub(point).Len()-p.headRadius
	if head < body {
		return Hit{Entity: t.Entity, Head: true, Point: p.head, Distance: head}
	}
	return Hit{Entity: t.Entity, Point: axis, Distance: body}
}

// middle returns the middle of the part of a target that a client claims to have hit.
func (s *Stage) middle(t *Target, claim Hit) Hit {
	if t.Clip != 0 {
		return s.Rules.Rigs.Middle(s, t, claim)
	}
	p := s.hitboxOf(*t)
	if claim.Head {
		return Hit{Entity: t.Entity, Head: true, Point: p.head}
	}
	return Hit{Entity: t.Entity, Point: p.low.Lerp(p.high, 0.5)}
}

// FirstRoot returns the least t from 0 up at which a·t² + 2b·t + c is at most zero, or infinity.
func FirstRoot(a, b, c float64) float64 {
	if c <= 0 {
		return 0
	}
	if square := float64(b*b) - float64(a*c); square >= 0 && b < 0 {
		return (-b - math.Sqrt(square)) / a
	}
	return math.Inf(1)
}

// EnterBall returns how far along a ray a ball begins, or infinity.
func EnterBall(from, dir, centre geom.Vec3, radius float64) float64 {
	off := from.Sub(centre)
	return FirstRoot(1, off.Dot(dir), off.Dot(off)-float64(radius*radius))
}

func enterTube(from, dir geom.Vec3, p hitbox) float64 {
	off, flat := from.Sub(p.low).Ground(), dir.Ground()
	t := FirstRoot(flat.Dot(flat), off.Dot(flat), off.Dot(off)-float64(p.bodyRadius*p.bodyRadius))
	if y := from.Y + float64(dir.Y*t); y >= p.low.Y && y <= p.high.Y {
		return t
	}
	return math.Inf(1)
}
