package rewind

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/attachment"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// A claim may stretch a character's path this far past its second sample, and
// its two samples may be this far apart. More would let a client invent positions.
const (
	longestGuess = 150 * time.Millisecond
	longestSpan  = 500 * time.Millisecond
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
	pos      geom.Vec3
	yaw      float64
	crouched bool
	// sure is a place close by at which it really was, whatever the claim says.
	sure geom.Vec3
	// sample has its traits as they were shown.
	sample *snapshot.Sample
}

func (f *figure) target(id int64) world.Target {
	return world.Target{Entity: id, Feet: f.pos, Crouched: f.crouched}
}

// mount puts the figure on a parent.
func (f *figure) mount(m attachment.Mount, parent *figure) {
	f.pos, f.yaw = m.On(parent.pos, parent.yaw)
	f.sure, _ = m.On(parent.sure, parent.yaw)
}

// newShot starts a sight with the platforms where the sender had drawn them.
func (r *roomSide) newShot(p *authority.Player, call *world.Call) *shot {
	w := r.w
	tick := min(call.Tick, w.Tick+w.Config.Horizon)
	behind := min(max(float64(call.Claim.Platforms)/world.ClaimParts, 0), float64(tick-w.Tick+r.most))
	sight := &world.Sight{Stage: &w.Stage, Platforms: timeline.MomentOf(tick, -behind)}
	w.Network.Rewound(sight)
	return &shot{roomSide: r, sender: p, call: call, view: w.Network.View(p), sight: sight}
}

// rewound returns all that the sender had drawn.
func (s *shot) rewound() *world.Sight {
	s.rewindSender()
	for id := range s.view.Recent { // it can have drawn no others
		if other := s.w.InWorld(id); id != s.sender.ID && canBeHit(other) {
			if f, ok := s.place(id, 0); ok {
				s.sight.Targets = append(s.sight.Targets, f.target(id))
			}
		}
	}
	return s.sight
}

// place returns an entity where the sender had drawn it: on its parent, if it had one. Depth counts the children below it.
func (s *shot) place(id int64, depth int) (figure, bool) {
	if id == s.sender.ID {
		return s.own, true
	}
	other := s.w.InWorld(id)
	if other == nil {
		return figure{}, false
	}
	f, ok := s.asClaimed(other)
	if !ok {
		f, ok = s.atDrawnTick(other)
	}
	if !ok || depth == attachment.MaxChain {
		return f, ok
	}
	if m, attached := s.attachments.MountOf(f.sample.Traits, f.sample.Row); attached {
		if parent, drawn := s.place(m.Parent, depth+1); drawn {
			f.mount(m, &parent)
		}
	}
	return f, true
}

// counts allows only samples that the sender was sent, and none from before a respawn, or a late shot would hurt the new life.
func (s *shot) counts(other *authority.Character, sample *snapshot.Sample) bool {
	if sample == nil || sample.Traits&world.PoseTrait == 0 || !s.view.Sent(other.ID, sample.Snapshot) {
		return false
	}
	body, _ := other.Driver.Latest()
	return body.Cuts()-sample.Pose.Cut <= body.Cuts()-s.past.Of(other).spawnedAt
}

// when returns the room's tick for a sample, counted from now.
func (s *shot) when(sample *snapshot.Sample) float64 {
	return float64(sample.Tick + sample.Lag - s.w.Tick)
}

// atDrawnTick goes by the tick at which the sender drew others in general.
func (s *shot) atDrawnTick(other *authority.Character) (figure, bool) {
	history := other.Source.History()
	at := max(float64(s.call.Tick-s.w.Tick)-float64(float64(s.call.Claim.Behind)/world.ClaimParts), float64(-s.most))
	var to *snapshot.Sample
	for from := history.Newest(); from != nil; from = history.Before(from) {
		switch {
		case !s.counts(other, from):
		case s.when(from) > at:
			to = from
		case to == nil && !s.view.Knows(other.ID, 0):
			return figure{}, false // by then it had left the picture
		case to == nil:
			return s.between(from, from, 0)
		default:
			f, _ := s.between(from, to, (at-s.when(from))/(s.when(to)-s.when(from)))
			return f, true
		}
	}
	return figure{}, false
}

// asClaimed returns a character where the call's claim puts it exactly, if it does and can be believed.
func (s *shot) asClaimed(other *authority.Character) (figure, bool) {
	seen, history := s.call.Claim.Find(other.ID), other.Source.History()
	if seen == nil {
		return figure{}, false
	}
	from, to := history.At(seen.From), history.At(seen.To)
	if !s.counts(other, from) || !s.counts(other, to) {
		return figure{}, false
	}
	fraction, span := float64(seen.Fraction)/world.ClaimParts, s.when(to)-s.when(from)
	at := s.when(from) + float64(fraction*span)
	f, smooth := s.between(from, to, fraction)
	return f, smooth && at >= float64(-s.most) && at <= s.when(to)+float64(s.w.Ticks(longestGuess)) && span <= float64(s.w.Ticks(longestSpan))
}

// between returns a character part of the way from one sample to another.
// Nothing lies between the two sides of a cut, so there it stays at the first.
func (s *shot) between(from, to *snapshot.Sample, fraction float64) (f figure, smooth bool) {
	a, b := s.sight.PoseOf(&from.Pose, from.Tick, s.sight.Platforms), s.sight.PoseOf(&to.Pose, to.Tick, s.sight.Platforms)
	f = figure{pos: a.Pos, yaw: a.Yaw, crouched: a.Crouched, sure: a.Pos, sample: from}
	if a.Cut != b.Cut {
		return f, false
	}
	f.pos, f.yaw = a.Pos.Lerp(b.Pos, fraction), geom.LerpAngle(a.Yaw, b.Yaw, min(fraction, 1))
	if fraction >= 0.5 {
		f.sure = b.Pos
	}
	if fraction >= 1 {
		f.crouched, f.sample = b.Crouched, to
	}
	return f, true
}
