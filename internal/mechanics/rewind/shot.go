package rewind

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// shot is one call that has a claim, and what its sender has been sent.
type shot struct {
	*roomSide
	sender *authority.Player
	call   *world.Call
	view   *snapshot.View
	sight  *world.Sight
	// own is the sender as it had drawn itself.
	own figure
}

// figure is an entity as the sender had drawn it.
type figure struct {
	placing
	// sure is a place close by at which it really was, whatever the claim says.
	sure geom.Vec3
	// guessed is the true trail of what the sender has had to predict in order to draw it, if anything.
	guessed *trail
	// sample has its traits as they were shown. It is nil for one that was predicted.
	sample *snapshot.Sample
	// at is the moment shown, on its own timeline.
	at timeline.Moment
	// span, if set, is the two samples that it was drawn between, and fraction how far.
	span     [2]*snapshot.Sample
	fraction float64
}

// target returns a character as a figure has it, in the clip that the sender had drawn.
func (s *shot) target(e *authority.Entity, f *figure) world.Target {
	t := world.Target{Entity: e.ID, Feet: f.pos, Crouched: f.crouched, Size: f.size, Yaw: f.yaw}
	if s.w.Rules.Rigs == nil {
		return t
	}
	row, shown := e.Row, f.sample
	if shown == nil {
		interpolated, ok := s.asClaimed(e)
		if !ok {
			interpolated, _ = s.atDrawnTick(e)
		}
		shown = interpolated.sample
	}
	if shown != nil {
		row = shown.Row
	}
	t.Playback = s.sight.Playback(row, f.at)
	return t
}

// mount puts the figure on a parent.
func (f *figure) mount(m attachment.Mount, parent *figure) {
	f.pos, f.yaw = m.On(parent.pos, parent.yaw)
	f.sure, _ = m.On(parent.sure, parent.yaw)
	f.guessed = parent.guessed
}

// newShot starts a sight with the platforms where the sender had drawn them.
func (r *roomSide) newShot(p *authority.Player, call *world.Call) *shot {
	w := r.w
	tick := min(call.Tick, w.Tick+w.Config.Horizon)
	behind := min(max(float64(call.Claim.Platforms)/world.ClaimParts, 0), float64(tick-w.Tick+r.most))
	sight := &world.Sight{Stage: &w.Stage, Platforms: timeline.MomentOf(tick, -behind), HasBodies: r.trails.bodies != nil}
	w.Rewind(authority.Rewind{Player: p, Call: call, Sight: sight, Earliest: w.Tick - r.most})
	w.Network.Rewound(sight)
	return &shot{roomSide: r, sender: p, call: call, view: w.Network.View(p), sight: sight}
}

// rewound returns all that the sender had drawn.
func (s *shot) rewound() *world.Sight {
	s.sight.At, s.sight.Poses = timeline.MomentOf(s.w.Tick, min(s.drawnAt(), 0)), s
	s.rewindSender()
	for id := range s.view.Recent { // it can have drawn no others
		if other := s.w.InWorld(id); id != s.sender.ID && canBeHit(other) {
			if f, ok := s.place(id, 0); ok {
				s.sight.Targets = append(s.sight.Targets, s.target(other.Entity, &f))
			}
		}
	}
	if s.sight.HasBodies {
		s.rewindBodies()
	}
	return s.sight
}

func (s *shot) rewindBodies() {
	for id := range s.view.Recent {
		if m := s.trails.contact.Scene.Find(id); m != nil && m.Body != nil {
			if f, ok := s.locate(s.w.Entities.Find(id)); ok {
				s.sight.AddBody(s.sender.ID, world.BodyTarget{Entity: id, Pos: f.pos, Rot: f.rot, Shootable: m.Body})
			}
		}
	}
}

// place returns a character where the sender had drawn it: on its parent, if it had one. Depth counts the children below it.
func (s *shot) place(id int64, depth int) (figure, bool) {
	if id == s.sender.ID {
		return s.own, true
	}
	other := s.w.InWorld(id)
	if other == nil {
		return figure{}, false
	}
	f, ok := s.locate(other.Entity)
	if !ok || f.sample == nil || depth == attachment.MaxChain {
		return f, ok
	}
	if m, attached := s.attachments.MountOf(f.sample.Traits, f.sample.Row); attached {
		if parent, drawn := s.place(m.Parent, depth+1); drawn {
			f.mount(m, &parent)
		}
	}
	return f, true
}

// locate returns an entity as the claim has it, if that can be believed, and otherwise as the sender is likely to have drawn it.
func (s *shot) locate(e *authority.Entity) (figure, bool) {
	claimed, believed := s.asClaimed(e)
	if !believed || s.call.Claim.FindTimed(e.ID) != nil {
		if f, ok := s.asPredicted(e); ok {
			return f, true
		}
	}
	if believed {
		return claimed, true
	}
	return s.atDrawnTick(e)
}

// asPredicted returns an entity that the sender predicts. No snapshot holds what that drew, so it
// goes by where the entity truly was: at the sender's own moment, unless the claim names an earlier one.
func (s *shot) asPredicted(e *authority.Entity) (figure, bool) {
	if s.trails.contact == nil {
		return figure{}, false
	}
	at, timed := s.sight.Platforms, s.call.Claim.FindTimed(e.ID)
	predicted, fading := s.trails.contact.Predicted(s.sender, e.ID)
	switch {
	case timed != nil && (predicted || e.Body != nil && s.view.Knows(e.ID, 0)): // any body may have been extrapolated
		behind := min(float64(timed.Behind)/world.ClaimParts, at.Since(s.w.Tick-s.most))
		at = timeline.MomentOf(at.Tick, at.Fraction-behind)
	case !predicted || fading:
		return figure{}, false
	}
	t := s.trails.of(e)
	spot, ok := t.at(at)
	return figure{placing: spot.placing, sure: spot.pos, guessed: t, at: at}, ok && !spot.estimated && s.sameLife(e, spot.cuts)
}

// sameLife reports whether an entity has not respawned since it had a count of cuts. A late shot must not hurt the new life.
func (s *shot) sameLife(e *authority.Entity, cuts uint8) bool {
	if e.Character == nil {
		return true
	}
	body, _ := e.Character.Driver.Latest()
	return body.Cuts()-cuts <= body.Cuts()-s.past.Of(e.Character).spawnedAt
}
