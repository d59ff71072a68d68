package level

import "github.com/gaitnet/gait/geom"

// The queries without the tree: each tries every triangle.

func (l *Level) BruteRay(from, to geom.Vec3) (Hit, bool) {
	q := rayQuery{earliest: nothingYet, level: l, from: from, delta: to.Sub(from)}
	for i := range l.count {
		q.try(int32(i))
	}
	return q.result()
}

func (l *Level) BruteSweep(c Capsule, delta geom.Vec3) (Hit, bool) {
	q := sweepQuery{earliest: nothingYet, level: l, axis: c.axis(), radius: c.Radius, delta: delta}
	for i := range l.count {
		q.try(int32(i))
	}
	return q.result()
}

func (l *Level) BruteOverlap(c Capsule) (Contact, bool) {
	q := overlapQuery{level: l, axis: c.axis(), radius: c.Radius}
	for i := range l.count {
		q.try(int32(i))
	}
	return q.contact, q.contact.Depth > 0
}

// Encode writes any tree, including ones that Bake never would.
func Encode(triangles []Triangle, splits []int, spawns []Spawn) []byte {
	var order, narrow []int32
	for i := range triangles {
		order = append(order, int32(i))
	}
	for _, first := range splits {
		narrow = append(narrow, int32(first))
	}
	return encode(triangles, order, narrow, spawns)
}

// Unexpanded returns the level as it would be held if it were large.
func (l *Level) Unexpanded() (*Level, error) { return decodePlain(l.encoded) }

// BakePlain and BakeInChunks bake a source in one form, whatever its size.
func BakePlain(src Source) (*Level, error) { return bakeCut(src, func(content) bool { return false }) }

func BakeInChunks(src Source) (*Level, error) {
	return bakeCut(src, func(content) bool { return true })
}
