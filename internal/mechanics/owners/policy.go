package owners

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Policy judges the poses that an owner sends. Checkpoints know it by its name.
type Policy struct {
	Name   string
	Accept func(*Check) bool
}

// stock is the policy that every game has.
var stock = &Policy{Accept: Stock}

// Check is one pose to judge. What a policy changes in its Allowance is kept
// only if the pose is accepted.
type Check struct {
	Room               *world.Room
	Stage              *world.Stage
	Entity             int64
	Current, Candidate world.Pose
	// Elapsed is the seconds between the two poses' ticks, and RoomElapsed
	// those on the room's clock since a pose was last accepted.
	Elapsed, RoomElapsed float64
	// From and To are the two poses' ticks.
	From, To int64
	// Speed is the most that the character has lately been entitled to over the ground.
	// Lift, unless 0, is the same for a rise that is not a jump's: a launch, a lift or a climb.
	Speed, Lift float64
	Allowance
	// Params are the character's. Former, unless nil, are those that it had a moment ago.
	Params, former *move.Params

	// supports is an interface so that a browser, which links this type, does not link the room with it.
	supports interface {
		supportUnder(p *move.Params, tick int64, feet geom.Vec3, lowest float64) support
	}
	version1 bool
	// stepped is the shadow, if its own step has just brought it to the candidate.
	stepped *world.Body
	// held says that something has lately kept the shadow from falling freely, and heldAt is its highest upward velocity then.
	held               bool
	heldAt, slideSpeed float64
	// mayHover leaves falling out of the stock policy.
	mayHover bool
	// warmingUp says that the owner has only just joined, so that its pauses are free.
	warmingUp bool

	// The policies that were asked leave these: the speeds of those that accepted,
	// and whether the stock one accepted, or refused for want of falling, or for a solid that is one-way or no part of the fixed level.
	pace                     pace
	falls, hovered, metSolid bool
}

// Allowance is what a character may still do. The zero value is a full one.
type Allowance struct {
	// spent is seconds at the permitted speed, over the ground, up and down.
	spent [3]float64
	// plain is the same for the plain policy, and plainStalled its part of Stalled.
	plain, plainStalled float64
	// Stalled is seconds that the room has lost and the owner has not, for each of the three.
	Stalled [3]float64
	// Granted is the metres left of an impulse.
	Granted float64
	// climbed is the height gained since the character last had ground under it, in version 1.
	climbed float64
	flight  flight
	// sinking says that its feet have gone a little way into the top of a one-way solid.
	sinking bool
}

const (
	// spare is how far ahead of the permitted speed a character may get, in seconds.
	spare = 0.5
	// tolerance covers rounding and the steering of the client's clock.
	tolerance = 1.05
)

// Stock checks bounds and walls, and holds each of ground speed, rise
// and fall to what the controller could do. What is in the air must come down.
func Stock(c *Check) bool {
	before := c.Allowance
	if possible(c, c.Params) {
		return true
	} else if c.former == nil {
		return false
	}
	c.Allowance = before
	return possible(c, c.former)
}

// possible is Stock for one set of parameters.
func possible(c *Check, p *move.Params) bool {
	moved := c.Candidate.Pos.Sub(c.Current.Pos)
	version1 := c.version1
	if !inBounds(p, c.Candidate.Pos) || throughWall(c, p) {
		return false
	}
	c.metSolid = !version1 && throughOneWay(c)
	if c.metSolid {
		return false
	}
	run, steepest := c.Speed, steepestGrade(p)

	// A slide gives its distance over the ground, and whatever that climbs.
	slid := min(c.Granted, max(moved.Ground().Len()-float64(run*min(c.Elapsed, 1.0/PoseHz)), 0))
	c.Granted -= slid
	for i, part := range [...]struct{ metres, speed float64 }{
		{moved.Ground().Len() - slid, run},
		{moved.Y - float64(slid*steepest), max(p.JumpSpeed, float64(run*steepest)) + c.Lift},
		{-moved.Y, p.MaxFallSpeed},
	} {
		// Idling earns one pose's worth beyond the spare, and no more.
		spent := max(c.spent[i]-c.Elapsed, -1.0/PoseHz)
		if part.metres > 0 {
			spent += part.metres / float64(part.speed*tolerance)
		}
		excused := geom.Clamp(spent, 0, c.Stalled[i])
		c.Stalled[i], c.spent[i] = c.Stalled[i]-excused, max(spent-excused, 0)
		if c.spent[i] > spare {
			return false
		}
	}
	if version1 {
		return withinAJump(c, p, moved.Y)
	}
	c.hovered = !c.mayHover && !keepsFalling(c, p)
	if c.hovered {
		return false
	}
	slide := 0.0
	if slid > 0 {
		slide = c.slideSpeed
	}
	overall := c.pace.overall
	c.pace, c.falls = permitted(p, run, c.Lift, slide), !c.mayHover
	c.pace.overall = overall
	return true
}

// steepestGrade returns the most that ground or stairs rise in a metre.
func steepestGrade(p *move.Params) float64 {
	sin, cos := geom.SinCos(p.MaxSlope)
	return max(sin/cos, p.StepHeight/p.Radius)
}

// permitted returns the stock policy's speeds, during a slide of some speed or none.
func permitted(p *move.Params, run, lift, slide float64) pace {
	const slowest = 0.1 // so that one who has been frozen is still shown to where it stopped
	return pace{ground: max(run+slide, slowest), rise: max(p.JumpSpeed, float64((run+slide)*steepestGrade(p)), slowest) + lift, fall: p.MaxFallSpeed}
}

// topSpeed returns the fastest that input moves a character over the ground.
func topSpeed(p *move.Params, b *world.Body) float64 {
	upright := move.State{Pace: b.Pace}
	return max(motor.FullSpeed(p, &upright, 0), motor.FullSpeed(p, &upright, move.Run), motor.FullSpeed(p, &upright, move.Crouch))
}

// Plain checks bounds, and one allowance that time refills.
func Plain(c *Check, speed, burst float64) bool {
	// Poses that were held up arrive together, so it goes by their own ticks, unless the room has lost time.
	elapsed := c.Elapsed
	if c.version1 {
		elapsed = c.RoomElapsed
	}
	c.plain = max(c.plain-elapsed, 0) + c.Candidate.Pos.Sub(c.Current.Pos).Len()/speed
	if !c.version1 {
		excused := min(c.plain, c.plainStalled)
		c.plain, c.plainStalled = c.plain-excused, c.plainStalled-excused
	}
	if !inBounds(c.Params, c.Candidate.Pos) || c.plain > burst {
		return false
	}
	if c.pace.overall == 0 || speed < c.pace.overall {
		c.pace.overall = speed
	}
	return true
}

// inBounds reports whether feet are within the movement parameters' bounds.
func inBounds(p *move.Params, pos geom.Vec3) bool {
	within := func(x, lo, hi float64) bool { return lo == 0 && hi == 0 || x >= lo && x <= hi }
	b := p.Bounds
	return within(pos.X, b.Min.X, b.Max.X) && within(pos.Y, b.Min.Y, b.Max.Y) && within(pos.Z, b.Min.Z, b.Max.Z)
}
