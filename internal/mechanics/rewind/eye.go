package rewind

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

// attachedSlack is how far, in metres, an attached player's eye is believed to be from where its rewound parent puts it.
// That allows for the smoothing of a parent that was extrapolated wrongly.
const attachedSlack = 0.5

// judgeEyes settles the eye of each call of a step before any runs, as a handler may keep it.
func (r *roomSide) judgeEyes(c *authority.Character) {
	if c.Player == nil {
		return
	}
	for _, call := range c.Player.StepCalls() {
		if call.Claim.NamesEye {
			call.Claim.Eye = r.newShot(c.Player, call).judgeEye()
		}
	}
}

// rewindSender puts the sender and its eye where it had drawn them.
func (s *shot) rewindSender() {
	p, claim := s.sender, &s.call.Claim
	body := p.Body()
	s.own = figure{pos: body.Pos, yaw: body.Yaw, crouched: body.Crouched}
	if s.call.Command.Predicted && !body.Attached {
		// It was drawn between the two steps before the call's.
		past, fraction := s.past.Of(p.Character), float64(claim.Own)/world.ClaimParts
		s.own = figure{
			pos: past.before[0].Feet.Lerp(past.before[1].Feet, fraction), yaw: geom.LerpAngle(past.yaws[0], past.yaws[1], fraction),
			crouched: past.before[1].Crouched,
		}
	}
	s.sight.Eye = s.eyeAt(s.own.pos)
	if !claim.HasEye(&body) {
		return
	}
	eye := claim.Eye
	if !s.call.Command.Predicted {
		eye = s.judgeEye()
	}
	if carried, ok := s.carried(); ok {
		s.own.yaw = carried.yaw
	}
	s.own.pos, s.sight.Eye = s.own.pos.Add(eye.Sub(s.eyeAt(s.own.pos))), eye
}

func (s *shot) eyeAt(feet geom.Vec3) geom.Vec3 {
	return s.sight.EyeOf(world.Target{Feet: feet, Crouched: s.own.crouched})
}

// carried returns an attached sender on its parent, as that was drawn.
func (s *shot) carried() (own figure, ok bool) {
	m, attached := s.attachments.MountOf(s.sender.Traits, s.sender.Row)
	if !attached {
		return own, false
	}
	parent, ok := s.place(m.Parent, 1)
	own.mount(m, &parent)
	return own, ok
}

// judgeEye returns as much of the claim's eye as the room believes: it must be near the room's own answer, and on that side of any wall.
func (s *shot) judgeEye() geom.Vec3 {
	body := s.sender.Body()
	s.own = figure{pos: body.Pos, yaw: body.Yaw, crouched: body.Crouched, sure: body.Pos}
	own, slack := s.own, 0.0
	if carried, ok := s.carried(); ok {
		own, slack = carried, attachedSlack
	}
	eye, expected, sure := s.call.Claim.Eye, s.eyeAt(own.pos), s.eyeAt(own.sure)
	if off := eye.Sub(expected).Len(); off > slack {
		eye = expected.Lerp(eye, slack/off)
	}
	if _, blocked := s.sight.Solids.At(s.sight.Platforms).Ray(sure, eye); blocked {
		eye = sure
	}
	s.sight.Eye = eye
	if s.sight.Memory != nil {
		s.sight.Memory.Eye(s.sight)
	}
	return s.sight.Eye
}
