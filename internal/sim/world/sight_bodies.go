package world

import (
	"slices"

	"github.com/gaitnet/gait/geom"
)

// Shootable is a rigid body as a sight knows it. Only a game that has bodies links the code behind it.
type Shootable interface {
	// StopsShots is false for a sensor, and for what the shooter holds or rides in.
	StopsShots(shooter int64) bool
	Seats(character int64) bool
	// Radius is how far its surface is from its origin, at most.
	Radius() float64
	// RayAt returns how much of a line comes before the body's surface, if the body has a place and a rotation.
	RayAt(pos geom.Vec3, rot geom.Quat, from, to geom.Vec3) (fraction float64, ok bool)
	// NearestAt returns the nearest of its points to the centre of a ball that touches it. That is the centre, if it is inside.
	NearestAt(pos geom.Vec3, rot geom.Quat, centre geom.Vec3, radius float64) (point geom.Vec3, ok bool)
}

// BodyTarget is a body that can be hit.
type BodyTarget struct {
	Entity int64
	Pos    geom.Vec3
	Rot    geom.Quat
	Shootable
}

// AddBody adds a body to a viewer's sight, once that has its Targets. The viewer's vehicle is left out, with all who ride in it.
func (s *Sight) AddBody(viewer int64, b BodyTarget) {
	if b.StopsShots(viewer) {
		s.Bodies = append(s.Bodies, b)
	} else if viewer != 0 && b.Seats(viewer) {
		s.Targets = slices.DeleteFunc(s.Targets, func(t Target) bool { return b.Seats(t.Entity) })
	}
}

// remembered returns the bodies that a query has found, or in a replay those that it found at the time.
func (s *Sight) remembered(found []Hit) []Hit {
	if s.Memory != nil && s.HasBodies {
		return s.Memory.Bodies(s, found)
	}
	return found
}

// firstBody returns the first body along a ray, if there is one.
func (s *Sight) firstBody(from, dir geom.Vec3, reach float64) (first []Hit) {
	for _, b := range s.Bodies {
		if fraction, ok := b.RayAt(b.Pos, b.Rot, from, from.Add(dir.Scale(reach))); ok {
			reach = float64(reach * fraction)
			first = append(first[:0], Hit{Entity: b.Entity, Distance: reach})
		}
	}
	return s.remembered(first)
}

// bodiesIn returns the bodies that a ball touches, but not through a wall.
func (s *Sight) bodiesIn(centre geom.Vec3, radius float64) (hits []Hit) {
	for _, b := range s.Bodies {
		if point, ok := b.NearestAt(b.Pos, b.Rot, centre, radius); ok && !s.walled(centre, point) {
			hits = append(hits, Hit{Entity: b.Entity, Point: point, Distance: point.Sub(centre).Len()})
		}
	}
	return s.remembered(hits)
}

// covered reports whether a body hides a point from a ball's centre. One that the centre is in, such as a grenade, does not.
func (s *Sight) covered(centre, point geom.Vec3, touched []Hit) bool {
	return slices.ContainsFunc(s.Bodies, func(b BodyTarget) bool {
		_, between := b.RayAt(b.Pos, b.Rot, centre, point)
		return between && !slices.ContainsFunc(touched, func(h Hit) bool { return h.Entity == b.Entity && h.Distance == 0 })
	})
}

// claimedBody returns a hit on the origin of a body, if that can be hit.
func (s *Sight) claimedBody(id int64) (found []Hit) {
	if i := slices.IndexFunc(s.Bodies, func(b BodyTarget) bool { return b.Entity == id }); i >= 0 {
		found = append(found, Hit{Entity: id, Point: s.Bodies[i].Pos})
	}
	return s.remembered(found)
}
