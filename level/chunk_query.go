package level

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Each chunk answers a query alone, and ties go to the lowest chunk. So no answer depends on a chunk that it does not reach.

// branch is a node of the tree over the chunks: its place in boxes, and its part of the list.
type branch struct {
	*chunks
	at, first, count int
}

func (c *chunks) root() branch { return branch{c, 0, 0, len(c.list)} }

func (b branch) children() (branch, branch) {
	half := b.count / 2
	return branch{b.chunks, b.at + 1, b.first, half}, branch{b.chunks, b.at + 2*half, b.first + half, b.count - half}
}

// build works out the boxes of a branch.
func (b branch) build() geom.Box {
	box := b.list[b.first].Box
	if b.count > 1 {
		low, high := b.children()
		box = low.build().Union(high.build())
	}
	b.boxes[b.at] = box
	return box
}

// within visits the chunks whose boxes meet box, in rising order.
func (b branch) within(box *geom.Box, visit func(i int)) {
	switch {
	case !b.boxes[b.at].Overlaps(*box):
	case b.count == 1:
		visit(b.first)
	default:
		low, high := b.children()
		low.within(box, visit)
		high.within(box, visit)
	}
}

// along casts at the held chunks on a path, near ones first.
func (b branch) along(p *path, first *earliest, cast func(*Level) (Hit, bool)) {
	if b.count == 1 {
		if geometry := b.held[b.first].Load(); geometry == nil {
			b.misses.Add(1)
		} else if hit, ok := cast(geometry); ok {
			first.offer(hit, int32(b.first))
		}
		return
	}
	near, far := b.children()
	toNear, toFar := p.enters(&b.boxes[near.at]), p.enters(&b.boxes[far.at])
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear <= first.hit.Fraction {
		near.along(p, first, cast)
	}
	if toFar <= first.hit.Fraction {
		far.along(p, first, cast)
	}
}

// cast returns the first hit of a box that moves by delta.
func (c *chunks) cast(start geom.Box, delta geom.Vec3, cast func(*Level) (Hit, bool)) (Hit, bool) {
	p, first := path{start, geom.Vec3{X: 1 / delta.X, Y: 1 / delta.Y, Z: 1 / delta.Z}}, nothingYet
	if start.Min.Finite() && delta.Finite() && !math.IsInf(p.enters(&c.boxes[0]), 1) {
		c.root().along(&p, &first, cast)
	}
	return first.result()
}

func (c *chunks) ray(from, to geom.Vec3) (Hit, bool) {
	return c.cast(geom.BoxAt(from).Grow(padding), to.Sub(from), func(l *Level) (Hit, bool) { return l.Ray(from, to) })
}

func (c *chunks) sweep(capsule Capsule, delta geom.Vec3) (Hit, bool) {
	return c.cast(capsule.box(), delta, func(l *Level) (Hit, bool) { return l.Sweep(capsule, delta) })
}

func (c *chunks) overlap(capsule Capsule) (deepest Contact, ok bool) {
	c.each(capsule.box(), func(l *Level) {
		if contact, _ := l.Overlap(capsule); contact.Depth > deepest.Depth {
			deepest = contact
		}
	})
	return deepest, deepest.Depth > 0
}

// each visits the held chunks whose boxes meet box, in rising order.
func (c *chunks) each(box geom.Box, visit func(*Level)) {
	c.root().within(&box, func(i int) {
		if geometry := c.held[i].Load(); geometry != nil {
			visit(geometry)
		}
	})
}

// only returns the chunk that has all that is in a box, or nil if there is no such one or it is not held.
func (c *chunks) only(box geom.Box) (one *Level) {
	count := 0
	c.root().within(&box, func(i int) {
		if l := c.held[i].Load(); l == nil || l.Bounds().Overlaps(box) {
			one, count = l, count+1
		}
	})
	if count > 1 {
		return nil
	}
	return one
}

func (c *chunks) triangles() []Triangle {
	if cached := c.mesh.Load(); cached != nil {
		return *cached
	}
	var all []Triangle
	c.each(c.bounds, func(l *Level) { all = append(all, l.Triangles()...) })
	if c.whole {
		c.mesh.Store(&all)
	}
	return all
}
