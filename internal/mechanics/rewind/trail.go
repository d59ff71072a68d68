package rewind

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// trail is exactly where a character or a body was after each of its latest steps. Snapshots are too few and too coarse
// to stand for what a client has predicted. Recordings hold whatever comes of it, so it is not stored.
type trail struct {
	// spots is a ring, in order of tick, whose oldest is at first.
	spots        []spot
	first, count int
	// cutAt is the tick at which the room last moved a character.
	cutAt int64
}

type spot struct {
	tick int64
	placing
	pitch float64
	cuts  uint8
	// estimated says that the step does not know where it was, as its parent or its owner moves it.
	estimated bool
}

// placing is how a character or a body stands.
type placing struct {
	pos      geom.Vec3
	rot      geom.Quat
	yaw      float64
	crouched bool
	// size may be zero for the room's.
	size move.Size
}

func placingOf(b *world.Body) placing {
	return placing{pos: b.Pos, rot: geom.Quat{W: 1}, yaw: b.Yaw, crouched: b.Crouched, size: b.Overrides.Size}
}

func (t *trail) spot(i int) *spot { return &t.spots[(t.first+i)%len(t.spots)] }

// add adds a spot in place of any that are as late, and keeps at most so many.
func (t *trail) add(s *spot, most int) {
	for t.count > 0 && t.spot(t.count-1).tick >= s.tick {
		t.count--
	}
	switch {
	case t.count < len(t.spots):
		t.count++
	case t.count < most:
		t.spots, t.count = append(t.spots, spot{}), t.count+1
	default:
		t.first = (t.first + 1) % len(t.spots)
	}
	*t.spot(t.count - 1) = *s
}

// at returns the spot at a moment, or the nearest that it has. As on a client, one between the two sides of a cut is the later.
func (t *trail) at(when timeline.Moment) (s spot, ok bool) {
	if t == nil || t.count == 0 {
		return s, false
	}
	i := t.count - 1
	for i > 0 && t.spot(i).tick > when.Tick {
		i--
	}
	s = *t.spot(i)
	// A body that sleeps takes no steps, and stays where it is until the next.
	if i+1 == t.count || t.spot(i+1).tick != when.Tick+1 {
		return s, true
	}
	next := *t.spot(i + 1)
	if next.cuts == s.cuts {
		next.pos, next.yaw = s.pos.Lerp(next.pos, when.Fraction), geom.LerpAngle(s.yaw, next.yaw, when.Fraction)
		next.pitch = geom.LerpAngle(s.pitch, next.pitch, when.Fraction)
		next.rot = s.rot.Lerp(next.rot, when.Fraction)
	}
	return next, true
}

// longestStride returns the furthest that it has gone in one step, leaving out cuts.
func (t *trail) longestStride() (longest float64) {
	for i := 1; t != nil && i < t.count; i++ {
		if from, to := t.spot(i-1), t.spot(i); from.cuts == to.cuts {
			longest = max(longest, to.pos.Sub(from.pos).Len())
		}
	}
	return longest
}
