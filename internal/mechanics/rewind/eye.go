package rewind

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// These say how far a named eye is believed to be from the room's own answer.
const (
	// walkingSlack, in metres, is for rounding. carriedSlack is for the smoothing of a parent that was extrapolated wrongly.
	walkingSlack, carriedSlack = 0.01, 0.5
	// If what carries the sender is predicted, that grows by as far as it has lately gone in guessedSeconds, up to mostSlack.
	guessedSeconds, mostSlack = 0.06, 3
)

// judgeEyes settles the eye of each call of a step before any runs, as a handler may keep it.
func (r *roomSide) judgeEyes(c *authority.Character) {
	if c.Player == nil {
		return
	}
	for _, call := range c.Player.StepCalls() {
		if named := call.Claim.Eye; call.Claim.NamesEye {
			call.Claim.Eye = r.newShot(c.Player, call).judgeEye()
			if call.Claim.Eye != named {
				c.Player.Overrule(call)
			}
		}
	}
}

// rewindSender puts the sender and its eye where it had drawn them.
func (s *shot) rewindSender() {
	p, claim := s.sender, &s.call.Claim
	body := p.Body()
	if claim.HasEye(&body) {
		s.sight.Eye = claim.Eye
		if !s.call.Command.Predicted {
			s.judgeEye()
		}
		s.own, _ = s.expectSender()
		s.own.pos = s.own.pos.Add(s.sight.Eye.Sub(s.eyeOf(&s.own, s.own.pos)))
		return
	}
	s.own.placing = placingOf(&body)
	if s.call.Command.Predicted && !body.Attached {
		// It was drawn between the two steps before the call's.
		before, fraction := &s.past.Of(p.Character).before, float64(float64(claim.Own)/world.ClaimParts)
		then, _ := s.trails.of(p.Entity).at(timeline.MomentOf(p.Tick-2, fraction))
		s.own.placing = placing{pos: before[0].Feet.Lerp(before[1].Feet, fraction), yaw: then.yaw, crouched: before[1].Crouched, size: before[1].Size}
	}
	s.sight.Eye = s.eyeOf(&s.own, s.own.pos)
}

func (s *shot) eyeOf(f *figure, feet geom.Vec3) geom.Vec3 {
	return s.sight.EyeOf(world.Target{Feet: feet, Crouched: f.crouched, Size: f.size})
}

// expectSender returns the room's own answer to where a sender that names its eye had drawn itself, and how far off that may be.
func (s *shot) expectSender() (own figure, slack float64) {
	p := s.sender
	body := p.Body()
	own = figure{placing: placingOf(&body), sure: body.Pos}
	if m, attached := s.attachments.MountOf(p.Traits, p.Row); attached {
		parent, drawn := s.place(m.Parent, 1)
		if !drawn {
			return own, 0
		}
		own.mount(m, &parent)
		return own, s.slackOn(own.guessed)
	}

	// Nobody shoots from before a cut, and one on foot can have drawn itself only so long ago.
	at, t := s.sight.Platforms, s.trails.characters.Of(p.Character)
	slack, earliest := walkingSlack, max(t.cutAt, p.Tick-2-s.w.Ticks(world.MaxInputDelay))
	if s.isCarried() {
		slack, earliest = s.slackOn(t), t.cutAt
	}
	if at.Tick < earliest {
		at = timeline.Moment{Tick: earliest}
	}
	if then, ok := t.at(at); ok && !then.estimated {
		own.placing, own.sure = then.placing, then.pos
	}
	return own, slack
}

func (s *shot) isCarried() bool {
	if s.trails.contact == nil {
		return false
	}
	m := s.trails.contact.Scene.Find(s.sender.ID)
	return m != nil && m.Character.Carried
}

func (s *shot) slackOn(guessed *trail) float64 {
	speed := float64(guessed.longestStride() * float64(s.w.Stage.Hz))
	return min(carriedSlack+float64(speed*guessedSeconds), mostSlack)
}

// judgeEye sets the sight's eye to as much of the claim's as the room believes, and
// returns that. It must be near the room's own answer, and on that side of any wall.
func (s *shot) judgeEye() geom.Vec3 {
	own, slack := s.expectSender()
	eye, expected, sure := s.call.Claim.Eye, s.eyeOf(&own, own.pos), s.eyeOf(&own, own.sure)
	if off := eye.Sub(expected).Len(); off > slack {
		eye = expected.Lerp(eye, slack/off)
	}
	if s.isWalled(sure, eye) {
		eye = sure
	}
	s.sight.Eye = eye
	if s.sight.Memory != nil {
		s.sight.Memory.Eye(s.sight)
	}
	return s.sight.Eye
}

// isWalled reports whether the level, a platform or a body that stops the sender's shots lies between two points.
func (s *shot) isWalled(from, to geom.Vec3) bool {
	if _, blocked := s.sight.Solids.At(s.sight.Platforms).Ray(from, to); blocked || !s.sight.HasBodies {
		return blocked
	}
	for _, m := range s.trails.contact.Scene.Near(nil, geom.BoxAt(from).Union(geom.BoxAt(to))) {
		if m.Body != nil && m.Body.StopsShots(s.sender.ID) {
			if _, blocked := m.Body.Ray(from, to); blocked {
				return true
			}
		}
	}
	return false
}
