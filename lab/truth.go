package lab

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/room"
)

// truthTicks is how much of a true path is kept: far more than anyone draws behind.
const truthTicks = 1024

// truth is a character's recent path in the room.
type truth struct {
	ticks       []trueTick
	first, last gait.Tick
	cuts        int
	// lastStride is the distance covered in the last tick.
	lastStride float64
	// waiting holds frames that were drawn ahead of the path so far.
	waiting []frame
	// atSnapshot is where the character was when the last snapshot was due.
	atSnapshot geom.Vec3
}

// trueTick is where a tick's step ended, and where the next began. They differ after a cut.
type trueTick struct{ end, start truePoint }

type truePoint struct {
	pos geom.Vec3
	cut uint8
}

// frame is one character on one screen.
type frame struct {
	tick     gait.Tick
	fraction float64
	truePoint
	repeated bool
}

func (t *truth) at(tick gait.Tick) *trueTick { return &t.ticks[tick%truthTicks] }

func (t *truth) add(c room.Character) {
	point := truePoint{c.Pos, c.Cut}
	if t.ticks == nil {
		t.ticks, t.first, t.last = make([]trueTick, truthTicks), c.Tick, c.Tick-1
	}
	// An owner's poses are some ticks apart, and its true path is the line between them.
	from := t.at(max(t.last, 0)).start
	for tick := max(t.last+1, c.Tick-truthTicks+1); tick <= c.Tick; tick++ {
		between := point
		if t.cuts > 0 && from.cut == point.cut {
			between.pos = from.pos.Lerp(point.pos, float64(tick-t.last)/float64(c.Tick-t.last))
			t.lastStride = point.pos.Sub(from.pos).Len() / float64(c.Tick-t.last)
		} else if t.cuts > 0 {
			between = from
		}
		*t.at(tick) = trueTick{between, between}
	}
	t.last = max(t.last, c.Tick)
	t.at(t.last).start = point
	t.cuts += int(c.Cut - uint8(t.cuts))
}

// count returns the number of cuts that a wrapping counter stands for.
func (t *truth) count(cut uint8) int { return t.cuts - int(uint8(t.cuts)-cut) }

// judge measures a frame against the path, or keeps it until the path has got that far.
func (t *truth) judge(m *measures, f frame) {
	if f.tick >= t.last {
		t.waiting = append(t.waiting, f)
		return
	}
	if f.tick < max(t.first, t.last-truthTicks+1) {
		return
	}
	from, to := t.at(f.tick).start, t.at(f.tick+1).end
	if from.cut != f.cut {
		return
	}
	off := f.pos.Sub(from.pos.Lerp(to.pos, f.fraction))
	m.horizontal.add(off.Ground().Len())
	m.vertical.add(math.Abs(off.Y))
	if f.repeated && to.pos.Sub(from.pos).Len() > m.stillPerTick {
		m.frozen++
	}
}

func (t *truth) judgeWaiting(m *measures) {
	waiting := t.waiting
	t.waiting = t.waiting[:0]
	for _, f := range waiting {
		t.judge(m, f)
	}
}
