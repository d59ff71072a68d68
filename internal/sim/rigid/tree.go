package rigid

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
)

// tree finds boxes that overlap. It is built anew for each step, and a node is split only once
// queries keep coming to it, so the parts of a world where nothing moves cost little.
type tree struct {
	boxes []geom.Box
	order []int32
	nodes []treeNode
	found []int32
}

type treeNode struct {
	box geom.Box
	// The node holds order[from:to]. Its children, if it has any, are at child and child+1.
	from, to, child, visits int32
}

// reset starts again from the boxes as they are now.
func (t *tree) reset() {
	t.order = resize(t.order, len(t.boxes))
	for i := range t.order {
		t.order[i] = int32(i)
	}
	t.nodes = append(t.nodes[:0], treeNode{to: int32(len(t.order))})
}

// query returns the indices of the boxes that overlap a box, in order. The slice is valid until the next query.
func (t *tree) query(box *geom.Box) []int32 {
	t.found = t.found[:0]
	t.visit(0, box)
	sortNumbers(t.found)
	return t.found
}

func (t *tree) visit(at int32, box *geom.Box) {
	const leafSize, patience = 12, 6
	n := &t.nodes[at]
	if n.child == 0 {
		n.visits++
		if n.to-n.from <= leafSize || n.visits <= patience {
			for _, i := range t.order[n.from:n.to] {
				if overlap(&t.boxes[i], box) {
					t.found = append(t.found, i)
				}
			}
			return
		}
		t.split(at)
	}
	for child := t.nodes[at].child; child <= t.nodes[at].child+1; child++ {
		if overlap(&t.nodes[child].box, box) {
			t.visit(child, box)
		}
	}
}

// split parts a node's boxes at their mean, along the axis on which a sample of them is most spread.
func (t *tree) split(at int32) {
	from, to := t.nodes[at].from, t.nodes[at].to
	var mean, spread, axis vec
	count := 0.0
	for i := from; i < to; i += (to-from)/16 + 1 {
		p := t.boxes[t.order[i]].Min.Add(t.boxes[t.order[i]].Max)
		count++
		d := p.Sub(mean)
		mean = mean.Add(d.Scale(1 / count))
		spread = spread.Add(times(d, p.Sub(mean)))
	}
	switch {
	case spread.X >= spread.Y && spread.X >= spread.Z:
		axis.X = 1
	case spread.Y >= spread.Z:
		axis.Y = 1
	default:
		axis.Z = 1
	}
	middle, pivot := from, mean.Dot(axis)
	for i := from; i < to; i++ {
		if b := &t.boxes[t.order[i]]; b.Min.Add(b.Max).Dot(axis) < pivot {
			t.order[i], t.order[middle] = t.order[middle], t.order[i]
			middle++
		}
	}
	if middle == from || middle == to {
		middle = (from + to) / 2
	}
	t.nodes[at].child = int32(len(t.nodes))
	t.addNode(from, middle)
	t.addNode(middle, to)
}

func (t *tree) addNode(from, to int32) {
	t.nodes = append(t.nodes, treeNode{box: emptyBox, from: from, to: to})
	box := &t.nodes[len(t.nodes)-1].box
	for _, i := range t.order[from:to] {
		include(box, &t.boxes[i])
	}
}

// overlap is Box.Overlaps without the copies.
func overlap(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X &&
		a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// include grows a box to hold another.
func include(a, b *geom.Box) {
	a.Min = vec{X: convex.Min(a.Min.X, b.Min.X), Y: convex.Min(a.Min.Y, b.Min.Y), Z: convex.Min(a.Min.Z, b.Min.Z)}
	a.Max = vec{X: convex.Max(a.Max.X, b.Max.X), Y: convex.Max(a.Max.Y, b.Max.Y), Z: convex.Max(a.Max.Z, b.Max.Z)}
}

// stretch grows a box to hold itself after a move, and then by a margin.
func stretch(b *geom.Box, move vec, margin float64) {
	ahead := vec{X: convex.Positive(move.X), Y: convex.Positive(move.Y), Z: convex.Positive(move.Z)}
	b.Min, b.Max = b.Min.Add(move.Sub(ahead)).Sub(cube(margin)), b.Max.Add(ahead).Add(cube(margin))
}

func times(a, b vec) vec {
	return vec{X: float64(a.X * b.X), Y: float64(a.Y * b.Y), Z: float64(a.Z * b.Z)}
}
