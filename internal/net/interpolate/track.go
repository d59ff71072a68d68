package interpolate

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// skipFrom is how many seconds a playhead may fall behind before it skips.
const skipFrom = 0.4

// Track plays one entity's samples back. Each has a playhead of its own,
// because an entity whose inputs are late trails the room's tick.
type Track struct {
	History *snapshot.History
	// Playing says that the entity is there to be drawn, at Point.
	Playing  bool
	Point    Point
	Smoother Smoother
	// Hidden says that the playhead has come to where the room withholds the pose.
	Hidden bool

	playhead float64
	lag      float64 // behind the room, smoothed
	// crossed is the last snapshot at which the playhead found the pose hidden or shown again. It waits at the tick heldAt until that is due.
	crossed int64
	heldAt  float64
	// The samples on each side of the playhead, and the newest, last for several frames.
	from, to, latest poseCache
	body             *rigidTrack // nil unless it is a rigid body
}

// Point is an entity at one moment of its track.
type Point struct {
	Tick         float64
	Pose         world.Pose
	Velocity     geom.Vec3 // per tick
	Extrapolated bool
	// The pose lies Fraction of the way between the samples of two snapshots, or past the second.
	From, To int64
	Fraction float64
}

// poseCache saves unpacking a sample's pose in every frame.
type poseCache struct {
	snapshot int64
	valid    bool
	pose     world.Pose
}

func (c *poseCache) of(f *Frame, sample *snapshot.Sample, platforms timeline.Moment) *world.Pose {
	if !c.valid || c.snapshot != sample.Snapshot {
		// A rider's pose depends on where its platform is drawn.
		c.snapshot, c.valid = sample.Snapshot, sample.Pose.Platform == 0
		c.pose = f.PoseOf(sample, platforms)
	}
	return &c.pose
}

// Newest returns the newest sample in which the entity exists and is not hidden, or nil.
func (t *Track) Newest() *snapshot.Sample { return t.present(t.History.Newest()) }

// NewestPose returns the pose in a sample that Newest has returned.
func (t *Track) NewestPose(f *Frame, newest *snapshot.Sample) *world.Pose {
	return t.latest.of(f, newest, f.Platforms)
}

// RoomTick returns the room's tick that the playhead stands for.
func (t *Track) RoomTick() float64 { return t.playhead + t.lag }

// Play moves the playhead on by a frame, towards the frame's tick of the room.
func (t *Track) Play(f *Frame) {
	// An entity that is sent less often is drawn later, so that there is a sample to move towards.
	spacing := float64(t.History.Spacing*f.Hz) / f.SnapshotHz
	t.crossGaps(f, f.RoomTick-spacing)
	if t.Hidden {
		return
	}
	last := t.History.Newest()
	newest := t.present(last)
	if newest == nil {
		t.Playing = false
		return
	}
	t.lag = geom.Lerp(t.lag, float64(newest.Lag), f.ease)
	goal, end := f.RoomTick-t.lag-spacing, f.Since(newest.Tick)
	switch {
	case last.Traits == 0 && goal > end:
		t.Playing, t.Smoother = false, Smoother{}
	case t.Playing && t.crossed > 0 && goal < t.heldAt:
		t.follow(f, goal, t.heldAt)
	case t.Playing:
		t.follow(f, goal, end+f.extrapolation)
	default:
		t.start(f, goal, end+f.extrapolation)
	}
}

func (t *Track) start(f *Frame, goal, end float64) {
	if from, _, _ := t.around(f, goal); from == nil {
		return // its first sample is still ahead
	}
	t.Playing, t.playhead = true, min(goal, end)
	if ok, _ := t.at(&t.Point, f, t.playhead, f.Platforms); !ok {
		t.Point = Point{}
	}
	if t.body != nil {
		t.body.shown, t.body.smoother = t.body.found, TurnSmoother{}
	}
}

// follow eases the playhead towards a goal, but never back, nor past the end.
func (t *Track) follow(f *Frame, goal, end float64) {
	off := goal - t.playhead - f.step
	skip := off/f.Hz > skipFrom
	if !skip {
		most := float64(f.step / 2)
		off = geom.Clamp(float64(off*f.ease), -most, most)
	}
	t.playhead = max(t.playhead, min(t.playhead+f.step+off, end))

	if t.Point.Extrapolated && !skip {
		// New samples may show that the last frame's guess was wrong.
		var better Point
		if ok, _ := t.at(&better, f, t.Point.Tick, f.lastPlatforms); ok {
			t.absorb(f, &t.Point, &better)
		}
	}
	if !t.Smoother.idle() {
		t.Smoother.Fade(f.smoothing, f.Length)
	}
	if t.body != nil {
		t.body.smoother.Fade(f.smoothing, f.Length)
	}
	var skipped *Point
	if skip {
		skipped = new(t.Point)
	}
	cut := t.Point.Pose.Cut
	_, away := t.at(&t.Point, f, t.playhead, f.Platforms)
	switch {
	case away:
		t.Playing, t.Smoother = false, Smoother{}
	case t.Point.Pose.Cut != cut:
		t.Smoother = Smoother{}
	case skip && t.Point.Tick > skipped.Tick:
		t.absorb(f, skipped, &t.Point)
	}
	if t.body != nil {
		t.body.show(t.Point.Pose.Cut != cut)
	}
}

// absorb hides a jump from the point that was last shown to the one that was last found.
func (t *Track) absorb(f *Frame, from, to *Point) {
	t.Smoother.Absorb(f.smoothing, from.Pose, to.Pose)
	if t.body != nil {
		t.body.smoother.AbsorbTurn(t.body.shown, t.body.found)
	}
}

// Rotation returns how the entity is turned at Point. For a rigid body, the track's own errors are smoothed out of it.
func (t *Track) Rotation() geom.Quat {
	if t.Point.Pose.Kind != world.Rigid {
		return upright(t.Point.Pose.Yaw)
	}
	return t.body.smoother.Turn(t.body.shown)
}

// At returns the entity at any tick, counted as Point.Tick is, without moving the playhead. Past the newest
// sample it extrapolates with no limit. It fails before the oldest sample, and while the entity was away.
func (t *Track) At(f *Frame, tick float64) (p Point, rot geom.Quat, ok bool) {
	ok, _ = t.at(&p, f, tick, f.Platforms)
	if p.Pose.Kind == world.Rigid {
		return p, t.body.found, ok
	}
	return p, upright(p.Pose.Yaw), ok
}

func upright(yaw float64) geom.Quat { return geom.AxisAngle(geom.Vec3{Y: 1}, yaw) }

// present returns the newest sample, from s back, in which the entity exists and is not hidden.
func (t *Track) present(s *snapshot.Sample) *snapshot.Sample {
	for s != nil && (s.Traits == 0 || s.Pose.Hidden) {
		s = t.History.Before(s)
	}
	return s
}

// around returns the samples on each side of a tick. There are none if it is before
// them all, or if the entity was away then: out of view, and has come back since.
func (t *Track) around(f *Frame, tick float64) (from, to *snapshot.Sample, away bool) {
	from = t.Newest()
	for from != nil && f.Since(from.Tick) > tick {
		older := t.History.Before(from)
		from, to, away = t.present(older), from, older != nil && older.Traits == 0
		if older != nil && older.Pose.Hidden {
			to = nil
		}
	}
	if from == nil || away {
		return nil, nil, away
	}
	return from, to, false
}

// at sets p to the entity at a tick, if there are samples around that. It works in
// place because WebAssembly copies large values slowly, and this runs for everyone in every frame.
func (t *Track) at(p *Point, f *Frame, tick float64, platforms timeline.Moment) (ok, away bool) {
	from, to, away := t.around(f, tick)
	if from == nil {
		return false, away
	}
	if from.Pose.Kind == world.Rigid {
		if t.body == nil {
			t.body = new(rigidTrack)
		}
		t.body.at(p, f, t.History, from, to, tick)
		return true, false
	}
	start, shown, pose := f.Since(from.Tick), t.Point.Tick, &p.Pose
	*pose = *t.from.of(f, from, platforms)
	p.Tick, p.From, p.To, p.Velocity, p.Extrapolated = tick, from.Snapshot, from.Snapshot, geom.Vec3{}, false

	var next *world.Pose
	if to != nil {
		next = t.to.of(f, to, platforms)
	}
	if next != nil && next.Cut == pose.Cut {
		span := float64(to.Tick - from.Tick)
		p.Velocity = next.Pos.Sub(pose.Pos).Scale(1 / span)
		p.To, p.Fraction = to.Snapshot, (tick-start)/span
		pose.Pos = pose.Pos.Lerp(next.Pos, p.Fraction)
		pose.Yaw, pose.Pitch = geom.LerpAngle(pose.Yaw, next.Yaw, p.Fraction), geom.LerpAngle(pose.Pitch, next.Pitch, p.Fraction)
		return true, false
	}

	// There is no next sample on this side of a cut, so carry on at the last velocity.
	earlier, span := from, 1.0
	for earlier != nil && earlier.Tick == from.Tick && earlier.Traits != 0 {
		earlier = t.History.Before(earlier)
	}
	if earlier != nil && earlier.Traits != 0 && !earlier.Pose.Hidden {
		if before := f.PoseOf(earlier, platforms); before.Cut == pose.Cut {
			p.From, span = earlier.Snapshot, float64(from.Tick-earlier.Tick)
			p.Velocity = pose.Pos.Sub(before.Pos).Scale(1 / span)
		}
	}
	// But not towards the other side of a cut: that would look like the start of a slide.
	if next != nil && p.Velocity.Dot(next.Pos.Sub(pose.Pos)) >= 0 {
		p.Tick = start
		if t.Playing {
			p.Tick = geom.Clamp(shown, start, tick)
		}
	}
	p.Fraction, p.Extrapolated = 1+(p.Tick-start)/span, p.Tick > start
	if p.Extrapolated && p.Velocity != (geom.Vec3{}) {
		pose.Pos = f.extrapolate(&pose.Size, pose.Pos, p.Velocity.Scale(p.Tick-start))
	}
	return true, false
}
