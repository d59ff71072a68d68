// Package heightmap reads grids of heights from PNG and raw files, as terrain tools save them.
package heightmap

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/level"
)

// Map is a heightfield that has no scale or place yet. White is 65,535.
type Map struct {
	level.Heightfield
	Warnings []string
}

func newMap(columns, rows, maxCells int) (*Map, error) {
	switch {
	case min(columns, rows) < 2 || max(columns, rows) > level.MaxHeightfieldSide:
		return nil, fmt.Errorf("it is %d by %d samples, but a side must be from 2 to %d", columns, rows, level.MaxHeightfieldSide)
	case (columns-1)*(rows-1) > maxCells:
		return nil, fmt.Errorf("it is %d by %d samples, over the limit of %d cells", columns, rows, maxCells)
	}
	return &Map{Heightfield: level.Heightfield{Columns: columns, Rows: rows}}, nil
}

// cutCell makes a hole.
func (m *Map) cutCell(x, z int) {
	if m.Holes == nil {
		m.Holes = make([]bool, (m.Columns-1)*(m.Rows-1))
	}
	m.Holes[z*(m.Columns-1)+x] = true
}

// cutAround makes holes of the cells that share a sample.
func (m *Map) cutAround(x, z int) {
	for row := max(z-1, 0); row < min(z+1, m.Rows-1); row++ {
		for column := max(x-1, 0); column < min(x+1, m.Columns-1); column++ {
			m.cutCell(column, row)
		}
	}
}

// Scale sets the metres from black to white.
func (m *Map) Scale(height float64) {
	const white, widened = 1<<16 - 1, 257
	m.Step = height / white
	if slices.ContainsFunc(m.Samples, func(s uint16) bool { return s%widened != 0 }) {
		return
	}
	// The same heights take far less room as 8 bits.
	m.Step = height / (white / widened)
	for i := range m.Samples {
		m.Samples[i] /= widened
	}
	if slices.Min(m.Samples) < slices.Max(m.Samples) {
		m.Warnings = append(m.Warnings, fmt.Sprintf("the heights have only 8 bits, so the ground rises in steps of %.2g m; export 16 bits", m.Step))
	}
}

// FlipX reverses each row.
func (m *Map) FlipX() {
	reverseRows(m.Samples, m.Columns)
	reverseRows(m.Holes, m.Columns-1)
}

// FlipZ reverses the order of the rows.
func (m *Map) FlipZ() {
	slices.Reverse(m.Samples)
	slices.Reverse(m.Holes)
	m.FlipX()
}

func reverseRows[T any](all []T, length int) {
	for row := range slices.Chunk(all, length) {
		slices.Reverse(row)
	}
}
