package lab

import (
	"slices"
	"sort"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/timeline"
)

// restingError is the wire's precision. The frames of a sleeping body that are within it
// are not measured, or a level's idle crates would hide the errors of its ball.
const restingError = 0.01

// bodyPath is a body's recent path in the room.
type bodyPath struct {
	// points is in order of tick. One that is asleep holds until the next.
	points []bodyPoint
	// waiting holds the frames that have yet to be measured.
	waiting []bodyFrame
}

type bodyPoint struct {
	tick   int64
	pos    geom.Vec3
	rot    geom.Quat
	cut    uint8
	asleep bool
}

// bodyFrame is one body on one screen.
type bodyFrame struct {
	at        timeline.Moment
	pos       geom.Vec3
	cut       uint8
	predicted bool
}

// add reports whether the body has moved. A player who is behind the room can wake one at a tick that it has had.
func (p *bodyPath) add(b contact.Reading) (moved bool) {
	n := len(p.points)
	moved = n == 0 || p.points[n-1].pos != b.Pos || p.points[n-1].rot != b.Rot
	p.points = append(p.points[:p.count(b.Tick-1)], bodyPoint{b.Tick, b.Pos, b.Rot, b.Cut, b.Asleep})
	if extra := len(p.points) - truthTicks; extra > truthTicks/4 {
		p.points = slices.Delete(p.points, 0, extra)
	}
	return moved
}

// count returns how many points there are up to a tick.
func (p *bodyPath) count(tick int64) int {
	return sort.Search(len(p.points), func(i int) bool { return p.points[i].tick > tick })
}

// judge measures the frames that it can, and reports whether any still waits.
func (p *bodyPath) judge(now, hz int64, measure func(predicted bool, metres float64)) bool {
	// settled is the last tick that nothing can change.
	settled := now - truthTicks
	if n := len(p.points); n > 0 && p.points[n-1].asleep {
		settled = max(p.points[n-1].tick, now-hz)
	} else if n > 0 {
		settled = p.points[n-1].tick
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(f bodyFrame) bool {
		if f.at.Tick >= settled {
			return f.at.Tick < now-truthTicks
		}
		if n := p.count(f.at.Tick); n > 0 {
			from, to := p.points[n-1], p.points[p.count(f.at.Tick+1)-1]
			off := f.pos.Sub(from.pos.Lerp(to.pos, f.at.Fraction)).Len()
			if from.cut == f.cut && to.cut == f.cut && (!to.asleep || off > restingError) {
				measure(f.predicted, off)
			}
		}
		return true
	})
	return len(p.waiting) > 0
}

func (p *bodyPath) longestStride(from, to int64) (longest float64) {
	for i, end := max(p.count(from), 1), p.count(to); i < end; i++ {
		if a, b := &p.points[i-1], &p.points[i]; a.cut == b.cut {
			longest = max(longest, b.pos.Sub(a.pos).Len())
		}
	}
	return longest
}
