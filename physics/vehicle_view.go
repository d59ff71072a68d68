package physics

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/timeline"
)

// WheelPose is a wheel as it should be drawn, in its body's frame.
type WheelPose struct {
	// Pos is its hub.
	Pos    geom.Vec3
	Radius float64
	// Turn it by Spin about +X, and then by Steer about +Y. Both are in radians.
	Spin, Steer float64
	Grounded    bool
}

// WheelPoser works out one vehicle's wheels from how its picture moves, so they cost nothing to send. The zero value is ready.
type WheelPoser struct {
	poses []WheelPose
	last  Picture
	// bend is that of the path, in radians a metre to the left.
	bend float64
}

// Pose takes the vehicle's picture in each frame, and returns its wheels, which are valid until the next call. Other bodies have none.
func (wp *WheelPoser) Pose(v *gait.View, p Picture) []WheelPose {
	if p.body == nil || p.body.Kind == nil || p.body.Kind.Wheels == nil {
		return nil
	}
	c := p.body.Kind.Wheels.(*chassis)
	if len(wp.poses) != len(c.Wheels) || p.Cut != wp.last.Cut {
		*wp = WheelPoser{poses: make([]WheelPose, len(c.Wheels)), last: p}
	}
	rolled := p.Pos.Sub(wp.last.Pos).Dot(p.Rot.Rotate(geom.Vec3{Z: 1}))
	if far := max(rolled, -rolled); far > 1e-3 {
		const settles = 0.4 // metres
		turned := p.Rot.Rotate(geom.Vec3{Z: 1}).Dot(wp.last.Rot.Rotate(geom.Vec3{X: 1}))
		wp.bend = geom.Lerp(wp.bend, geom.Clamp(turned/rolled, -1/c.TurnRadius, 1/c.TurnRadius), min(far/settles, 1))
	}
	wp.last = p
	for i := range c.Wheels {
		w, pose := &c.Wheels[i], &wp.poses[i]
		from, to := c.ray(w)
		free := clearShare(v, p, p.Pos.Add(p.Rot.Rotate(from)), p.Pos.Add(p.Rot.Rotate(to)))
		*pose = WheelPose{
			Pos: w.Pos.Add(geom.Vec3{Y: min(c.lift(w, free), c.Travel)}), Radius: w.Radius, Grounded: free < 1,
			Spin: geom.WrapAngle(pose.Spin + rolled/w.Radius), Steer: c.heading(w, wp.bend).Ground().Yaw(),
		}
	}
	return wp.poses
}

// clearShare returns how much of a vehicle's ray comes before anything solid, as that is drawn.
func clearShare(v *gait.View, p Picture, from, to geom.Vec3) float64 {
	share := 1.0
	if hit, ok := guestOf(v).Stage().Solids.At(timeline.Moment{Tick: int64(p.Tick), Fraction: p.Fraction}).Ray(from, to); ok {
		share = hit.Fraction
	}
	for other := range Drawn(v) {
		if other.body == p.body || !p.body.Meets(other.body) || other.Pos.Sub(from).Len() > other.body.Shape.Radius()+to.Sub(from).Len() {
			continue
		}
		placed := rigid.Body{Shape: other.body.Shape, State: other.exact()}
		if hit, ok := placed.Ray(from, to); ok {
			share = min(share, hit.Fraction)
		}
	}
	return share
}
