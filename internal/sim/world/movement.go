package world

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Mode is a way of moving that a game has declared. Modes count from 1.
type Mode struct {
	Name     string
	Velocity func(*Opaque[Step]) geom.Vec3
	// OnGround says that the velocity replaces only steering.
	OnGround bool
}

// Motion is a curve of root motion. Motions count from 1.
type Motion struct {
	Name  string
	Curve geom.Curve
	Slot  move.Slot
}

func (r *Rules) modeName(mode uint8) string {
	if mode == 0 || int(mode) > len(r.Modes) {
		return ""
	}
	return r.Modes[mode-1].Name
}

// OnGround reports whether a mode is one that replaces only steering.
func (r *Rules) OnGround(mode uint8) bool {
	return mode != 0 && int(mode) <= len(r.Modes) && r.Modes[mode-1].OnGround
}

func (r *Rules) motionName(motion uint8) string {
	if motion == 0 || int(motion) > len(r.Motions) {
		return ""
	}
	return r.Motions[motion-1].Name
}

// Mover is what moves a character in a step.
type Mover uint8

// The movers.
const (
	// Controlled is the controller, in the character's mode.
	Controlled Mover = iota
	// Hovering plays only its layered moves, with no gravity.
	Hovering
	// Unmoved only keeps it on its platform. Its owner, its parent or the game moves it.
	Unmoved
	// Spectating flies a spectator's camera.
	Spectating
)

// MaxSpeedFactor is the most by which speeds can be multiplied.
const MaxSpeedFactor = 16

// updateSpeeds works out the speeds of this step.
func updateSpeeds(o *Opaque[Step]) {
	s := Open(o)
	if s.Rules.Speeds != nil && !s.Bare {
		RunPart(o, Part{Kind: SpeedsProvider})
		s.Body.Walk, s.Body.Run = clampSpeed(s.Answer.Walk), clampSpeed(s.Answer.Run)
	}
	if s.Frozen() {
		s.Factor = 0
	}
	s.Body.Haste = min(float64((1+s.Body.Boost)*s.Factor), MaxSpeedFactor) - 1
}

func clampSpeed(given float64) float64 {
	if math.IsNaN(given) {
		return 0
	}
	return geom.Clamp(given, 0, 1000)
}

// moveBody is the move in the middle of a step.
func moveBody(o *Opaque[Step], mover Mover) {
	s := Open(o)
	updateSpeeds(o)
	if s.Body.Attached || s.Around != nil && s.Around.Seated() {
		mover = Unmoved
	}
	var velocity geom.Vec3
	if mover == Controlled {
		velocity = modeVelocity(o)
	}
	if mover == Controlled && s.Body.Route.Stage != 0 && s.Body.Mode == 0 && s.Pilot != nil {
		if climb, ok := s.Pilot.Climb(s); ok {
			mover, velocity = Hovering, climb
		}
	}
	from := s.Body.Pos
	switch {
	case mover == Unmoved:
		s.Carry(&s.Body.State, s.Tick)
		s.Body.Bump = move.Bump{}
	case mover == Spectating:
		s.spectate()
	case mover == Controlled && s.Rules.OnGround(s.Body.Mode):
		s.Adjusted.SetHorizontal(&s.Body.State, velocity.Ground())
		s.Crush = s.Controller.StepWith(&s.Body.State, s.Input, s.Adjusted)
	case mover == Hovering || s.Body.Mode != 0:
		s.Crush = s.Controller.Glide(&s.Body.State, s.Input, velocity)
	default:
		s.Crush = s.Controller.StepWith(&s.Body.State, s.Input, s.Adjusted)
	}
	if len(s.volumes) > 0 && !s.Bare && s.Crush.Platform == 0 {
		s.noteCrossings(from)
	}
	s.notify(Moved)
}

// modeVelocity asks the character's mode, if it is in one, how to move it.
// If that hands over to another mode, the other moves it in this same step.
func modeVelocity(o *Opaque[Step]) (velocity geom.Vec3) {
	s, asked := Open(o), uint8(0)
	for range 2 {
		if s.Frozen() || s.Body.Mode == 0 || s.Body.Mode == asked {
			break
		}
		asked = s.Body.Mode
		if int(asked) <= len(s.Rules.Modes) {
			RunPart(o, Part{Kind: ModeVelocity, Index: int(asked - 1)})
			velocity = s.Answer.Velocity
		}
	}
	return velocity
}

// spectate flies at a run, or three times that. Jump and crouch go up and down.
func (s *Step) spectate() {
	held := func(b move.Buttons) float64 { return float64(min(s.Input.Buttons&b, 1)) }
	way := s.Input.Move.Limit(1).AtHeight(held(move.Jump) - held(move.Crouch))
	s.Controller.Glide(&s.Body.State, move.Input{Yaw: s.Input.Yaw, Pitch: s.Input.Pitch}, way.Scale(float64(s.Params.RunSpeed*(1+float64(2*held(move.Run))))))
}

// Frozen reports whether the character may not move itself in this step.
func (s *Step) Frozen() bool { return s.Body.Dead || s.Tick < s.Body.FrozenUntil }

// holdStill removes from the input all that a frozen character may not do.
func (s *Step) holdStill() {
	s.Input.Move, s.Input.Buttons = geom.Vec2{}, s.Input.Buttons&^move.Jump
	if b := &s.Body; b.Dead {
		s.Input = move.Input{Yaw: b.Yaw - b.Turn, Pitch: b.Pitch}
	}
}

// Facing returns the yaw in which the character is looking in this step.
func (s *Step) Facing() float64 {
	s.SawBody = s.SawBody || s.Body.Turn != 0
	return geom.WrapAngle(s.Input.Yaw + s.Body.Turn)
}

// Warp puts the character at rest in a new place, with a cut that both ends predict.
func (s *Step) Warp(pos geom.Vec3, yaw float64) {
	if pos.Finite() && geom.Finite(yaw) {
		var raw move.Input
		Inputs.Unpack(s.Controls, &raw)
		s.Body.PutAt(s.Controller.Put(pos, yaw), raw.Yaw)
		s.Input.Yaw = raw.Yaw // a path may have been turning it
		s.Body.Warps++
		s.arrived, s.Teleported = true, true
	}
}
