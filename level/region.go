package level

import "github.com/gaitnet/gait/geom"

// Region makes many small queries in one place cheap, by searching the level
// once for all of them. It gives exactly the level's answers: a query that
// leaves the region's box is only slower.
//
// Call [Region.Focus] first. A Region serves one goroutine at a time.
type Region struct {
	whole     *Level
	level     *Level // that, or the one chunk of it that is in the box
	box       geom.Box
	count     int
	triangles [512]int32
	boxes     [512]geom.Box
	crowded   bool // the box holds more triangles than fit, or is not in one chunk
	// made keeps the first triangles of a mesh that is not expanded, each once a query has needed it.
	made   [64]madeTriangle
	isMade uint64
	spare  Triangle
}

type madeTriangle struct {
	Triangle
	normal geom.Vec3
}

// Focus moves the region to a box of a level.
func (r *Region) Focus(l *Level, box geom.Box) {
	r.whole, r.level, r.box, r.count, r.crowded, r.isMade = l, l, box, 0, false, 0
	if l.chunks != nil {
		l = l.chunks.only(box)
		r.level, r.crowded = l, l == nil
		if r.crowded {
			return
		}
	}
	l.within(&r.box, func(i int32) bool {
		r.crowded = r.count == len(r.triangles)
		if r.crowded {
			return false
		}
		r.triangles[r.count], r.boxes[r.count] = i, *l.box(i, &r.boxes[r.count])
		r.count++
		return true
	})
}

// triangle returns the kth of the region's triangles, and its normal.
func (r *Region) triangle(k int) (*Triangle, geom.Vec3) {
	if r.level.faces != nil || k >= len(r.made) {
		return r.level.triangle(r.triangles[k], &r.spare)
	}
	m := &r.made[k]
	if r.isMade>>k&1 == 0 {
		_, m.normal = r.level.triangle(r.triangles[k], &m.Triangle)
		r.isMade |= 1 << k
	}
	return &m.Triangle, m.normal
}

// Ray is [Level.Ray].
func (r *Region) Ray(from, to geom.Vec3) (Hit, bool) {
	q := rayQuery{earliest: nothingYet, level: r.level, from: from, delta: to.Sub(from)}
	box := geom.BoxAt(from).Grow(padding)
	stretch(&box, q.delta)
	if !r.holds(&box) {
		return r.whole.Ray(from, to)
	}
	for k := range r.boxes[:r.count] {
		if overlap(&r.boxes[k], &box) {
			t, normal := r.triangle(k)
			q.test(t, normal, r.triangles[k])
		}
	}
	r.level.terrain.ray(&q)
	return q.result()
}

// Sweep is [Level.Sweep].
func (r *Region) Sweep(c Capsule, delta geom.Vec3) (Hit, bool) {
	box := c.box()
	stretch(&box, delta)
	if !r.holds(&box) {
		return r.whole.Sweep(c, delta)
	}
	q := sweepQuery{earliest: nothingYet, level: r.level, axis: c.axis(), radius: c.Radius, delta: delta}
	for k := range r.boxes[:r.count] {
		if overlap(&r.boxes[k], &box) {
			t, normal := r.triangle(k)
			q.test(t, normal, r.triangles[k])
		}
	}
	r.level.terrain.sweep(&q, &c)
	return q.result()
}

// Overlap is [Level.Overlap].
func (r *Region) Overlap(c Capsule) (Contact, bool) {
	box := c.box()
	if !r.holds(&box) {
		return r.whole.Overlap(c)
	}
	q := overlapQuery{level: r.level, axis: c.axis(), radius: c.Radius}
	for k := range r.boxes[:r.count] {
		if overlap(&r.boxes[k], &box) {
			q.test(r.triangle(k))
		}
	}
	r.level.terrain.overlap(&q, &box)
	return q.contact, q.contact.Depth > 0
}

// holds reports whether the region lists every triangle in b.
func (r *Region) holds(b *geom.Box) bool {
	return !r.crowded &&
		r.box.Min.X <= b.Min.X && b.Max.X <= r.box.Max.X &&
		r.box.Min.Y <= b.Min.Y && b.Max.Y <= r.box.Max.Y &&
		r.box.Min.Z <= b.Min.Z && b.Max.Z <= r.box.Max.Z
}

// stretch grows b to hold all that it passes as it moves by delta.
func stretch(b *geom.Box, delta geom.Vec3) {
	extend(&b.Min.X, &b.Max.X, delta.X)
	extend(&b.Min.Y, &b.Max.Y, delta.Y)
	extend(&b.Min.Z, &b.Max.Z, delta.Z)
}

func extend(lo, hi *float64, by float64) {
	if by < 0 {
		*lo += by
	} else {
		*hi += by
	}
}
