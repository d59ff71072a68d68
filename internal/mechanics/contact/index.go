package contact

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// index finds a room's members by their place on the map. One that stays in its cells costs nothing to keep.
type index struct {
	cells map[cell][]*Member
	// spare holds the lists of cells that have emptied, for reuse.
	spare [][]*Member
}

const cellSize = 4 // metres

type cell struct{ x, z int32 }

// cells is those from low up to but not including high. The zero value is none.
type cells struct{ low, high cell }

func cellsOf(box *geom.Box) cells {
	at := func(x float64) int32 { return int32(math.Floor(geom.Clamp(x/cellSize, -1<<30, 1<<30))) }
	return cells{cell{at(box.Min.X), at(box.Min.Z)}, cell{at(box.Max.X) + 1, at(box.Max.Z) + 1}}
}

func (c cells) all(yield func(cell) bool) {
	for x := c.low.x; x < c.high.x; x++ {
		for z := c.low.z; z < c.high.z; z++ {
			if !yield(cell{x, z}) {
				return
			}
		}
	}
}

func (ix *index) update(m *Member) {
	now := cellsOf(&m.Bounds)
	if now == m.cells {
		return
	}
	ix.remove(m)
	for at := range now.all {
		list := ix.cells[at]
		if n := len(ix.spare); list == nil && n > 0 {
			list, ix.spare = ix.spare[n-1], ix.spare[:n-1]
		}
		ix.cells[at] = append(list, m)
	}
	m.cells = now
}

func (ix *index) remove(m *Member) {
	for at := range m.cells.all {
		list := ix.cells[at]
		i := slices.Index(list, m)
		if list = slices.Delete(list, i, i+1); len(list) > 0 {
			ix.cells[at] = list
		} else {
			delete(ix.cells, at)
			ix.spare = append(ix.spare, list)
		}
	}
	m.cells = cells{}
}

// suits reports whether looking in a box's cells is quicker than looking at every member.
func (*index) suits(box *geom.Box, members int) bool {
	const lookup = 8 // a cell costs about as much as this many members
	size := box.Size()
	across, along := float64(size.X/cellSize)+1, float64(size.Z/cellSize)+1
	return float64(across*along)*lookup < float64(members)
}

// near appends the members that are in a box, in no order.
func (ix *index) near(to []*Member, box *geom.Box) []*Member {
	span := cellsOf(box)
	for at := range span.all {
		for _, m := range ix.cells[at] {
			// One that lies across cells is taken from the first of them in the box.
			if at == (cell{max(m.cells.low.x, span.low.x), max(m.cells.low.z, span.low.z)}) && overlap(&m.Bounds, box) {
				to = append(to, m)
			}
		}
	}
	return to
}
