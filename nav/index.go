package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// index finds changes by their place on the map. Each is in one cell, that of its
// least corner, in the finest of a few grids whose cells are no smaller than it is.
type index struct {
	grids [6]map[[2]int32][]*Change
	// places has where each is in its cell's list.
	places map[*Change]int
}

func cellWidth(grid int) float64 { return float64(int(4) << (4 * grid)) }

func cellAt(p geom.Vec3, grid int) [2]int32 {
	cell := func(x float64) int32 { return int32(math.Floor(geom.Clamp(x/cellWidth(grid), -1e9, 1e9))) }
	return [2]int32{cell(p.X), cell(p.Z)}
}

func (ix *index) home(c *Change) (cells map[[2]int32][]*Change, at [2]int32) {
	grid, size := 0, c.box.Size()
	for grid < len(ix.grids)-1 && max(size.X, size.Z) > cellWidth(grid) {
		grid++
	}
	if ix.grids[grid] == nil {
		ix.grids[grid] = map[[2]int32][]*Change{}
	}
	return ix.grids[grid], cellAt(c.box.Min, grid)
}

func (ix *index) add(c *Change) bool {
	if _, has := ix.places[c]; has {
		return false
	} else if ix.places == nil {
		ix.places = map[*Change]int{}
	}
	cells, at := ix.home(c)
	ix.places[c], cells[at] = len(cells[at]), append(cells[at], c)
	return true
}

func (ix *index) remove(c *Change) bool {
	place, has := ix.places[c]
	if !has {
		return false
	}
	cells, at := ix.home(c)
	list := cells[at]
	last := len(list) - 1
	list[place], ix.places[list[last]] = list[last], place
	list[last], cells[at] = nil, list[:last]
	delete(ix.places, c)
	if last == 0 {
		delete(cells, at)
	}
	return true
}

// each calls visit with the changes that meet a box, in any order.
func (ix *index) each(box geom.Box, visit func(*Change)) {
	among := func(list []*Change) {
		for _, c := range list {
			if c.box.Overlaps(box) {
				visit(c)
			}
		}
	}
	for grid, cells := range ix.grids {
		lo, hi := cellAt(box.Min, grid), cellAt(box.Max, grid)
		if int64(hi[0]-lo[0]+2)*int64(hi[1]-lo[1]+2) > int64(len(cells)) {
			for _, list := range cells {
				among(list)
			}
			continue
		}
		for x := lo[0] - 1; x <= hi[0]; x++ {
			for z := lo[1] - 1; z <= hi[1]; z++ {
				among(cells[[2]int32{x, z}])
			}
		}
	}
}

// sorted appends the changes that meet a box and are kept, in an order that does not depend on when they were made.
func (ix *index) sorted(to []*Change, box geom.Box, keep func(*Change) bool) []*Change {
	first := len(to)
	ix.each(box, func(c *Change) {
		if keep(c) {
			to = append(to, c)
		}
	})
	slices.SortFunc(to[first:], func(a, b *Change) int { return cmp.Compare(a.order(), b.order()) })
	return to
}
