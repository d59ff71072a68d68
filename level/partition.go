package level

import "slices"

const (
	// Past this depth nodes are split in half, which keeps any level within maxDepth.
	halvingDepth = 40
	// batch is the most triangles whose boxes are kept at once. They fit in a processor's cache.
	batch = 1 << 14
)

// item is a triangle being sorted into the tree.
type item struct {
	box      limits
	triangle int32
}

func (it *item) set(triangles []Triangle, i int32) {
	a, b, c := &triangles[i][0], &triangles[i][1], &triangles[i][2]
	it.box[0], it.box[3] = min(a.X, b.X, c.X), min(-a.X, -b.X, -c.X)
	it.box[1], it.box[4] = min(a.Y, b.Y, c.Y), min(-a.Y, -b.Y, -c.Y)
	it.box[2], it.box[5] = min(a.Z, b.Z, c.Z), min(-a.Z, -b.Z, -c.Z)
	it.triangle = i
}

// partition shapes the tree. It returns the indices of the triangles in the order
// of the leaves and, depth first, how many go to the first child of each branch.
func partition(triangles []Triangle) (order, splits []int32) {
	order = make([]int32, len(triangles))
	for i := range order {
		order[i] = int32(i)
	}
	s := shaper{triangles: triangles, items: make([]item, min(batch, len(order))), splits: make([]int32, 0, len(order)*3/8)}
	s.splitMany(order, s.centers(order), 0)
	return order, s.splits
}

type shaper struct {
	triangles []Triangle
	items     []item
	cutter    cutter
	splits    []int32
}

func (s *shaper) load(order []int32) []item {
	items := s.items[:len(order)]
	for i, triangle := range order {
		items[i].set(s.triangles, triangle)
	}
	return items
}

func (s *shaper) centers(order []int32) limits {
	centers := noLimits
	for some := range slices.Chunk(order, batch) {
		centers.includeCenters(s.load(some))
	}
	return centers
}

// splitMany is split for any number of triangles, a batch at a time. It is told the limits of their centres.
func (s *shaper) splitMany(order []int32, centers limits, depth int) {
	if len(order) <= batch {
		items := s.load(order)
		s.split(items, depth)
		for i := range items {
			order[i] = items[i].triangle
		}
		return
	}
	s.cutter.start(centers)
	for some := range slices.Chunk(order, batch) {
		s.cutter.sort(s.load(some))
	}
	first, before, after := len(order)/2, noLimits, noLimits
	if c, ok := s.cutter.cheapest(); ok && depth < halvingDepth {
		first = 0
		var it [1]item
		for i, triangle := range order {
			it[0].set(s.triangles, triangle)
			if c.sendsFirst(&it[0]) {
				before.includeCenters(it[:])
				order[first], order[i] = triangle, order[first]
				first++
			} else {
				after.includeCenters(it[:])
			}
		}
	} else {
		before, after = s.centers(order[:first]), s.centers(order[first:])
	}
	s.splits = append(s.splits, int32(first))
	s.splitMany(order[:first], before, depth+1)
	s.splitMany(order[first:], after, depth+1)
}

func (s *shaper) split(items []item, depth int) {
	if len(items) <= leafSize {
		return
	}
	centers := noLimits
	centers.includeCenters(items)
	s.cutter.start(centers)
	s.cutter.sort(items)
	first := len(items) / 2
	if c, ok := s.cutter.cheapest(); ok && depth < halvingDepth {
		first = 0
		for i := range items {
			if c.sendsFirst(&items[i]) {
				items[first], items[i] = items[i], items[first]
				first++
			}
		}
	}
	s.splits = append(s.splits, int32(first))
	s.split(items[:first], depth+1)
	s.split(items[first:], depth+1)
}
