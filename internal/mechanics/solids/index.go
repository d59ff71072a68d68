package solids

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// index finds entries by place. It is a few grids on the map, each with cells eight times as wide as the one
// before. An entry is in the finest of them whose cells are no smaller than it is, and so in four cells at most.
type index [8]map[uint64][]indexed

type indexed struct {
	reach geom.Box
	*entry
}

const finestCell = 8 // metres

// span is a rectangle of cells.
type span struct{ x0, z0, x1, z1 int32 }

func spanOf(box *geom.Box, grid int) span {
	perMetre := 1 / float64(int(finestCell)<<(3*grid))
	cell := func(x float64) int32 { return int32(math.Floor(geom.Clamp(x*perMetre, -1e9, 1e9))) }
	return span{cell(box.Min.X), cell(box.Min.Z), cell(box.Max.X), cell(box.Max.Z)}
}

func cellKey(x, z int32) uint64 { return uint64(uint32(x))<<32 | uint64(uint32(z)) }

// edit replaces the list of each cell that an entry's reach is in.
func (ix *index) edit(e *entry, change func([]indexed) []indexed) {
	grid, size := 0, e.reach.Size()
	for grid < len(ix)-1 && max(size.X, size.Z) > float64(int(finestCell)<<(3*grid)) {
		grid++
	}
	if ix[grid] == nil {
		ix[grid] = map[uint64][]indexed{}
	}
	s := spanOf(&e.reach, grid)
	for x := s.x0; x <= s.x1; x++ {
		for z := s.z0; z <= s.z1; z++ {
			key := cellKey(x, z)
			if list := change(ix[grid][key]); len(list) > 0 {
				ix[grid][key] = list
			} else {
				delete(ix[grid], key)
			}
		}
	}
}

func (ix *index) add(e *entry) {
	ix.edit(e, func(list []indexed) []indexed { return append(list, indexed{e.reach, e}) })
}

func (ix *index) remove(e *entry) {
	ix.edit(e, func(list []indexed) []indexed {
		last := len(list) - 1
		list[slices.IndexFunc(list, func(in indexed) bool { return in.entry == e })], list[last] = list[last], indexed{}
		return list[:last]
	})
}

// within returns the entries whose reach overlaps a box, in order of ID. It reuses the memory of found.
func (ix *index) within(found []*entry, box *geom.Box) []*entry {
	found = found[:0]
	collect := func(list []indexed) {
		for i := range list {
			if list[i].reach.Overlaps(*box) {
				found = append(found, list[i].entry)
			}
		}
	}
	for grid, cells := range ix {
		if len(cells) == 0 {
			continue
		}
		s := spanOf(box, grid)
		if int64(s.x1-s.x0+1)*int64(s.z1-s.z0+1) > int64(len(cells)) {
			for _, list := range cells {
				collect(list)
			}
			continue
		}
		for x := s.x0; x <= s.x1; x++ {
			for z := s.z0; z <= s.z1; z++ {
				collect(cells[cellKey(x, z)])
			}
		}
	}
	if len(found) > 1 {
		slices.SortFunc(found, byID)
	}
	return slices.Compact(found)
}

func byID(a, b *entry) int { return int(min(max(a.ID-b.ID, -1), 1)) }
