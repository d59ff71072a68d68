package client

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/level"
)

// A playhead's habits, in seconds.
const (
	// easeOver is the time over which it closes in on where it should be.
	easeOver = 0.25
	// skipFrom is how far behind it may fall before it skips.
	skipFrom = 0.4
)

// track plays one entity's samples back. Each has a playhead of its own,
// because an entity whose inputs are late trails the room's tick.
type track struct {
	entity  gait.Entity
	history *snapshot.History

	playing  bool
	playhead float64
	lag      float64 // behind the room, smoothed
	last     moment
	smoother smoother

	known knowledge
}

// moment is an entity at one point of its track.
type moment struct {
	tick         float64
	pose         world.Pose
	velocity     geom.Vec3 // per tick
	extrapolated bool
	// away says that it was out of view, and has come back since.
	away bool
	// The pose lies fraction of the way between the samples of two snapshots, or past the second.
	from, to int64
	fraction float64
}

// play moves the playhead on by a frame, towards a tick of the room. It
// reports whether the entity is there to be drawn.
func (t *track) play(s *seat, d *Display, frame time.Duration, roomTick float64) bool {
	newest := t.history.Newest()
	gone := newest.Traits == 0
	if newest = t.present(newest); newest == nil {
		t.playing = false
		return false
	}
	ease := min(frame.Seconds()/easeOver, 1)
	t.lag = geom.Lerp(t.lag, float64(newest.Lag), ease)
	// An entity that the room puts off is drawn later, so that there is a sample to move towards.
	spacing := float64(t.history.Spacing*s.hz) / float64(s.welcome.SnapshotHz)
	goal, end := roomTick-t.lag-spacing, s.since(newest.Tick)
	if gone && goal > end {
		t.playing, t.smoother = false, smoother{}
		return false
	}
	end += s.ticks(d.Extrapolation)

	if !t.playing {
		if _, ok := t.at(s, goal, s.picture.platforms); !ok {
			return false // its first sample is still ahead
		}
		t.playing, t.playhead = true, min(goal, end)
		t.last, _ = t.at(s, t.playhead, s.picture.platforms)
		return true
	}

	step := s.ticks(frame)
	off := goal - t.playhead - step
	skip := off/s.hz > skipFrom
	if !skip {
		most := float64(step / 2)
		off = geom.Clamp(float64(off*ease), -most, most)
	}
	t.playhead = max(t.playhead, min(t.playhead+step+off, end))

	if t.last.extrapolated && !skip {
		// New samples may show that the last frame's guess was wrong.
		if better, ok := t.at(s, t.last.tick, s.picture.lastPlatforms); ok {
			t.smoother.absorb(d.Others, t.last.pose, better.pose)
		}
	}
	t.smoother.fade(d.Others, frame)
	if now, ok := t.at(s, t.playhead, s.picture.platforms); ok {
		if now.pose.Cut != t.last.pose.Cut {
			t.smoother = smoother{}
		} else if skip && now.tick > t.last.tick {
			t.smoother.absorb(d.Others, t.last.pose, now.pose)
		}
		t.last = now
	} else if now.away {
		t.playing, t.smoother = false, smoother{}
	}
	return t.playing
}

// present returns the newest sample, from s back, in which the entity exists.
func (t *track) present(s *snapshot.Sample) *snapshot.Sample {
	for s != nil && s.Traits == 0 {
		s = t.history.Before(s)
	}
	return s
}

// at returns the entity at a tick, unless that is before all its samples.
func (t *track) at(s *seat, tick float64, platforms world.Moment) (m moment, ok bool) {
	var to *snapshot.Sample
	from, left := t.present(t.history.Newest()), false
	for from != nil && s.since(from.Tick) > tick {
		older := t.history.Before(from)
		from, to, left = t.present(older), from, older != nil && older.Traits == 0
	}
	if from == nil || left {
		return moment{away: left}, false
	}
	m = moment{tick: tick, pose: s.poseOf(from, platforms), from: from.Snapshot, to: from.Snapshot}
	start := s.since(from.Tick)

	var next world.Pose
	if to != nil {
		if next = s.poseOf(to, platforms); next.Cut == m.pose.Cut {
			span := float64(to.Tick - from.Tick)
			m.velocity = next.Pos.Sub(m.pose.Pos).Scale(1 / span)
			m.to, m.fraction = to.Snapshot, (tick-start)/span
			m.pose = blend(m.pose, next, m.fraction)
			return m, true
		}
	}

	// There is no next sample on this side of a cut, so carry on as before.
	earlier, span := from, 1.0
	for earlier != nil && earlier.Tick == from.Tick && earlier.Traits != 0 {
		earlier = t.history.Before(earlier)
	}
	if earlier != nil && earlier.Traits != 0 {
		if before := s.poseOf(earlier, platforms); before.Cut == m.pose.Cut {
			m.from, span = earlier.Snapshot, float64(from.Tick-earlier.Tick)
			m.velocity = m.pose.Pos.Sub(before.Pos).Scale(1 / span)
		}
	}
	// But not towards the other side of a cut: that would look like the start of a slide.
	if to != nil && m.velocity.Dot(next.Pos.Sub(m.pose.Pos)) >= 0 {
		if m.tick = start; t.playing {
			m.tick = geom.Clamp(t.last.tick, start, tick)
		}
	}
	m.fraction = 1 + (m.tick-start)/span
	if m.extrapolated = m.tick > start; m.extrapolated && m.velocity != (geom.Vec3{}) {
		m.pose.Pos = s.carry(m.pose.Pos, m.velocity.Scale(m.tick-start))
	}
	return m, true
}

// carry moves a guessed character on, but not into the floor or a wall.
func (s *seat) carry(feet, by geom.Vec3) geom.Vec3 {
	stage := world.Open(s.predictor.step).Stage
	// A little slimmer than the character, or rounding would start it inside what it touches.
	slack := float64(stage.Params.Radius / 8)
	probe := level.Capsule{Feet: feet.Add(geom.Vec3{Y: slack}), Radius: stage.Params.Radius - slack, Height: stage.Params.CrouchHeight - float64(2*slack)}
	sweep := by
	if by.Y < 0 {
		sweep.Y -= slack
	}
	hit, blocked := stage.Level.Sweep(probe, sweep)
	switch {
	case !blocked:
	case hit.Normal.Y > 0.7 && by.Y < 0:
		landed := by.Scale(hit.Fraction)
		landed.Y = min(float64(sweep.Y*hit.Fraction)+slack, 0)
		return s.carry(feet.Add(landed), by.Sub(landed).Ground().AtHeight(0))
	default:
		by = by.Scale(hit.Fraction)
	}
	return feet.Add(by)
}
