package bodies

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/level"
)

// Place implements contact.Body.
func (b *Body) Place() (geom.Vec3, geom.Quat, uint8) { return b.Pos, b.Rot, b.Cuts }

// StopsShots implements world.Shootable.
func (b *Body) StopsShots(shooter int64) bool {
	return !b.Sensor && (shooter == 0 || b.Ties.Holder.Entity != shooter && !b.Seats(shooter))
}

// Radius implements world.Shootable.
func (b *Body) Radius() float64 { return b.Shape.Radius() }

func (b *Body) shapeAt(pos geom.Vec3, rot geom.Quat) (placed rigid.Body) {
	placed.Shape, placed.Pos, placed.Rot = b.Shape, pos, rot
	return placed
}

// RayAt implements world.Shootable.
func (b *Body) RayAt(pos geom.Vec3, rot geom.Quat, from, to geom.Vec3) (float64, bool) {
	placed := b.shapeAt(pos, rot)
	hit, ok := placed.Ray(from, to)
	return hit.Fraction, ok
}

// NearestAt implements world.Shootable.
func (b *Body) NearestAt(pos geom.Vec3, rot geom.Quat, centre geom.Vec3, radius float64) (geom.Vec3, bool) {
	// A ball that reaches past all of the body finds the same point, however large it is. One of no size must still have a depth.
	const least = 0.001
	placed := b.shapeAt(pos, rot)
	radius = min(radius, centre.Sub(pos).Len()+b.Radius())
	if !(radius >= 0) {
		return centre, false
	}
	radius = max(radius, least)
	touch, ok := placed.Overlap(level.Capsule{Feet: centre.Sub(geom.Vec3{Y: radius}), Radius: radius, Height: float64(2 * radius)})
	if touch.Depth >= radius {
		return centre, ok
	}
	return touch.Point, ok
}
