package owners

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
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
}

// Allowance is what a character may still do. The zero value is a full one.
type Allowance struct {
	// spent is seconds at the permitted speed, over the ground, up and down.
	spent [3]float64
	// plain is the same for the plain policy.
	plain float64
	// Stalled is seconds that the room has lost and the owner has not, for each of the three.
	Stalled [3]float64
	// Granted is the metres left of an impulse.
	Granted float64
	// climbed is the height gained since the character last had ground under it.
	climbed float64
}

const (
	// spare is how far ahead of the permitted speed a character may get, in seconds.
	spare = 0.5
	// tolerance covers rounding and the steering of the client's clock.
	tolerance = 1.05
)

// Stock checks bounds and walls, and holds each of ground speed, rise
// and fall to what the controller could do.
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
	if !inBounds(p, c.Candidate.Pos) || throughWall(c, p) {
		return false
	}
	run := c.Speed
	sin, cos := geom.SinCos(p.MaxSlope)
	steepest := max(sin/cos, p.StepHeight/p.Radius)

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
	return withinAJump(c, p, moved.Y)
}

// withinAJump refuses a climb through the air that is higher than a jump.
func withinAJump(c *Check, p *move.Params, rise float64) bool {
	reach := p.SnapDistance + p.StepHeight
	if p.Gravity == 0 || c.Lift > 0 || c.Candidate.Platform != 0 || groundWithin(c.Stage.Solids.At(timeline.Moment{Tick: c.To}), p, c.Candidate.Pos, reach) {
		c.climbed = 0
		return true
	}
	c.climbed = max(c.climbed+rise, 0)
	// One that is coming down may have got up there by other parameters.
	return rise <= 0 || c.climbed <= float64(p.JumpSpeed*p.JumpSpeed)/float64(2*p.Gravity)+reach
}

// groundWithin reports whether something to stand on, a gentle face or an edge, lies so far below the feet.
func groundWithin(solids *collide.View, p *move.Params, feet geom.Vec3, depth float64) bool {
	const slack = 0.01 // keeps the probe off the walls that the character touches
	probe := level.Capsule{Feet: feet.Add(geom.Vec3{Y: 2 * slack}), Radius: p.Radius - slack}
	hit, found := solids.Sweep(probe, geom.Vec3{Y: -depth})
	_, gentle := geom.SinCos(p.MaxSlope)
	return found && (hit.Normal.Y >= gentle-slack || math.Abs(hit.Normal.Dot(hit.Face)) < 1-slack)
}

// topSpeed returns the fastest that input moves a character over the ground.
func topSpeed(p *move.Params, b *world.Body) float64 {
	upright := move.State{Pace: b.Pace}
	return max(motor.FullSpeed(p, &upright, 0), motor.FullSpeed(p, &upright, move.Run), motor.FullSpeed(p, &upright, move.Crouch))
}

// throughWall follows the core of the crouched capsule, which is well clear of
// any step or corner that a straight line between two poses may cut.
func throughWall(c *Check, p *move.Params) bool {
	s := c.Stage
	up, radius := geom.Vec3{Y: float64(p.CrouchHeight / 2)}, float64(p.Radius/2)
	from, to := c.Current.Pos.Add(up), c.Candidate.Pos.Add(up)
	fixed := s.Solids.At(timeline.Moment{Tick: c.To})
	fixed.Ignore(collide.AllButLevel)
	hit, crossed := fixed.Ray(from, to)
	if crossed && fixed.Surface(hit.Solid).OneWay && c.Current.Pos.Y < hit.Point.Y-collide.TopDepth {
		_, crossed = s.Level.Ray(from, to) // its feet were never on top
	}
	_, sunk := fixed.Overlap(level.Capsule{Feet: c.Candidate.Pos.Add(geom.Vec3{Y: up.Y - radius}), Radius: radius})
	return crossed || sunk || s.Solids.Crosses(from, c.From, to, c.To)
}

// Plain checks bounds, and one allowance that the room's clock refills.
func Plain(c *Check, speed, burst float64) bool {
	c.plain = max(c.plain-c.RoomElapsed, 0) + c.Candidate.Pos.Sub(c.Current.Pos).Len()/speed
	return inBounds(c.Params, c.Candidate.Pos) && c.plain <= burst
}

// inBounds reports whether feet are within the movement parameters' bounds.
func inBounds(p *move.Params, pos geom.Vec3) bool {
	within := func(x, lo, hi float64) bool { return lo == 0 && hi == 0 || x >= lo && x <= hi }
	b := p.Bounds
	return within(pos.X, b.Min.X, b.Max.X) && within(pos.Y, b.Min.Y, b.Max.Y) && within(pos.Z, b.Min.Z, b.Max.Z)
}
