package level

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gaitnet/gait/geom"
)

// The limits of a heightfield.
const (
	// MaxHeightfieldSide is the most samples in a row or a column.
	MaxHeightfieldSide = 1<<14 + 1
	// MinCell is the least side of a cell, in metres.
	MinCell = 0.01
)

// Heightfield is ground given as a grid of heights. Columns run along +X and rows along +Z.
// Four samples bound a cell, which is two triangles that meet from its least corner to its greatest.
type Heightfield struct {
	// Origin is where the first sample would be if it were 0.
	Origin geom.Vec3
	// Cell is the metres between neighbouring samples.
	Cell float64
	// Step is the metres of height in one unit of a sample.
	Step float64
	// Columns and Rows count samples, of which there is one more each way than cells.
	Columns, Rows int
	// Samples holds the first row, then the second, and so on.
	Samples []uint16
	// Holes is nil, or is true for each cell that is left out: Rows-1 rows of Columns-1.
	Holes []bool
}

// NewHeightfield samples a function, which returns the height in metres at a place, every cell
// metres from the least corner of a box to its greatest. Heights are kept to the box's, in 65,535 steps.
func NewHeightfield(box geom.Box, cell float64, height func(x, z float64) float64) (*Heightfield, error) {
	size := box.Size()
	if err := cmp.Or(checkPoint(box.Min), checkPoint(box.Max), checkRange("the cell", MinCell, MaxCoordinate, cell)); err != nil {
		return nil, fmt.Errorf("level: heightfield: %w", err)
	}
	if size.Y <= 0 {
		return nil, errors.New("level: heightfield: the box has no height")
	}
	samples := func(length float64) int { return int(math.Ceil(length/cell-cellMargin)) + 1 }
	h := &Heightfield{Origin: box.Min, Cell: cell, Step: size.Y / math.MaxUint16, Columns: samples(size.X), Rows: samples(size.Z)}
	if err := h.checkGrid(); err != nil {
		return nil, fmt.Errorf("level: heightfield: %w", err)
	}
	h.Samples = make([]uint16, h.Columns*h.Rows)
	g := h.grid()
	for i := range h.Samples {
		x, z := g.x(i%h.Columns), g.z(i/h.Columns)
		y := height(x, z)
		if !geom.Finite(y) {
			return nil, fmt.Errorf("level: heightfield: the height at (%g, %g) is not finite", x, z)
		}
		h.Samples[i] = uint16(geom.Clamp(math.Round((y-box.Min.Y)/h.Step), 0, math.MaxUint16))
	}
	return h, nil
}

// Cut makes a hole of each cell whose middle is in a box, as seen from above. It leaves alone one that [Bake] would refuse for its size.
func (h *Heightfield) Cut(box geom.Box) {
	if h.checkGrid() != nil || h.Holes != nil && len(h.Holes) != (h.Columns-1)*(h.Rows-1) {
		return
	}
	if h.Holes == nil {
		h.Holes = make([]bool, (h.Columns-1)*(h.Rows-1))
	}
	g := h.grid()
	middles := grid{g.origin.Add(geom.Vec3{X: g.cell, Z: g.cell}.Scale(0.5)), g.cell, g.step}
	r := g.cellsIn(&box, area{0, 0, h.Columns - 1, h.Rows - 1})
	for z := r.z0; z < r.z1; z++ {
		for x := r.x0; x < r.x1; x++ {
			if box.Contains(geom.Vec3{X: middles.x(x), Y: box.Min.Y, Z: middles.z(z)}) {
				h.Holes[z*(h.Columns-1)+x] = true
			}
		}
	}
}

// Cells counts the cells that are not holes.
func (h *Heightfield) Cells() int {
	n := (h.Columns - 1) * (h.Rows - 1)
	for _, hole := range h.Holes {
		if hole {
			n--
		}
	}
	return n
}

func (h *Heightfield) grid() grid { return grid{h.Origin, h.Cell, h.Step} }

func (h *Heightfield) checkGrid() error {
	if min(h.Columns, h.Rows) < 2 || max(h.Columns, h.Rows) > MaxHeightfieldSide {
		return fmt.Errorf("it is %d by %d samples, but a side must be from 2 to %d", h.Columns, h.Rows, MaxHeightfieldSide)
	}
	g := h.grid()
	return g.check()
}

// bake cuts the heightfield into tiles.
func (h *Heightfield) bake() (*terrain, error) {
	if err := h.checkGrid(); err != nil {
		return nil, err
	}
	if want := h.Columns * h.Rows; len(h.Samples) != want {
		return nil, fmt.Errorf("it has %d samples, but %d by %d is %d", len(h.Samples), h.Columns, h.Rows, want)
	}
	if want := (h.Columns - 1) * (h.Rows - 1); h.Holes != nil && len(h.Holes) != want {
		return nil, fmt.Errorf("Holes has %d values, but there are %d cells", len(h.Holes), want)
	}
	var tiles []*tile
	for z := 0; z < h.Rows-1; z += tileCells {
		for x := 0; x < h.Columns-1; x += tileCells {
			if t := h.tile(x, z); t.measure() {
				tiles = append(tiles, t)
			}
		}
	}
	if len(tiles) == 0 {
		return nil, errors.New("every cell is a hole")
	}
	t := newTerrain(h.grid(), tiles)
	return t, t.checkBounds()
}

// tile copies the tile that starts at a cell. Past the heightfield's edge it has holes.
func (h *Heightfield) tile(x0, z0 int) *tile {
	t := &tile{x: x0, z: z0}
	for z := range tileSamples {
		row := h.Samples[min(z0+z, h.Rows-1)*h.Columns:][x0:h.Columns]
		to := t.samples[z*tileSamples:][:tileSamples]
		for x := copy(to, row); x < tileSamples; x++ {
			to[x] = to[x-1]
		}
	}
	for z := range tileCells {
		if z0+z >= h.Rows-1 {
			t.holes[z] = math.MaxUint64
			continue
		}
		inside := min(tileCells, h.Columns-1-x0)
		t.holes[z] = math.MaxUint64 << inside
		for x := 0; x < inside && h.Holes != nil; x++ {
			if h.Holes[(z0+z)*(h.Columns-1)+x0+x] {
				t.holes[z] |= 1 << x
			}
		}
	}
	return t
}
