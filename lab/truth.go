package lab

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/room"
)

// truthTicks is how much of a true path is kept: far more than anyone draws behind.
const truthTicks = 1024

// truth is a character's recent path in the room.
type truth struct {
	stage       *world.Stage
	ticks       []trueTick
	first, last gait.Tick
	cuts        int
	// lastStride is the distance covered in the last tick, relative to what it stands on.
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
	// platform is the one that it stands on or, in the air, last stood on.
	platform int
	grounded bool
}

// place is a position on a platform or, if that is 0, in the world.
type place struct {
	platform int
	pos      geom.Vec3
}

// frame is one character on one screen.
type frame struct {
	viewer, of *player
	tick       gait.Tick
	fraction   float64
	place
	cut                 uint8
	repeated, predicted bool
}

func (t *truth) at(tick gait.Tick) *trueTick { return &t.ticks[tick%truthTicks] }

// on returns a position relative to where a platform is at a tick, or unchanged for platform 0.
func (t *truth) on(platform int, tick gait.Tick, pos geom.Vec3) geom.Vec3 {
	if platform == 0 || platform > len(t.stage.Level.Platforms()) { // the level may have changed
		return pos
	}
	return t.stage.Frame(platform, int64(tick)).Local(pos)
}

// placeOf returns where a viewer draws the character. A rider's place is relative to the platform, as that viewer draws it.
func (t *truth) placeOf(c *client.Character, platforms []geom.Frame) place {
	was := t.at(min(max(c.Tick, t.first), t.last)).start
	// A jumping rider stays relative to its platform for as long as the viewer draws it so.
	if was.platform == 0 || was.platform > len(platforms) || !was.grounded && was.platform != c.Platform {
		return place{0, c.Pos}
	}
	return place{was.platform, platforms[was.platform-1].Local(c.Pos)}
}

func (t *truth) add(c room.Character) {
	point := truePoint{c.Pos, c.Cut, int(c.Platform), c.Grounded}
	if t.ticks == nil {
		t.ticks, t.first, t.last = make([]trueTick, truthTicks), c.Tick, c.Tick-1
	}
	// An owner's poses are some ticks apart, and its true path is the line between them.
	from := t.at(max(t.last, 0)).start
	if !point.grounded && from.cut == point.cut {
		point.platform = from.platform
	}
	for tick := max(t.last+1, c.Tick-truthTicks+1); tick <= c.Tick; tick++ {
		between := point
		if t.cuts > 0 && from.cut == point.cut {
			between.pos = from.pos.Lerp(point.pos, float64(tick-t.last)/float64(c.Tick-t.last))
			stride := t.on(point.platform, c.Tick, point.pos).Sub(t.on(point.platform, t.last, from.pos))
			t.lastStride = stride.Len() / float64(c.Tick-t.last)
		} else if t.cuts > 0 {
			between = from
		}
		*t.at(tick) = trueTick{between, between}
	}
	t.last = max(t.last, c.Tick)
	t.at(t.last).start = point
	t.cuts += int(c.Cut - uint8(t.cuts))
}

// unwrapCuts expands an 8-bit count of cuts to the whole count. A character's own player may
// be ahead of the room, as it predicts cuts, and the others can only be behind.
func (t *truth) unwrapCuts(cut uint8, predicted bool) int {
	if predicted {
		return t.cuts + int(int8(cut-uint8(t.cuts)))
	}
	return t.cuts - int(uint8(t.cuts)-cut)
}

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
	from.pos, to.pos = t.on(f.platform, f.tick, from.pos), t.on(f.platform, f.tick+1, to.pos)
	off := f.pos.Sub(from.pos.Lerp(to.pos, f.fraction))
	if f.predicted {
		m.predicted.add(off.Len())
		f.of.lab.report.addError(f, off.Len())
		return
	}
	m.horizontal.add(off.Ground().Len())
	f.of.lab.report.addError(f, off.Ground().Len())
	m.vertical.add(math.Abs(off.Y))
	if f.repeated && to.pos.Sub(from.pos).Len() > m.stillPerTick {
		m.frozen++
	}
}

func (t *truth) longestStride(from, to int64) (longest float64) {
	for tick := max(gait.Tick(from), t.first, t.last-truthTicks+1); tick < min(gait.Tick(to), t.last); tick++ {
		if a, b := t.at(tick).start, t.at(tick+1).end; a.cut == b.cut {
			longest = max(longest, b.pos.Sub(a.pos).Len())
		}
	}
	return longest
}

func (t *truth) judgeWaiting(m *measures) {
	waiting := t.waiting
	t.waiting = t.waiting[:0]
	for _, f := range waiting {
		t.judge(m, f)
	}
}
