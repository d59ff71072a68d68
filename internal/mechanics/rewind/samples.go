package rewind

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/interpolate"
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

// counts allows only samples that the sender was sent, and none from before a respawn.
func (s *shot) counts(other *authority.Entity, sample *snapshot.Sample) bool {
	return sample != nil && sample.Traits&world.PoseTrait != 0 && s.view.Sent(other.ID, sample.Snapshot) && s.sameLife(other, sample.Pose.Cut)
}

// when returns the room's tick for a sample, counted from now.
func (s *shot) when(sample *snapshot.Sample) float64 {
	return float64(sample.Tick + sample.Lag - s.w.Tick)
}

// drawnAt returns the tick at which the sender drew others in general, counted from now.
func (s *shot) drawnAt() float64 {
	return max(float64(s.call.Tick-s.w.Tick)-float64(float64(s.call.Claim.Behind)/world.ClaimParts), float64(-s.most))
}

// atDrawnTick goes by that tick.
func (s *shot) atDrawnTick(other *authority.Entity) (figure, bool) {
	history := other.Source.History()
	at := s.drawnAt()
	var to *snapshot.Sample
	hiddenSince := false
	for from := history.Newest(); from != nil; from = history.Before(from) {
		switch hidden := s.view.HiddenAt(other.ID, from.Snapshot); {
		case hidden && s.when(from) <= at:
			return figure{}, false
		case hidden:
			to, hiddenSince = nil, true // nothing is drawn across a gap
		case !s.counts(other, from):
		case s.when(from) > at:
			to = from
		case to == nil && !hiddenSince && !s.view.Knows(other.ID, 0):
			return figure{}, false // by then it had left the picture
		case to == nil:
			return s.between(history, from, from, 1)
		default:
			f, _ := s.between(history, from, to, (at-s.when(from))/(s.when(to)-s.when(from)))
			return f, true
		}
	}
	return figure{}, false
}

// asClaimed returns an entity where the call's claim puts it exactly, if it does and can be believed.
func (s *shot) asClaimed(other *authority.Entity) (figure, bool) {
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
	f, smooth := s.between(history, from, to, fraction)
	return f, smooth && at >= float64(-s.most) && at <= s.when(to)+float64(s.w.Ticks(longestGuess)) && span <= float64(s.w.Ticks(longestSpan))
}

// between returns an entity part of the way from one sample to another.
// Nothing lies between the two sides of a cut, so there it stays at the first.
func (s *shot) between(history *snapshot.History, from, to *snapshot.Sample, fraction float64) (f figure, smooth bool) {
	a, b := s.sight.PoseOf(&from.Pose, from.Tick, s.sight.Platforms), s.sight.PoseOf(&to.Pose, to.Tick, s.sight.Platforms)
	f = figure{placing: placing{pos: a.Pos, yaw: a.Yaw, crouched: a.Crouched, size: a.Size}, sure: a.Pos, sample: from, at: timeline.Moment{Tick: from.Tick}}
	if a.Kind == world.Rigid {
		f.rot = from.Pose.Rotation()
	}
	if a.Cut != b.Cut {
		return f, false
	}
	f.span, f.fraction = [2]*snapshot.Sample{from, to}, fraction
	if a.Kind == world.Rigid && to.Tick > from.Tick {
		arc := interpolate.NewArc(history, from, to, float64(s.w.Stage.Hz))
		f.pos, f.rot = arc.At(min(fraction, 1))
		return f, true
	}
	f.pos, f.yaw = a.Pos.Lerp(b.Pos, fraction), geom.LerpAngle(a.Yaw, b.Yaw, min(fraction, 1))
	// A client that has only one sample counts a tick from the one before.
	ticks := float64((fraction - 1) * float64(max(to.Tick-from.Tick, 1)))
	f.at = timeline.MomentOf(to.Tick, min(ticks, float64(s.w.Ticks(longestGuess))))
	if fraction >= 0.5 {
		f.sure = b.Pos
	}
	if fraction >= 1 {
		f.crouched, f.size, f.sample = b.Crouched, b.Size, to
	}
	return f, true
}
