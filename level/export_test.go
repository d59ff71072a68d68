package level

import "github.com/gaitnet/gait/geom"

// The queries without the tree: each tries every triangle.

func (l *Level) BruteRay(from, to geom.Vec3) (Hit, bool) {
	q := rayQuery{nothingYet, l, from, to.Sub(from)}
	for i := range l.triangles {
		q.try(int32(i))
	}
	return q.result()
}

func (l *Level) BruteSweep(c Capsule, delta geom.Vec3) (Hit, bool) {
	q := sweepQuery{nothingYet, l, c.axis(), c.Radius, delta}
	for i := range l.triangles {
		q.try(int32(i))
	}
	return q.result()
}

func (l *Level) BruteOverlap(c Capsule) (Contact, bool) {
	q := overlapQuery{level: l, axis: c.axis(), radius: c.Radius}
	for i := range l.triangles {
		q.try(int32(i))
	}
	return q.contact, q.contact.Depth > 0
}

// Encode writes any tree, including ones that Bake never would.
var Encode = encode

// BakePlain and BakeInChunks bake a source in one form, whatever its size.
func BakePlain(src Source) (*Level, error) { return bakeCut(src, func(content) bool { return false }) }

func BakeInChunks(src Source) (*Level, error) {
	return bakeCut(src, func(content) bool { return true })
}
