package owners

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// These are multiples of the permitted speed.
const (
	// fastest is the most for each tick of the room.
	fastest = 2
	// fastestStamped is the most between the ticks that observers are told, as their playheads may run at one and a half times.
	fastestStamped = 1.25
	// catchUp is for a long backlog. That is stamped as late as any pose may be, so no playhead gains on it.
	catchUp = 1.6
)

// pace is the speeds that a policy permits. Zero means any.
type pace struct{ ground, rise, fall, overall float64 }

// seconds returns how long a move takes.
func (p pace) seconds(by geom.Vec3) (seconds float64) {
	if p.ground > 0 {
		seconds = max(by.Ground().Len()/p.ground, by.Y/p.rise, -by.Y/p.fall)
	}
	if p.overall > 0 {
		seconds = max(seconds, by.Len()/p.overall)
	}
	return seconds
}

// most returns the highest speeds over the ground, up and down.
func (p pace) most() (speeds [3]float64) {
	for i, speed := range [...]float64{p.ground, p.rise, p.fall} {
		speeds[i] = math.Inf(1)
		for _, limit := range [...]float64{speed, p.overall} {
			if limit > 0 {
				speeds[i] = min(speeds[i], limit)
			}
		}
	}
	return speeds
}

// leg is the way to an accepted pose.
type leg struct {
	to   world.Body
	tick int64
	// ticks is how much of the owner's time is left of it.
	ticks float64
	pace  pace
	aloft bool
}

// playback is the character as others and the rules have it. It follows the accepted poses, which
// it reaches at once unless they have come in a heap, or have used up what the policy has to spare.
// It counts a leg in ticks: those that the owner took, or those at the permitted speed if that is more.
type playback struct {
	body world.Body
	// tick is the body's stamp.
	tick float64
	legs []leg
	// saved is the ticks that may be played, and used those that have been in the room's tick refilled.
	saved, used float64
	refilled    int64
	// delayed says that some of the legs arrived late. lateAt is the character's last tick in which the shadow was led along such.
	delayed bool
	lateAt  int64
}

// longestLag returns how many ticks behind the room's a pose may be stamped.
func longestLag(w *authority.World) int64 {
	return int64(w.Config.Client.Bank) + int64(w.Stage.Hz/PoseHz)
}

func (s *playback) wholeTick() int64 { return int64(math.Ceil(s.tick)) }

func (s *playback) jumpTo(body *world.Body, tick int64) {
	s.body, s.tick, s.legs, s.delayed = *body, max(s.tick, float64(tick)), s.legs[:0], false
}

// late reports whether the shadow has yet to step from the last accepted pose, after a backlog.
func (s *playback) late(tick int64) bool { return s.delayed || s.lateAt >= tick }

// backlog returns the ticks that are left to play.
func (s *playback) backlog(w *authority.World) (ticks float64) {
	from := &s.body
	for i := range s.legs {
		l := &s.legs[i]
		ticks, from = ticks+l.length(w, from, &l.to), &l.to
	}
	return ticks
}

// far reports whether it trails the accepted poses by more than the jitter of their arrival.
func (s *playback) far(w *authority.World) bool {
	return s.backlog(w) > float64(poseGap(w))/2
}

func (l *leg) length(w *authority.World, from, to *world.Body) float64 {
	by := to.Pos.Sub(from.Pos)
	if to.Platform != 0 && to.Platform == from.Platform {
		by = to.Local.Sub(from.Local)
	}
	return max(l.ticks, float64(l.pace.seconds(by)*float64(w.Stage.Hz)))
}

// show plays as much as the room's tick allows.
func show(d *driver) {
	s, w := &d.shown, d.p.World
	if d.drop.adrift {
		return
	}
	if w.Tick > s.refilled {
		s.saved, s.used = min(s.saved+float64(fastest*(w.Tick-s.refilled)), float64(poseGap(w))), 0
		s.refilled = w.Tick
	}
	was := s.body.Pos
	if oldest := w.Tick - longestLag(w); s.tick < float64(oldest) {
		s.tick = float64(oldest)
		w.Stage.Carry(&s.body.State, oldest)
	}
	played := false
	for more := true; more && len(s.legs) > 0; {
		var some bool
		some, more = s.play(w)
		played = played || some
	}
	if s.delayed {
		s.lateAt, s.delayed = d.p.Tick, len(s.legs) > 0
	}
	if played {
		moved(d)
	} else if s.body.Pos != was {
		d.p.Moved()
	}
}

// play plays the first leg, and reports whether that was some of it, and all.
func (s *playback) play(w *authority.World) (some, all bool) {
	l, lag, backlog := &s.legs[0], longestLag(w), s.backlog(w)
	oldest := float64(w.Tick - lag)
	catchingUp := backlog > float64(lag) && s.tick <= oldest
	if !catchingUp && backlog > float64(lag)+float64(w.Stage.Hz) {
		return false, false // it is quicker to wait for the stamp to fall behind
	}
	to := l.to
	if to.Platform != s.body.Platform && float64(l.tick) < oldest && len(s.legs) > 1 {
		to.Platform, to.Local = 0, geom.Vec3{} // that platform has moved on
	}
	length := l.length(w, &s.body, &to)
	w.Stage.Carry(&to.State, max(l.tick, s.wholeTick()))
	length = max(length, l.length(w, &s.body, &to))

	ticks := min(s.saved, float64((float64(w.Tick)-s.tick)*fastestStamped))
	switch {
	case catchingUp:
		ticks = catchUp - s.used
	case ticks < length:
		ticks = min(ticks, fastest-s.used)
	}
	const negligible = 1e-6
	all = ticks >= length-negligible
	if !all && ticks < negligible {
		return false, false
	}
	share := 1.0
	if all {
		ticks = length
	} else {
		share = ticks / length
	}
	s.saved, s.used, l.ticks = max(s.saved-ticks, 0), s.used+ticks, float64(l.ticks*(1-share))
	stamped := ticks / fastestStamped
	if s.delayed {
		stamped = ticks // playheads are at their fastest as a backlog ends, and stamps are rounded
	}
	if !catchingUp {
		s.tick = min(max(s.tick+stamped, math.Floor(float64(l.tick)-l.ticks)), float64(w.Tick))
	}
	s.approach(w, &to, l.pace, share)
	if all {
		s.legs = slices.Delete(s.legs, 0, 1)
	}
	return true, all
}

// approach moves the body a share of the way to another.
func (s *playback) approach(w *authority.World, to *world.Body, pace pace, share float64) {
	b, from, most := &s.body, s.body.State, pace.most()
	b.SetPose(w.Stage.Pose(to, world.Player))
	b.Platform, b.Local = to.Platform, to.Local
	b.Vel = to.Vel.Ground().Limit(fastest * most[0]).AtHeight(geom.Clamp(to.Vel.Y, -fastest*most[2], fastest*most[1]))
	if share < 1 {
		b.Pos, b.Yaw, b.Pitch = from.Pos.Lerp(to.Pos, share), geom.LerpAngle(from.Yaw, to.Yaw, share), geom.LerpAngle(from.Pitch, to.Pitch, share)
		b.Local = from.Local.Lerp(to.Local, share)
		if from.Platform != to.Platform {
			b.Platform, b.Local = 0, geom.Vec3{}
		}
	}
	if stamp := s.wholeTick(); share < 1 || stamp > s.legs[0].tick {
		w.Stage.Carry(&b.State, stamp)
	}
}

// ShownSpeed returns the highest speeds at which others and the rules can see an owner's character move, by what it is
// entitled to now. They are infinite under a policy that has no speed. Owned is false for any other character.
func ShownSpeed(c *authority.Character) (ground, up, down float64, owned bool) {
	d := driverOf(c)
	if d == nil {
		return 0, 0, 0, false
	}
	now := d.pace
	if d.policy == stock || now.ground > 0 {
		slide := 0.0
		if d.allowance.Granted > 0 && d.acceptedTick <= d.slideUntil {
			slide = d.slideSpeed
		}
		now = permitted(c.Params(), d.topSpeed(), d.lift.most(), slide)
	}
	most := now.most()
	for i := range d.shown.legs {
		for axis, speed := range d.shown.legs[i].pace.most() {
			most[axis] = max(most[axis], speed)
		}
	}
	return fastest * most[0], fastest * most[1], fastest * most[2], true
}
