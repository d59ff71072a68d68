package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// Shape is what a character is to rays: a capsule with a ball on top. Zero
// fields follow from its size. The rest are for the room's size, and scale with its own.
type Shape struct{ BodyRadius, HeadRadius float64 }

// Sight is the level, the other characters and the bodies from one player's point of view.
type Sight struct {
	*Stage
	Eye       geom.Vec3
	Targets   []Target
	Bodies    []BodyTarget
	Platforms timeline.Moment
	// Memory is set while a room is recorded or replayed.
	Memory Memory
	// HasBodies says that the game has them, so that Memory is told which were found.
	HasBodies bool
}

// Memory records the targets that each query found. They are all that a replay needs for the same answer.
type Memory interface {
	// Recall is called before a query. In a replay, it sets the recorded targets.
	Recall(s *Sight)
	// Keep is called after a query, with what that found.
	Keep(s *Sight, found []Hit)
	// Bodies is called first, with those that the query found. In a replay, it returns the recorded ones.
	Bodies(s *Sight, found []Hit) []Hit
	// Eye is called once the room has judged a claim's eye. In a replay, it sets the recorded one.
	Eye(s *Sight)
}

func (s *Sight) recall() {
	if s.Memory != nil {
		s.Memory.Recall(s)
	}
}

func (s *Sight) keep(found ...Hit) {
	if s.Memory != nil {
		s.Memory.Keep(s, append([]Hit(nil), found...))
	}
}

// Target is a character that can be hit.
type Target struct {
	Entity   int64
	Feet     geom.Vec3
	Crouched bool
	// Size may be zero for the room's.
	Size move.Size
}

// Target returns the character that has a pose.
func (p *Pose) Target(entity int64) Target { return Target{entity, p.Pos, p.Crouched, p.Size} }

// Target returns the character that has a body.
func (b *Body) Target(entity int64) Target {
	return Target{entity, b.Pos, b.Crouched, b.Overrides.Size}
}

// Hit is what a query found: a character, a body, or some solid if Entity is 0.
type Hit struct {
	Entity   int64
	Head     bool
	Point    geom.Vec3
	Distance float64
}

// hitbox is what a character is to a ray: an upright capsule from low to high, and a ball.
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

// Ray returns the first thing within reach along a direction.
func (s *Sight) Ray(from, dir geom.Vec3, reach float64) (best Hit, found bool) {
	const furthest = 1e7
	dir = dir.Unit()
	if !from.Finite() || !dir.Finite() || dir == (geom.Vec3{}) || !(reach > 0) {
		return best, false
	}
	best.Distance = min(reach, furthest)
	if wall, ok := s.Solids.At(s.Platforms).Ray(from, from.Add(dir.Scale(best.Distance))); ok {
		best.Distance, found = float64(best.Distance*wall.Fraction), true
	}
	for _, body := range s.firstBody(from, dir, best.Distance) {
		best, found = body, true
	}
	s.recall()
	for _, t := range s.Targets {
		p := s.hitboxOf(t)
		body := min(enterBall(from, dir, p.low, p.bodyRadius), enterBall(from, dir, p.high, p.bodyRadius), enterTube(from, dir, p))
		head := enterBall(from, dir, p.head, p.headRadius)
		if d := min(body, head); d < best.Distance {
			best, found = Hit{Entity: t.Entity, Head: head < body, Distance: d}, true
		}
	}
	best.Point = from.Add(dir.Scale(best.Distance))
	s.keep(best)
	return best, found
}

// TrustClaim returns the hit that a client claims, if it names a character or a body, and
// otherwise a miss that ends where the room's own ray did.
func (s *Sight) TrustClaim(claim, rooms Hit) Hit {
	hit := Hit{Point: rooms.Point}
	for _, body := range s.claimedBody(claim.Entity) {
		hit = body
		if rooms.Entity == body.Entity {
			hit = rooms
		}
	}
	s.recall()
	for _, t := range s.Targets {
		if p := s.hitboxOf(t); t.Entity == claim.Entity && claim.Head {
			hit = Hit{Entity: t.Entity, Head: true, Point: p.head}
		} else if t.Entity == claim.Entity {
			hit = Hit{Entity: t.Entity, Point: p.low.Lerp(p.high, 0.5)}
		}
	}
	hit.Distance = hit.Point.Sub(s.Eye).Len()
	s.keep(hit)
	return hit
}

// firstRoot returns the least t from 0 up at which a·t² + 2b·t + c is at most zero, or infinity.
func firstRoot(a, b, c float64) float64 {
	if c <= 0 {
		return 0
	}
	if square := float64(b*b) - float64(a*c); square >= 0 && b < 0 {
		return (-b - math.Sqrt(square)) / a
	}
	return math.Inf(1)
}

func enterBall(from, dir, centre geom.Vec3, radius float64) float64 {
	off := from.Sub(centre)
	return firstRoot(1, off.Dot(dir), off.Dot(off)-float64(radius*radius))
}

func enterTube(from, dir geom.Vec3, p hitbox) float64 {
	off, flat := from.Sub(p.low).Ground(), dir.Ground()
	t := firstRoot(flat.Dot(flat), off.Dot(flat), off.Dot(off)-float64(p.bodyRadius*p.bodyRadius))
	if y := from.Y + float64(dir.Y*t); y >= p.low.Y && y <= p.high.Y {
		return t
	}
	return math.Inf(1)
}

// Overlap returns the characters and bodies that a ball touches, but not through a wall, nor a character through a body.
func (s *Sight) Overlap(centre geom.Vec3, radius float64) (hits []Hit) {
	bodies := s.bodiesIn(centre, radius)
	s.recall()
	for _, t := range s.Targets {
		p := s.hitboxOf(t)
		axis := geom.Vec3{X: p.low.X, Y: geom.Clamp(centre.Y, p.low.Y, p.high.Y), Z: p.low.Z}
		inner, gap, head := axis, axis.Sub(centre).Len()-p.bodyRadius, false
		if d := p.head.Sub(centre).Len() - p.headRadius; d < gap {
			inner, gap, head = p.head, d, true
		}
		if !(gap <= radius) {
			continue
		}
		gap = max(gap, 0)
		point := centre.Add(inner.Sub(centre).Unit().Scale(gap))
		if !s.walled(centre, point) && !s.covered(centre, point, bodies) {
			hits = append(hits, Hit{t.Entity, head, point, gap})
		}
	}
	s.keep(hits...)
	if len(bodies) > 0 {
		hits = append(hits, bodies...)
		slices.SortFunc(hits, func(a, b Hit) int { return cmp.Compare(a.Entity, b.Entity) })
	}
	return hits
}

func (s *Sight) walled(from, to geom.Vec3) bool {
	_, blocked := s.Solids.At(s.Platforms).Ray(from, to)
	return blocked
}
