package occlusion

import (
	"math"
	"sync"

	"github.com/gaitnet/gait/geom"
)

// lines is a set of the lines along a shaft, as seen from above. They are sorted into 8 by 8 bins,
// by where they pass each end. A search follows all 64 at once, and each only as far as it can go straight.
type lines uint64

const allLines = ^lines(0)

// shaft holds all lines from one cylinder to another. Its measures are along the way between their centres, across that, and up.
type shaft struct {
	origin, along geom.Vec2
	length        span
	// These bound its sides, its top and, negated, its bottom.
	side, top, depth slope
	// The bins cover so far to each side of the two centres. perMetre is 0 if the cylinders are too close for bins.
	fromWidth, toWidth, perMetre float64
	bins                         *binTable
}

type span struct{ lo, hi float64 }

// slope is a bound that holds two ends, each of which has its own. It is level over the higher, and falls to the far side of the lower.
type slope struct{ start, rate, lo, hi float64 }

func newSlope(from, to span, first, last float64) slope {
	start, end := from.lo, to.lo
	if first > last {
		start, end = from.hi, to.hi
	}
	if hi := max(first, last); end <= start {
		return slope{lo: hi, hi: hi}
	}
	rate := (last - first) / (end - start)
	return slope{first - float64(rate*start), rate, min(first, last), max(first, last)}
}

// holds reports whether a value is within the bound anywhere within some distance of a place.
func (s *slope) holds(value, at, within float64) bool {
	return value <= s.lo || value <= s.hi && value <= s.start+float64(s.rate*at)+float64(math.Abs(s.rate)*within)
}

func newShaft(from, to *Cylinder) shaft {
	way := to.Centre.Sub(from.Centre)
	distance := way.Len()
	near, far := span{-from.Radius, from.Radius}, span{distance - to.Radius, distance + to.Radius}
	s := shaft{
		origin: from.Centre, along: geom.Vec2{X: 1}, length: span{min(near.lo, far.lo), max(near.hi, far.hi)},
		side: newSlope(near, far, from.Radius, to.Radius), top: newSlope(near, far, from.Top, to.Top), depth: newSlope(near, far, -from.Bottom, -to.Bottom),
	}
	if distance > 0 {
		s.along = way.Scale(1 / distance)
	}
	// A line that touches both cylinders at an angle passes their centres further out than their radii.
	if sine := (from.Radius + to.Radius) / distance; sine < 0.9 {
		secant := 1 / math.Sqrt(1-float64(sine*sine))
		s.fromWidth, s.toWidth, s.perMetre, s.bins = from.Radius*secant, to.Radius*secant, 1/distance, bins()
	}
	return s
}

// through returns the lines that may pass through a box.
func (s *shaft) through(centre, half *geom.Vec3) lines {
	x, z, cos, sin := centre.X-s.origin.X, centre.Z-s.origin.Y, math.Abs(s.along.X), math.Abs(s.along.Y)
	along, long := float64(x*s.along.X)+float64(z*s.along.Y), float64(half.X*cos)+float64(half.Z*sin)
	across, wide := float64(z*s.along.X)-float64(x*s.along.Y), float64(half.X*sin)+float64(half.Z*cos)
	switch {
	case !s.side.holds(math.Abs(across)-wide, along, long), !s.top.holds(centre.Y-half.Y, along, long), !s.depth.holds(-centre.Y-half.Y, along, long),
		along+long < s.length.lo, along-long > s.length.hi:
		return 0
	case s.perMetre == 0:
		return allLines
	}
	left0, right0 := s.sides(along-long, across-wide, across+wide)
	left1, right1 := s.sides(along+long, across-wide, across+wide)
	return (left0 | left1) & (right0 | right1)
}

// sides returns the lines that, at some distance along the shaft, may be left of hi, and those that may be right of lo.
func (s *shaft) sides(along, lo, hi float64) (left, right lines) {
	share := float64(along * s.perMetre)
	from, to := float64((1-share)*s.fromWidth), float64(share*s.toWidth)
	scale := 1 / (math.Abs(from) + math.Abs(to))
	mix := float64(to * scale)
	if from < 0 {
		mix = 2 - mix
	}
	row := &s.bins[index(float64((mix+1)*mixes), len(s.bins))]
	return row[index(float64((float64(hi*scale)+1)*offsets), len(row))].left, row[index(float64((float64(lo*scale)+1)*offsets), len(row))].right
}

func index(x float64, length int) int { return max(min(int(x), length-1), 0) }

// A binTable has so many entries for each unit of mix, and of offset.
const mixes, offsets = 24, 24

// binTable has the bins in which a line may be left of an offset from -1 to 1, and right of it, at some distance. That is given as a mix: the weight
// of where the line passes the far end against where it passes the near one. It is 0 at the near end, 1 at the far one, and from -1 to 2 in all.
type binTable [3 * mixes][2 * offsets]struct{ left, right lines }

var bins = sync.OnceValue(func() *binTable {
	table := new(binTable)
	for row := range table {
		for bin := range 64 {
			near, far := float64(float64(2*(bin/8)-7)/8), float64(float64(2*(bin%8)-7)/8)
			middle := func(row int) float64 {
				mix := float64(float64(row)/mixes) - 1
				return float64((1-math.Abs(mix))*near) + float64(min(mix, 2-mix)*far)
			}
			least, most := min(middle(row), middle(row+1))-1.0/8, max(middle(row), middle(row+1))+1.0/8
			for offset := range table[row] {
				if least <= float64(float64(offset+1)/offsets)-1 {
					table[row][offset].left |= 1 << bin
				}
				if most >= float64(float64(offset)/offsets)-1 {
					table[row][offset].right |= 1 << bin
				}
			}
		}
	}
	return table
})

// Separates reports whether no point of one reach can be seen from any of another. In doubt, it reports false.
// The walls that the viewer has built do not count. It is quicker from the end that is nearer to what hides the other.
func (s *Space) Separates(from, to *Reach, viewer int64) bool {
	if len(from.regions) == 0 || len(to.regions) == 0 {
		return false
	}
	shaft := newShaft(&from.Cylinder, &to.Cylinder)
	s.search++
	s.queue = s.queue[:0]
	for _, r := range to.regions {
		r.goal = s.search
	}
	for _, r := range from.regions {
		if s.light(r, shaft.within(r, &from.Cylinder)) && r.goal == s.search && r.lines&shaft.within(r, &to.Cylinder) != 0 {
			return false
		}
	}
	for next := 0; next < len(s.queue); next++ { //nolint:intrange // the queue grows meanwhile
		r := s.queue[next]
		r.queued = false
		if next == mostRegions || !s.enter(r) {
			return false
		}
		for i := range r.portals {
			p := &r.portals[i]
			centre, half := p.box()
			if centre.Y-half.Y > shaft.top.hi || -centre.Y-half.Y > shaft.depth.hi || p.to.search == s.search && r.lines&^p.to.lines == 0 || !p.admits(viewer) {
				continue
			}
			if s.light(p.to, r.lines&shaft.through(&centre, &half)) && p.to.goal == s.search && p.to.lines&shaft.within(p.to, &to.Cylinder) != 0 {
				return false
			}
		}
	}
	return true
}

// within returns the lines that may pass through the part of a region that is in a cylinder.
func (s *shaft) within(r *region, c *Cylinder) lines {
	var centre, half geom.Vec3
	centre.X, half.X = overlap(r.box.Min.X, r.box.Max.X, c.Centre.X-c.Radius, c.Centre.X+c.Radius)
	centre.Y, half.Y = overlap(r.box.Min.Y, r.box.Max.Y, c.Bottom, c.Top)
	centre.Z, half.Z = overlap(r.box.Min.Z, r.box.Max.Z, c.Centre.Y-c.Radius, c.Centre.Y+c.Radius)
	return s.through(&centre, &half)
}

func overlap(lo, hi, otherLo, otherHi float64) (middle, half float64) {
	lo, hi = max(lo, otherLo), min(hi, otherHi)
	return float64((lo + hi) / 2), float64(math.Abs(hi-lo) / 2)
}

// light has some lines reach a region, and reports whether any are new to it.
func (s *Space) light(r *region, more lines) bool {
	if more == 0 {
		return false
	}
	if r.search != s.search {
		r.search, r.lines, r.queued = s.search, 0, false
	}
	if more&^r.lines == 0 {
		return false
	}
	r.lines |= more
	if !r.queued {
		r.queued, s.queue = true, append(s.queue, r)
	}
	return true
}
