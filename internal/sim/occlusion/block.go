package occlusion

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// cellSize is the side of a cell in metres. The grid is shifted so that levels' walls do not lie between two cells, where neither would have them.
const cellSize, gridShift = 4, 0.6173

// key is a cell's place in the grid.
type key [3]int32

func keyAt(p geom.Vec3) key {
	index := func(x float64) int32 {
		return int32(math.Floor(geom.Clamp(x-gridShift, -4*level.MaxCoordinate, 4*level.MaxCoordinate) / cellSize))
	}
	return key{index(p.X), index(p.Y), index(p.Z)}
}

func (k key) box() geom.Box {
	corner := func(by int32) geom.Vec3 {
		return geom.Vec3{X: float64((k[0]+by)*cellSize) + gridShift, Y: float64((k[1]+by)*cellSize) + gridShift, Z: float64((k[2]+by)*cellSize) + gridShift}
	}
	return geom.Box{Min: corner(0), Max: corner(1)}
}

// beside returns the neighbour on a side, which counts as in sidesOf.
func (k key) beside(side int) key {
	k[side/2] += int32(side%2*2 - 1)
	return k
}

// keysIn yields the cells that meet a box.
func keysIn(box geom.Box) func(yield func(key) bool) {
	lo, hi := keyAt(box.Min), keyAt(box.Max)
	return func(yield func(key) bool) {
		for x := lo[0]; x <= hi[0]; x++ {
			for y := lo[1]; y <= hi[1]; y++ {
				for z := lo[2]; z <= hi[2]; z++ {
					if !yield(key{x, y, z}) {
						return
					}
				}
			}
		}
	}
}

// countIn returns how many those are.
func countIn(box geom.Box) float64 {
	lo, hi := keyAt(box.Min), keyAt(box.Max)
	return float64(hi[0]-lo[0]+1) * float64(hi[1]-lo[1]+1) * float64(hi[2]-lo[2]+1)
}

// block is what one cell's walls make of its space. It never changes, so rooms can share it.
type block struct {
	tree
	// regionOf has each leaf's region, and regions the box around each.
	regionOf []int32
	regions  []geom.Box
	openings []opening
	// faces has the parts of each side of the cell.
	faces [6][]face
	// floors are all that a character could stand on.
	floors []Floor
}

// face is where a region meets a side of its cell.
type face struct {
	polygon
	box    geom.Box
	region int32
	narrow bool
}

func newBlock(k key, contents *Contents, mostWalls int) *block {
	box := k.box()
	p := newPartition(box, contents.Walls, mostWalls)
	b := &block{tree: p.tree, floors: floorsOf(box, contents)}
	sides := sidesOf(box)
	for i, side := range sides {
		others := slices.Delete(slices.Clone(sides[:]), i, i+1)
		p.divide(p.root, side.across(box).behind(others), func(leaf int32, part polygon) {
			p.include(leaf, part)
			if part.open() && !contents.buries(part) {
				f := face{part, part.bounds(), leaf, narrow(part, p.walls)}
				b.faces[i], p.leaves[leaf].roomy = append(b.faces[i], f), p.leaves[leaf].roomy || !f.narrow
			}
		})
	}

	b.regionOf, b.regions = group(p.leaves, p.openings)
	for _, o := range p.openings {
		o.from, o.to = b.regionOf[o.from], b.regionOf[o.to]
		if o.from != o.to {
			b.openings = append(b.openings, o)
		}
	}
	b.openings = merge(b.openings)
	for _, side := range b.faces {
		for i := range side {
			side[i].region = b.regionOf[side[i].region]
		}
	}
	return b
}

// merge makes one opening of all those between the same two regions.
func merge(all []opening) (merged []opening) {
	order := func(a, b opening) int {
		return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to), cmp.Compare(a.builder, b.builder))
	}
	slices.SortFunc(all, order)
	for _, o := range all {
		if last := len(merged) - 1; last >= 0 && order(merged[last], o) == 0 {
			merged[last].box, merged[last].narrow = merged[last].box.Union(o.box), merged[last].narrow && o.narrow
		} else {
			merged = append(merged, o)
		}
	}
	return merged
}

// join returns the openings from a block's regions to those of its neighbour on a side.
func join(b, neighbour *block, side int) []opening {
	var all []opening
	slack := geom.Vec3{X: exact, Y: exact, Z: exact}
	for _, f := range b.faces[side] {
		edges, box := f.edges(), f.box.Grow(slack)
		for _, other := range neighbour.faces[side^1] {
			if !box.Overlaps(other.box) {
				continue
			}
			if shared := other.behind(edges); shared.open() {
				all = append(all, opening{from: f.region, to: other.region, box: shared.bounds(), narrow: f.narrow || other.narrow})
			}
		}
	}
	return merge(all)
}
