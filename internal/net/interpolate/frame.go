// Package interpolate plays an entity's snapshots back smoothly, a little in the past, and hides
// sudden errors. It changes only what is drawn.
package interpolate

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// easeOver is the seconds over which a playhead closes in on where it should be.
const easeOver = 0.25

// Frame is what all tracks need to know of the frame that is being drawn.
type Frame struct {
	clock.Base
	Stage      *world.Stage
	SnapshotHz float64
	// RoomTick is the room's tick to draw.
	RoomTick float64
	// Platforms is when the platforms are drawn.
	Platforms timeline.Moment
	Length    time.Duration

	lastPlatforms timeline.Moment
	smoothing     Smoothing
	ease          float64
	// step and extrapolation are in ticks.
	step, extrapolation float64
}

// Next starts a frame of some length.
func (f *Frame) Next(length time.Duration, roomTick float64, platforms timeline.Moment, extrapolation time.Duration, how Smoothing) {
	f.RoomTick, f.lastPlatforms, f.Platforms, f.smoothing = roomTick, f.Platforms, platforms, how
	f.Length, f.ease = length, min(length.Seconds()/easeOver, 1)
	f.step, f.extrapolation = f.Ticks(length), f.Ticks(extrapolation)
}

// PoseOf returns the pose in a sample, with the platforms as at some moment.
func (f *Frame) PoseOf(sample *snapshot.Sample, platforms timeline.Moment) world.Pose {
	if sample.Traits&world.BodyTrait != 0 {
		body := world.BodyOf(sample.Row)
		return f.Stage.Pose(&body, world.Player)
	}
	return f.Stage.PoseOf(&sample.Pose, sample.Tick, platforms)
}

// extrapolate moves a character on by a guess, but not into the floor or a wall.
func (f *Frame) extrapolate(size *move.Size, feet, by geom.Vec3) geom.Vec3 {
	// A little slimmer than the character, or rounding would start it inside what it touches.
	slack := float64(size.Radius / 8)
	probe := level.Capsule{Feet: feet.Add(geom.Vec3{Y: slack}), Radius: size.Radius - slack, Height: size.CrouchHeight - float64(2*slack)}
	sweep := by
	if by.Y < 0 {
		sweep.Y -= slack
	}
	hit, blocked := f.Stage.Solids.Still(f.Platforms).Sweep(probe, sweep)
	switch {
	case !blocked:
	case hit.Normal.Y > 0.7 && by.Y < 0:
		landed := by.Scale(hit.Fraction)
		landed.Y = min(float64(sweep.Y*hit.Fraction)+slack, 0)
		return f.extrapolate(size, feet.Add(landed), by.Sub(landed).Ground().AtHeight(0))
	default:
		by = by.Scale(hit.Fraction)
	}
	return feet.Add(by)
}
