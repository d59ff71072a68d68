package owners

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

const (
	// headroom, in metres, and hangTime, in seconds, are added to the top of every jump.
	headroom, hangTime = 0.4, 0.2
	// leastFall is the share of gravity, and of any falling speed, that an owner must keep up with.
	leastFall = 0.8
	// longestPause is the most seconds without poses that are left out of one flight, for a client that has hitched.
	longestPause = 0.5
)

// flight is a ceiling over a character that has left the ground. It starts at the top of the best jump that the
// character could have made, and then falls. Only ground, or something that holds the shadow up, raises it again.
type flight struct {
	// The ceiling stays at top for hang seconds more, and then falls at speed. That is as of tick, which is 0 after a cut.
	top, hang, speed float64
	tick             int64
	// aloft says that the last pose had no ground under it, and paused is the seconds since it had for which there are no poses.
	aloft  bool
	paused float64
	// ground is where it last had any. Leaving says that this was on the way to the last pose.
	ground  geom.Vec3
	leaving bool
	// began is the tick of the last pose that had ground, or of the first after a cut.
	began int64
	// resumed says that the room has dropped the character in this flight, and given it back in the air.
	resumed bool
}

// takeOff raises the ceiling to the top of a jump from some height.
func (f *flight) takeOff(p *move.Params, height, up float64) {
	rising := up / p.Gravity
	f.top, f.hang, f.speed = max(f.top, height+float64(up*rising/2)+headroom), max(f.hang, rising+hangTime+p.CoyoteTime), 0
}

// fall lets some seconds pass, at no more than a speed.
func (f *flight) fall(p *move.Params, seconds, fastest float64) {
	falling := max(seconds-f.hang, 0)
	was := min(f.speed, fastest)
	f.hang, f.speed = max(f.hang-seconds, 0), min(was+float64(leastFall*p.Gravity*falling), fastest)
	f.top -= float64((was + f.speed) / 2 * falling)
}

// keepsFalling reports whether a pose is under the ceiling.
func keepsFalling(c *Check, p *move.Params) bool {
	f, y := &c.flight, c.Candidate.Pos.Y
	if p.Gravity == 0 {
		*f = flight{}
		return true
	}
	seconds := f.advance(c, p)
	fastest := float64(leastFall * p.MaxFallSpeed)
	switch {
	case c.Lift > 0 || c.held && c.heldAt >= 0:
		f.takeOff(p, max(y, c.Current.Pos.Y), max(c.Lift, c.heldAt))
		f.paused, f.resumed = 0, false
	case c.held:
		fastest = min(fastest, float64(-leastFall*c.heldAt))
	}
	if c.stepped != nil {
		fastest = min(fastest, max(-c.stepped.Vel.Y, 0))
	}
	borne := f.touch(c, p, seconds)
	if borne {
		fastest = 0
	}
	f.fall(p, seconds, fastest)
	if c.stepped != nil {
		f.top = max(f.top, y)
	}
	// Height that it has given up cannot be had back.
	under := y <= f.top
	f.top = min(f.top, y+float64(p.Gravity*f.hang*f.hang/2)+headroom+float64(f.speed*hangTime))
	return under
}

// advance moves on to a pose's tick, and returns the seconds of flight that have passed.
func (f *flight) advance(c *Check, p *move.Params) float64 {
	if f.tick == 0 {
		f.top, f.hang, f.aloft, f.began = c.Current.Pos.Y, 0, false, c.To
		if f.resumed {
			f.top += headroom
		} else {
			f.takeOff(p, f.top, p.JumpSpeed)
		}
	}
	hz := float64(c.Stage.Hz)
	seconds := float64(max(c.To-c.From, 0)) / hz
	if f.aloft && !c.warmingUp {
		pause := float64(max(c.From-f.tick, 0)) / hz
		f.paused += pause
		seconds += geom.Clamp(f.paused-longestPause, 0, pause)
	}
	f.tick = max(c.To, 1)
	return seconds
}

// touch allows for what the character may have met since the last pose. It reports whether that bears its weight.
func (f *flight) touch(c *Check, p *move.Params, seconds float64) bool {
	const probes = 3
	from, to := c.Current.Pos, c.Candidate.Pos
	lowest, slope := min(from.Y, to.Y)-reach(p, seconds), 0.0
	for i := range probes {
		feet := to.Lerp(from, float64(i)/probes)
		under := support{ground: true, height: to.Y}
		if c.Candidate.Platform == 0 {
			under = c.supports.supportUnder(p, c.To, feet, lowest)
		}
		if under.ground {
			f.land(c, p, feet, under)
			f.aloft = i > 0 || to.Y-under.height > reach(p, seconds)
			return true
		}
		slope = max(slope, under.normal.Y)
	}
	if f.leaving && to.Y > from.Y {
		f.jumpUp(c, p, stairsAt(c, p, f.ground))
	}
	f.aloft, f.leaving, f.speed = true, false, float64(f.speed*(1-float64(slope*slope)))
	return slope >= steepSlope
}

func (f *flight) land(c *Check, p *move.Params, feet geom.Vec3, under support) {
	f.ground, f.leaving, f.paused, f.resumed = feet.Ground().AtHeight(under.height), true, 0, false
	f.began = c.To
	f.jumpUp(c, p, under.grade)
}

// jumpUp allows for a jump from the last ground, which is higher on the way up a grade.
func (f *flight) jumpUp(c *Check, p *move.Params, grade float64) {
	f.takeOff(p, f.ground.Y, p.JumpSpeed+float64(c.Speed*geom.Clamp(grade, 0, steepestGrade(p))))
}

// stairsAt measures the grade of ground that has no one face. It must hold for two strides, or a kerb would be a slope.
func stairsAt(c *Check, p *move.Params, at geom.Vec3) (grade float64) {
	length := float64(1.5 * p.Radius)
	stride := c.Candidate.Pos.Sub(c.Current.Pos).Ground().AtHeight(0).Unit().Scale(length)
	most := float64(length*steepestGrade(p)) + p.StepHeight
	rise := func(from, by geom.Vec3) float64 {
		under := c.supports.supportUnder(p, c.To, from.Add(by).Add(geom.Vec3{Y: most}), from.Y-most)
		if !under.ground {
			return 0
		}
		return under.height - from.Y
	}
	back := stride.Scale(-1)
	behind := -rise(at, back)
	if behind <= 0 {
		return 0
	}
	return min(behind, max(rise(at, stride), -rise(at.Add(back).Sub(geom.Vec3{Y: behind}), back))) / length
}
