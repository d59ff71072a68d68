package level

import (
	"cmp"
	"math"

	"github.com/gaitnet/gait/geom"
)

const (
	tileCells   = 64 // along each side, so that a row's holes are one word
	tileSamples = tileCells + 1
	blockCells  = 8
	tileBlocks  = tileCells / blockCells
	// cellMargin, in cells, is far above the error of finding a coordinate's cell.
	cellMargin = 1e-6
)

// grid places samples in the world. A place depends only on a sample's index in the
// whole heightfield, so that neighbours meet exactly, whichever tiles are loaded.
type grid struct {
	origin     geom.Vec3
	cell, step float64
}

func (g *grid) x(column int) float64    { return g.origin.X + float64(float64(column)*g.cell) }
func (g *grid) y(sample uint16) float64 { return g.origin.Y + float64(float64(sample)*g.step) }
func (g *grid) z(row int) float64       { return g.origin.Z + float64(float64(row)*g.cell) }

func (g *grid) check() error {
	const finest = 1e-9
	return cmp.Or(checkPoint(g.origin), checkRange("the cell", MinCell, MaxCoordinate, g.cell), checkRange("the step of height", finest, MaxCoordinate, g.step))
}

func (g *grid) box(a area, s span) geom.Box {
	return geom.Box{Min: geom.Vec3{X: g.x(a.x0), Y: g.y(s.low), Z: g.z(a.z0)}, Max: geom.Vec3{X: g.x(a.x1), Y: g.y(s.high), Z: g.z(a.z1)}}
}

// cellsIn returns the cells of an area that a box touches, as seen from above.
func (g *grid) cellsIn(b *geom.Box, a area) area {
	return area{
		floorIn((b.Min.X-g.origin.X)/g.cell-cellMargin, a.x0, a.x1), floorIn((b.Min.Z-g.origin.Z)/g.cell-cellMargin, a.z0, a.z1),
		floorIn((b.Max.X-g.origin.X)/g.cell+(1+cellMargin), a.x0, a.x1), floorIn((b.Max.Z-g.origin.Z)/g.cell+(1+cellMargin), a.z0, a.z1),
	}
}

// floorIn rounds down within lo to hi, which are not negative. Processors differ on converting other numbers.
func floorIn(x float64, lo, hi int) int {
	switch {
	case x >= float64(hi):
		return hi
	case x > float64(lo):
		return int(x)
	}
	return lo
}

// triangles returns a cell's two, facing up. Its corners are in the order of [tile.corners].
func (g *grid) triangles(a area, corners [4]uint16) [2]Triangle {
	x0, x1, z0, z1 := g.x(a.x0), g.x(a.x1), g.z(a.z0), g.z(a.z1)
	least, greatest := geom.Vec3{X: x0, Y: g.y(corners[0]), Z: z0}, geom.Vec3{X: x1, Y: g.y(corners[3]), Z: z1}
	return [2]Triangle{{least, {X: x0, Y: g.y(corners[2]), Z: z1}, greatest}, {least, greatest, {X: x1, Y: g.y(corners[1]), Z: z0}}}
}

// area is the cells from x0 and z0 up to, but not including, x1 and z1.
type area struct{ x0, z0, x1, z1 int }

var noArea = area{math.MaxInt32, math.MaxInt32, 0, 0}

func oneCell(x, z int) area { return area{x, z, x + 1, z + 1} }

func (a area) empty() bool { return a.x0 >= a.x1 || a.z0 >= a.z1 }

func (a area) union(b area) area {
	return area{min(a.x0, b.x0), min(a.z0, b.z0), max(a.x1, b.x1), max(a.z1, b.z1)}
}

// inOne reports whether the area lies in one square of a grid whose side is a power of two.
func (a area) inOne(side int) bool { return a.x0^(a.x1-1)|(a.z0^(a.z1-1)) < side }

// span is a range of samples.
type span struct{ low, high uint16 }

var noSpan = span{math.MaxUint16, 0}

func spanOf(c [4]uint16) span { return span{min(c[0], c[1], c[2], c[3]), max(c[0], c[1], c[2], c[3])} }

func (s span) union(t span) span { return span{min(s.low, t.low), max(s.high, t.high)} }

// tile is a square of a heightfield. It repeats the samples on its neighbours' edges, so it stands alone.
type tile struct {
	x, z    int // its first cell
	samples [tileSamples * tileSamples]uint16
	holes   [tileCells]uint64

	// What measure finds of the cells that are not holes.
	area   area
	span   span
	blocks [tileBlocks * tileBlocks]span
}

// corners returns the samples of a cell of the heightfield, a row at a time, unless it is a hole.
func (t *tile) corners(x, z int) (corners [4]uint16, solid bool) {
	x, z = x&(tileCells-1), z&(tileCells-1)
	s := t.samples[z*tileSamples+x:][:tileSamples+2]
	return [4]uint16{s[0], s[1], s[tileSamples], s[tileSamples+1]}, t.holes[z]>>x&1 == 0
}

func (t *tile) block(x, z int) *span {
	return &t.blocks[z&(tileCells-1)/blockCells*tileBlocks+x&(tileCells-1)/blockCells]
}

// measure bounds the tile and its blocks, and reports whether it has any ground.
func (t *tile) measure() bool {
	t.area, t.span = noArea, noSpan
	for z := t.z; z < t.z+tileCells; z += blockCells {
		for x := t.x; x < t.x+tileCells; x += blockCells {
			a, s := t.measureBlock(x, z)
			*t.block(x, z), t.area, t.span = s, t.area.union(a), t.span.union(s)
		}
	}
	return !t.area.empty()
}

func (t *tile) measureBlock(x0, z0 int) (area, span) {
	a, s := noArea, noSpan
	for z := z0; z < z0+blockCells; z++ {
		for x := x0; x < x0+blockCells; x++ {
			if corners, solid := t.corners(x, z); solid {
				a, s = a.union(oneCell(x, z)), s.union(spanOf(corners))
			}
		}
	}
	return a, s
}

func (t *tile) heightfield(g *grid) Heightfield {
	h := Heightfield{geom.Vec3{X: g.x(t.x), Y: g.origin.Y, Z: g.z(t.z)}, g.cell, g.step, tileSamples, tileSamples, t.samples[:], nil}
	if t.holes != [tileCells]uint64{} {
		h.Holes = make([]bool, tileCells*tileCells)
		for i := range h.Holes {
			h.Holes[i] = t.holes[i/tileCells]>>(i%tileCells)&1 == 1
		}
	}
	return h
}
