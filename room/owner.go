package room

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/move"
)

// oldestPose is how old a pose may be: a whole trail, and the trip here.
const oldestPose = 3 * time.Second

// owner is the state of a character that its owner moves.
type owner struct {
	policy world.Policy
	// posed is false from a handover until the first pose. Inputs move the
	// character meanwhile, so that it never stops for the round trip.
	posed bool
	body  world.Body
	// tick is how far the body is known: that of the last pose, or later if it
	// has stood still since. shown is the tick that observers were last sent.
	tick, shown int64

	// waiting holds poses until the character's steps reach their ticks.
	waiting    []wire.Pose
	lastNumber int64
	// complete is the tick up to which the owner has sent every pose.
	complete int64

	check        world.Check
	acceptedTick int64
	acceptedAt   time.Duration
	grants
}

func (s *seat) posed() bool { return s.owner != nil && s.owner.posed }

// restart takes a cut: poses from before it are void.
func (o *owner) restart(body world.Body, tick int64) {
	o.body, o.posed, o.waiting = body, body.Why != world.HandedOver, o.waiting[:0]
	o.tick, o.acceptedTick = max(o.tick, tick), tick
	if body.Why != world.Refused {
		o.allowance = world.Allowance{}
	}
}

func (h host) SetPolicy(id int64, policy world.Policy) {
	s := h.seatOf(id)
	switch {
	case s == nil, s.owner == nil && policy == nil:
		return
	case s.owner != nil && policy != nil:
		s.owner.policy = policy
		return
	}
	state := s.stateToHandOver()
	if s.owner = nil; policy != nil {
		s.owner = &owner{policy: policy, acceptedAt: h.now, lastNumber: -1}
	}
	if s.placed {
		s.cut(state, world.HandedOver)
	}
}

// stateToHandOver returns the character as of its last step, whoever has been moving it.
func (s *seat) stateToHandOver() move.State {
	state, stage := s.body().State, &s.room.stage
	if !s.posed() {
		return state
	}
	// The velocity comes from two poses, and the allowance lets those be far apart.
	rise := geom.Clamp(state.Vel.Y, -stage.Params.MaxFallSpeed, stage.Params.JumpSpeed)
	state.Vel = state.Vel.Ground().Limit(stage.TopSpeed(state.Haste)).AtHeight(rise)
	// The last pose is a tick or two behind the steps.
	var input move.Input
	world.Inputs.Unpack(s.input, &input)
	for range min(s.tick-s.owner.tick, int64(stage.Hz/world.PoseHz)) {
		s.room.controller().Step(&state, input)
	}
	return state
}

// hurryPoses makes the waiting poses due, when the owner has set its clock back
// to that of a room that stalled.
func (s *seat) hurryPoses() {
	if o := s.owner; o != nil && s.room.tick < o.stalledUntil {
		for i := range o.waiting {
			o.waiting[i].Tick = min(o.waiting[i].Tick, s.tick)
		}
	}
}

// queuePoses takes the trail of a packet whose inputs reach a tick.
func (s *seat) queuePoses(x *wire.Extras, lastInput int64) {
	o := s.owner
	if o == nil {
		return
	}
	o.complete = lastInput
	for _, p := range x.Poses {
		if x.Partial {
			o.complete = p.Tick
		}
		if p.Number <= o.lastNumber || x.Cut != o.body.Cut {
			continue
		}
		if len(o.waiting) == wire.MaxPoses {
			s.stats.StalePoses++
			o.waiting = slices.Delete(o.waiting, 0, 1)
		}
		p.Fields = slices.Clone(p.Fields)
		o.waiting, o.lastNumber = append(o.waiting, p), p.Number
	}
}

// takePoses judges the poses whose ticks have come, so none outruns the room's clock.
func (s *seat) takePoses() {
	r := s.room
	// A policy's verdict may lead to a hook that takes the character back.
	for s.owner != nil && len(s.owner.waiting) > 0 && s.owner.waiting[0].Tick <= s.tick {
		o, p := s.owner, s.owner.waiting[0]
		if calls := s.calls.predicted; len(calls) > 0 && calls[0].Tick <= p.Tick {
			return // a late call runs first, as it may grant this very move
		}
		o.waiting = slices.Delete(o.waiting, 0, 1)
		if !o.posed {
			o.body, o.posed, o.tick, o.acceptedTick = world.BodyOf(s.row), true, p.Tick-1, p.Tick-1
			s.grantSlide(o.body.SlideLeft, o.body.Slide.Len())
			o.body.Slide, o.body.SlideLeft = geom.Vec2{}, 0
		}
		switch {
		case p.Tick > max(o.tick, r.tick-r.ticks(oldestPose)) || r.tick < o.stalledUntil:
			s.judge(p)
		case len(o.waiting) > 0:
			s.stats.StalePoses++
		default:
			// An owner that has stopped will not say so again, so its last word waits for the next tick.
			p.Tick = max(o.tick, s.tick) + 1
			o.waiting = append(o.waiting, p)
		}
	}
	if !s.posed() {
		return
	}
	// A beat that has passed with no pose means that the character stood still.
	o, hz := s.owner, r.stage.Hz
	known := min(s.tick, o.complete)
	if beat := clock.FirstTick(clock.Beat(known, world.PoseHz, hz), world.PoseHz, hz); beat > o.tick {
		o.tick, o.body.Vel = beat, geom.Vec3{}
		s.moved()
	}
}

func (s *seat) judge(p wire.Pose) {
	r, o := s.room, s.owner
	o.expire(p.Tick, r.tick)
	o.check = world.Check{
		Room: &r.world, Entity: s.id, Current: o.body.Pose(), Candidate: r.rules.UnpackPose(p.Fields, r.candidate),
		Elapsed: float64(max(p.Tick-o.acceptedTick, 0)) / float64(r.stage.Hz), RoomElapsed: (r.now - o.acceptedAt).Seconds(),
		Haste: o.mostHaste(o.body.Haste), Allowance: o.allowance,
	}
	c := &o.check
	c.Candidate.Cut = o.body.Cut
	if !o.policy(c) || !s.permits(r.layout.WithPose, r.candidate) {
		s.stats.RefusedPoses++
		at := o.body.State
		at.Vel, at.Slide, at.SlideLeft = geom.Vec3{}, geom.Vec2{}, 0
		s.cut(at, world.Refused)
		return
	}

	s.stats.Poses++
	r.layout.Copy(r.layout.WithPose, s.row, r.candidate)
	if p.Tick > o.tick {
		o.body.Vel = c.Candidate.Pos.Sub(o.body.Pos).Scale(float64(r.stage.Hz) / float64(p.Tick-o.tick))
	}
	if o.body.SetPose(c.Candidate); o.body.Grounded {
		o.body.Vel.Y = 0
	}
	o.tick = max(o.tick, p.Tick)
	o.allowance, o.acceptedTick, o.acceptedAt = c.Allowance, o.tick, r.now
	s.moved()
	if r.controller().Fallen(o.body.State) {
		s.spawn()
	}
}

// shownTick returns the tick to give the character's pose in a snapshot. A
// silent owner's goes on, so that others see it stop where it stopped.
func (s *seat) shownTick() int64 {
	if !s.posed() {
		return s.tick
	}
	o, r := s.owner, s.room
	o.shown = max(o.shown, o.tick, r.tick-r.settings.bank-int64(r.stage.Hz/world.PoseHz))
	return o.shown
}
