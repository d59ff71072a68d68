package level

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

const (
	leafSize = 4  // a node with more triangles than this is split
	maxDepth = 64 // sizes the stacks of queries
)

// node is a box of the bounding volume hierarchy. Nodes are stored depth first,
// so a branch's first child follows it.
type node struct {
	box geom.Box
	// index is a leaf's first triangle, or a branch's second child.
	index int32
	count int32 // of a leaf's triangles; 0 for a branch
}

// overlap is Box.Overlaps without the copies.
func overlap(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X &&
		a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// unite is Box.Union without the copies.
func unite(a, b *geom.Box) {
	a.Min.X, a.Min.Y, a.Min.Z = min(a.Min.X, b.Min.X), min(a.Min.Y, b.Min.Y), min(a.Min.Z, b.Min.Z)
	a.Max.X, a.Max.Y, a.Max.Z = max(a.Max.X, b.Max.X), max(a.Max.Y, b.Max.Y), max(a.Max.Z, b.Max.Z)
}

// within visits the triangles whose boxes meet box, until visit returns false.
func (m *mesh) within(box *geom.Box, visit func(i int32) bool) {
	if len(m.nodes) == 0 {
		return
	}
	var pending [maxDepth]int32
	var spare geom.Box
	for at, depth := int32(0), 0; ; {
		if n := &m.nodes[at]; overlap(&n.box, box) {
			if n.count == 0 {
				pending[depth] = n.index
				at, depth = at+1, depth+1
				continue
			}
			for i := n.index; i < n.index+n.count; i++ {
				if overlap(m.box(i, &spare), box) && !visit(i) {
					return
				}
			}
		}
		if depth == 0 {
			return
		}
		depth--
		at = pending[depth]
	}
}

// along visits the triangles whose boxes the box start meets as it moves by
// delta, near ones first. Visit returns the fraction of delta still of interest.
func (m *mesh) along(start geom.Box, delta geom.Vec3, visit func(i int32) float64) {
	type entry struct {
		node     int32
		fraction float64
	}
	if len(m.nodes) == 0 {
		return
	}
	p := path{start, geom.Vec3{X: 1 / delta.X, Y: 1 / delta.Y, Z: 1 / delta.Z}}
	var pending [maxDepth + 1]entry
	var spare geom.Box
	pending[0] = entry{0, p.enters(&m.nodes[0].box)}
	limit := 1.0
	for depth := 1; depth > 0; {
		depth--
		e := pending[depth]
		if e.fraction > limit {
			continue
		}
		n := &m.nodes[e.node]
		if n.count > 0 {
			for i := n.index; i < n.index+n.count; i++ {
				if p.enters(m.box(i, &spare)) <= limit {
					limit = visit(i)
				}
			}
			continue
		}
		near := entry{e.node + 1, p.enters(&m.nodes[e.node+1].box)}
		far := entry{n.index, p.enters(&m.nodes[n.index].box)}
		if far.fraction < near.fraction {
			near, far = far, near
		}
		pending[depth], pending[depth+1] = far, near
		depth += 2
	}
}

// path is a moving box.
type path struct {
	start   geom.Box
	inverse geom.Vec3 // 1 over each component of the move
}

// enters returns the fraction of the path at which it meets b, or infinity.
func (p *path) enters(b *geom.Box) float64 {
	in, out := narrow(0, 1, b.Min.X-p.start.Max.X, b.Max.X-p.start.Min.X, p.inverse.X)
	in, out = narrow(in, out, b.Min.Y-p.start.Max.Y, b.Max.Y-p.start.Min.Y, p.inverse.Y)
	in, out = narrow(in, out, b.Min.Z-p.start.Max.Z, b.Max.Z-p.start.Min.Z, p.inverse.Z)
	if in > out {
		return math.Inf(1)
	}
	return in
}

// narrow is the slab test for one axis: it cuts a range of fractions to the part between lo
// and hi. A path that lies in a face of the slab gives NaN, which cuts nothing.
func narrow(in, out, lo, hi, inverse float64) (float64, float64) {
	if inverse < 0 {
		lo, hi = hi, lo
	}
	if t := lo * inverse; t > in {
		in = t
	}
	if t := hi * inverse; t < out {
		out = t
	}
	return in, out
}
