package level

import (
	"errors"
	"fmt"
	"math"

	"github.com/gaitnet/gait/geom"
)

// Platform is a solid that moves, before baking.
type Platform struct {
	// Name is unique among platforms, unless it is empty.
	Name string
	// Triangles are in the platform's own frame.
	Triangles []Triangle
	// Path is how that frame moves. Unless the platform is driven, the path loops for ever, so
	// it must end as it starts, give or take whole turns.
	Path geom.Curve
	// Driven makes the platform move along its path only when the room says so, as for a door. Until then it rests at time 0.
	Driven  bool
	Surface Surface
}

// BakedPlatform is a baked [Platform].
type BakedPlatform struct {
	Name    string
	Path    geom.Curve
	Driven  bool
	Surface Surface
	// Shape holds the triangles, in the platform's own frame.
	Shape *Level
	// Reach is a box in the world that holds the platform over its whole path.
	Reach geom.Box
}

// Platforms returns the platforms in the order of the source. The level's own
// queries do not see them. The slice is shared: do not change it.
func (l *Level) Platforms() []BakedPlatform { return l.platforms }

// At returns where a looping platform is at a tick, with hz ticks a second. The
// yaw may jump by whole turns where the loop closes. A driven platform gives the
// start of its path.
func (s *BakedPlatform) At(tick int64, hz int) geom.Placement { return s.FrameAt(tick, hz).Placement }

// FrameAt is [BakedPlatform.At] with the tilt.
func (s *BakedPlatform) FrameAt(tick int64, hz int) geom.Frame {
	period := float64(s.Path.Duration() * float64(hz))
	if s.Driven || period <= 0 {
		return s.Path.FrameAt(0)
	}
	// Mod is exact, so platforms move as smoothly in a long-running room as in a new one.
	phase := math.Mod(float64(tick), period)
	if phase < 0 {
		phase += period
	}
	return s.Path.FrameAt(phase / float64(hz))
}

// checkPlatform checks all but the triangles, and adds the name to those taken.
func checkPlatform(name string, path geom.Curve, driven bool, surface Surface, taken map[string]bool) error {
	if err := checkName(name); err != nil {
		return err
	}
	if name != "" && taken[name] {
		return errors.New("another platform has that name")
	}
	taken[name] = true
	return checkMotion(path, driven, surface)
}

func checkMotion(path geom.Curve, driven bool, surface Surface) error {
	const seam = 1e-6 // in metres and radians
	if err := path.Validate(); err != nil {
		return fmt.Errorf("path: %w", err)
	}
	first, last := path[0], path[len(path)-1]
	up := geom.Vec3{Y: 1}
	lean := last.Frame().Rotate(up).Sub(first.Frame().Rotate(up))
	if !driven && (last.Pos.Sub(first.Pos).Len() > seam || lean.Len() > seam || math.Abs(geom.WrapAngle(last.Yaw-first.Yaw)) > seam) {
		return errors.New("the path loops but does not end as it starts; add the way back, or set Driven")
	}
	return surface.Validate()
}

// reach returns a box that holds a shape all along a path.
func reach(shape geom.Box, path geom.Curve) geom.Box {
	corners := [4]geom.Vec3{shape.Min, shape.Max, shape.Min, shape.Max}
	corners[2].X, corners[3].X = shape.Max.X, shape.Min.X
	facing := geom.BoxAt(path[0].Rotate(shape.Min))
	radius := 0.0
	for _, c := range corners {
		facing, radius = facing.Include(path[0].Rotate(c)), max(radius, c.Ground().Len())
	}
	travel := geom.BoxAt(path[0].Pos)
	for _, k := range path {
		travel = travel.Include(k.Pos)
		if k.Yaw != path[0].Yaw {
			facing.Min.X, facing.Min.Z, facing.Max.X, facing.Max.Z = -radius, -radius, radius, radius
		}
	}
	if tilts(path) {
		facing = facing.Union(tiltedReach(shape, path))
	}
	return geom.Box{Min: travel.Min.Add(facing.Min), Max: travel.Max.Add(facing.Max)}.Grow(padding)
}

// tiltedReach returns a box around the origin that holds a shape at every tilt of a path, and any yaw.
func tiltedReach(shape geom.Box, path geom.Curve) geom.Box {
	far := geom.Vec3{X: max(-shape.Min.X, shape.Max.X), Y: max(-shape.Min.Y, shape.Max.Y), Z: max(-shape.Min.Z, shape.Max.Z)}
	radius, steepest := far.Len(), 0.0
	for _, k := range path {
		steepest = max(steepest, geom.Vec2{X: k.Tilt.X, Y: k.Tilt.Z}.Len())
	}
	// No point goes further than its arc.
	arc := float64(radius * steepest)
	return geom.Box{
		Min: geom.Vec3{X: -radius, Y: max(shape.Min.Y-arc, -radius), Z: -radius},
		Max: geom.Vec3{X: radius, Y: min(shape.Max.Y+arc, radius), Z: radius},
	}
}
