package world

import (
	"cmp"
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
	// At is the moment at which it has the characters, and Poses has each as of then.
	At    timeline.Moment
	Poses Poses
	// Memory is set while a room is recorded or replayed.
	Memory Memory
	// HasBodies says that the game has them, so that Memory is told which were found.
	HasBodies bool
}

// Poses looks up an entity's pose.
type Poses interface {
	Pose(entity int64) (Pose, bool)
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
	// Yaw matters only to one that is playing a clip.
	Yaw float64
	Playback
}

// Target returns the character that has a pose.
func (p *Pose) Target(entity int64) Target {
	return Target{entity, p.Pos, p.Crouched, p.Size, p.Yaw, Playback{}}
}

// Target returns the character that has a body.
func (b *Body) Target(entity int64) Target {
	return Target{entity, b.Pos, b.Crouched, b.Overrides.Size, b.Yaw, Playback{}}
}

// Hit is what a query found: a character, a body, or some solid if Entity is 0.
type Hit struct {
	Entity   int64
	Head     bool
	Point    geom.Vec3
	Distance float64
	// Part names a part of a rig, and Capsule counts that rig's parts from 1.
	Part    string
	Capsule int
}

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
	for i := range s.Targets {
		if hit := s.enter(&s.Targets[i], from, dir); hit.Distance < best.Distance {
			best, found = hit, true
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
	for i := range s.Targets {
		if t := &s.Targets[i]; t.Entity == claim.Entity {
			hit = s.middle(t, claim)
		}
	}
	hit.Distance = hit.Point.Sub(s.Eye).Len()
	s.keep(hit)
	return hit
}

// Overlap returns the characters and bodies that a ball touches, but not through a wall, nor a character through a body.
func (s *Sight) Overlap(centre geom.Vec3, radius float64) (hits []Hit) {
	bodies := s.bodiesIn(centre, radius)
	s.recall()
	for i := range s.Targets {
		hit := s.nearest(&s.Targets[i], centre)
		if !(hit.Distance <= radius) {
			continue
		}
		hit.Distance = max(hit.Distance, 0)
		hit.Point = centre.Add(hit.Point.Sub(centre).Unit().Scale(hit.Distance))
		if !s.walled(centre, hit.Point) && !s.covered(centre, hit.Point, bodies) {
			hits = append(hits, hit)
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
