package owners

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// clientSide moves the player's character while the room lets it, and samples its poses. It is a [predict.Mover].
type clientSide struct {
	seat      *predict.Seat
	character *predict.Character
	trail     clientTrail

	// older and newer are the last two poses from SetPose. Applied says that the newer has reached the body.
	older, newer clientPose
	applied      bool
	// running says that the game has set a pose since the last sample.
	running bool
	// Before unwantedUntil, the prediction may hold a pose that was set without the room's leave.
	unwantedUntil int64
}

// clientPose is a pose that the game has set.
type clientPose struct {
	at   time.Duration
	pose world.Pose
	ok   bool
	// ride is where it stands on a platform, as that was drawn when the pose was set.
	ride move.Ride
}

// StartClient starts the client's half of owners.
func (d *Declared) StartClient(s *predict.Seat) {
	c := &clientSide{seat: s, character: s.Character, trail: newClientTrail(d, s.Base)}
	s.Mover = c
	s.Sections = append(s.Sections, &c.trail)
	s.OnAck = append(s.OnAck, c.trail.acknowledge)
	s.AfterStep = append(s.AfterStep, c.afterStep)
	// The room must know where a shot was fired from, and it knows only whole ticks.
	s.OnAim = append(s.OnAim, func(*predict.Call, predict.Aim) { c.sample(c.character.Newest()) })
	s.OnEye = append(s.OnEye, func(at world.Target) world.Target {
		if body := c.character.Body(); body.Owned && !body.Attached {
			at.Feet, at.Crouched = body.Pos, body.Crouched
		}
		return at
	})
}

// SetPose ignores a pose from before the last cut.
func (c *clientSide) SetPose(at time.Duration, pose world.Pose) {
	if body := c.character.Body(); pose.Cut == body.Cuts() {
		c.older, c.newer, c.applied = c.newer, clientPose{at, pose, true, c.rideOf(pose)}, false
		c.running = true
	}
}

// rideOf finds the platform under a pose. The game has only seen the platforms as
// drawn, which is a tick or two before the step that will take the pose.
func (c *clientSide) rideOf(pose world.Pose) move.Ride {
	var body world.Body
	if drawn := c.seat.Picture.Platforms(); c.seat.OwnPhysics && len(drawn) > 0 {
		own := c.character.Body()
		controller := c.character.Step().For(&own, 0)
		controller.PinPlatforms(0, func(platform int) geom.Frame { return drawn[platform-1] })
		body.SetPose(pose)
		controller.Locate(&body.State)
	}
	return body.Ride
}

// onPlatform returns a pose that the game has set, moved with its platform to the newest tick.
func (c *clientSide) onPlatform(set *clientPose) world.Pose {
	pose, rider := set.pose, move.State{Pos: set.pose.Pos, Ride: set.ride}
	c.seat.Stage.Carry(&rider, c.character.Newest())
	pose.Pos = rider.Pos
	return pose
}

func (c *clientSide) Controlled(body *world.Body, live bool) bool {
	return !body.Owned || live && !c.seat.OwnPhysics
}

// Move puts the body where the game had it at the time of a tick.
func (c *clientSide) Move(body *world.Body, at time.Duration) {
	older, newer, ownPhysics := &c.older, &c.newer, body.Owned && c.seat.OwnPhysics
	if ownPhysics {
		body.Halt()
	}
	if !newer.ok || c.applied || newer.pose.Cut != body.Cuts() {
		return
	}
	pose := c.onPlatform(newer)
	c.applied = at >= newer.at
	if !c.applied {
		if !ownPhysics || !older.ok || older.pose.Cut != body.Cuts() || at < older.at {
			return
		}
		// Frames and ticks do not line up, and without a blend others would see that as a stutter.
		to, t := pose, float64(at-older.at)/float64(newer.at-older.at)
		pose = c.onPlatform(older)
		pose.Pos, pose.Yaw, pose.Pitch = pose.Pos.Lerp(to.Pos, t), geom.LerpAngle(pose.Yaw, to.Yaw, t), geom.LerpAngle(pose.Pitch, to.Pitch, t)
	}
	if ownPhysics {
		body.Vel = pose.Pos.Sub(body.Pos).Scale(c.seat.Hz)
	}
	body.SetPose(pose)
	c.character.Step().Controller.Locate(&body.State)
	if !body.Owned {
		c.unwantedUntil = c.character.Newest() + int64(c.seat.Hz)
	}
}

func (c *clientSide) afterStep(step *world.Step, before *world.Body) {
	if step.Body.Warps != before.Warps {
		c.sample(step.Tick - 1) // the room must see where it jumped from
	}
	if clock.Beat(step.Tick, PoseHz, step.Hz) != clock.Beat(step.Tick-1, PoseHz, step.Hz) {
		c.sample(step.Tick)
	}
}

func (c *clientSide) sample(tick int64) {
	if body := world.BodyOf(c.character.State(tick)); body.Owned {
		c.trail.add(tick, c.seat.Stage.Pose(&body, world.Player), body.Local, c.seat.Writes.Row, c.running && c.inTheAir(&body, tick))
		c.running = false
	}
}

// inTheAir reports whether nothing holds a body up. The room takes silence there to mean that the game has paused.
func (c *clientSide) inTheAir(body *world.Body, tick int64) bool {
	stage := c.seat.Stage
	p := stage.ParamsOf(body)
	_, found := sweepDown(stage.Solids.At(timeline.Moment{Tick: tick}), p, body.Pos, reach(p, 0))
	return !found && body.Mode == 0 && !body.Attached && p.Gravity > 0
}

func (c *clientSide) Carried() world.Traits {
	if traits := c.seat.Stage.Rules.Layout.WithPose; traits != 0 && c.character.Body().Owned {
		return traits
	}
	return 0
}

func (c *clientSide) Start()                   { c.trail.restart(c.character.Body().Cut) }
func (c *clientSide) SetBack(tick int64)       { c.trail.setBack(tick) }
func (c *clientSide) Unwanted(tick int64) bool { return tick < c.unwantedUntil }

// KeepsBody is true for an owner, to whom the room's body is news only if it has been cut.
func (c *clientSide) KeepsBody(rooms world.Body) bool {
	cut := rooms.Cut != c.character.Body().Cut
	if cut {
		c.trail.restart(rooms.Cut)
	}
	// Up to a handover the room has stepped with the player's inputs, so a replay meets it exactly.
	return rooms.Owned && (!cut || rooms.Why != world.HandedOver)
}

// TakeCut puts the body where the room has, at every saved tick.
func (c *clientSide) TakeCut(rooms world.Body) {
	c.seat.Writes.Revert(c.seat.Stage.Rules.Layout.WithPose)
	for tick := c.character.Oldest(); tick <= c.character.Newest(); tick++ {
		c.seat.Stage.Carry(&rooms.State, tick)
		world.SetBody(c.character.State(tick), &rooms)
	}
}

// Reschedule moves an owner's late order to the next tick, as no correction would bring it to its body.
func (c *clientSide) Reschedule(o *world.Order) {
	if (o.Kind != world.Grant || o.SetsParams()) && c.character.Body().Owned {
		o.Tick = max(o.Tick, c.character.Newest()+1)
	}
}
