package level

import (
	"math"
	"math/bits"

	"github.com/gaitnet/gait/geom"
)

const bins = 16

// limits is a box as its minimum and its negated maximum, since min costs about half of what max does.
type limits [6]float64

var noLimits = limits{math.MaxFloat64, math.MaxFloat64, math.MaxFloat64, math.MaxFloat64, math.MaxFloat64, math.MaxFloat64}

func (b *limits) include(c *limits) {
	b[0], b[1], b[2] = min(b[0], c[0]), min(b[1], c[1]), min(b[2], c[2])
	b[3], b[4], b[5] = min(b[3], c[3]), min(b[4], c[4]), min(b[5], c[5])
}

func (b *limits) holds(c *limits) bool {
	return b[0] <= c[0] && b[1] <= c[1] && b[2] <= c[2] && b[3] <= c[3] && b[4] <= c[4] && b[5] <= c[5]
}

func (b *limits) center(axis int) float64 { return float64((b[axis] - b[axis+3]) * 0.5) }

func (b *limits) includeCenters(items []item) {
	x0, y0, z0, x1, y1, z1 := b[0], b[1], b[2], b[3], b[4], b[5]
	for i := range items {
		box := &items[i].box
		x, y, z := box.center(0), box.center(1), box.center(2)
		x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), min(x1, -x), min(y1, -y), min(z1, -z)
	}
	b[0], b[1], b[2], b[3], b[4], b[5] = x0, y0, z0, x1, y1, z1
}

// group is some items and the box around them.
type group struct {
	box   limits
	count int
}

// cost is proportional to the work that the group gives a character-sized query.
func (g *group) cost() float64 {
	b := &g.box
	s := geom.Vec3{X: -b[3] - b[0] + 1, Y: -b[4] - b[1] + 2, Z: -b[5] - b[2] + 1}
	return float64(s.Dot(geom.Vec3{X: s.Y, Y: s.Z, Z: s.X}) * float64(g.count))
}

// cut sorts items into bins along an axis, and sends those up to a bin to the first child.
type cut struct {
	axis       int
	low, width float64
	last       int
}

func (c *cut) bin(it *item) int { return min(int((it.box.center(c.axis)-c.low)/c.width*bins), bins-1) }

func (c *cut) sendsFirst(it *item) bool { return c.bin(it) <= c.last }

// cutter finds a node's cheapest cut by the surface area heuristic. It must first sort all the node's items into bins.
type cutter struct {
	centers limits
	binned  [3][bins]group
	filled  [3]uint16 // a bit for each bin that is in use
}

// start begins a node, given the limits of its items' centres.
func (c *cutter) start(centers limits) { c.centers, c.filled = centers, [3]uint16{} }

func (c *cutter) along(axis int) cut {
	return cut{axis: axis, low: c.centers[axis], width: -c.centers[axis+3] - c.centers[axis]}
}

func (c *cutter) sort(items []item) {
	const crowd = 256 // items, among which few widen their bin
	for axis := range 3 {
		along, binned, filled := c.along(axis), &c.binned[axis], c.filled[axis]
		if along.width == 0 {
			continue
		}
		for i := range items {
			it := &items[i]
			bin := along.bin(it) & (bins - 1)
			g := &binned[bin]
			switch {
			case filled>>bin&1 == 0:
				g.box, g.count, filled = it.box, 0, filled|1<<bin
			case len(items) < crowd || !g.box.holds(&it.box):
				g.box.include(&it.box)
			}
			g.count++
		}
		c.filled[axis] = filled
	}
}

// cheapest fails if all centres coincide. Otherwise the first and last bins of some axis are in use.
func (c *cutter) cheapest() (best cut, ok bool) {
	least := math.Inf(1)
	for axis, filled := range c.filled {
		if filled == 0 {
			continue
		}
		binned := &c.binned[axis]
		var above [bins]float64
		sum := group{box: binned[bins-1].box}
		for left := filled; left > 1; {
			bin := bits.Len16(left) - 1
			left &^= 1 << bin
			sum.box.include(&binned[bin].box)
			sum.count += binned[bin].count
			above[bits.Len16(left)-1] = sum.cost()
		}
		sum = group{box: binned[0].box}
		for left := filled &^ (1 << (bins - 1)); left != 0; left &= left - 1 {
			bin := bits.TrailingZeros16(left)
			sum.box.include(&binned[bin].box)
			sum.count += binned[bin].count
			if cost := sum.cost() + above[bin]; cost < least {
				least, best, ok = cost, c.along(axis), true
				best.last = bin
			}
		}
	}
	return best, ok
}
