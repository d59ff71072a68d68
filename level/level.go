// Package level holds the solid triangles of a world, and answers rays, capsule
// sweeps and overlaps against them with the same bits on every processor.
package level

import (
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// The limits of a level.
const (
	// MaxCoordinate is how far from the origin, on each axis, a vertex or spawn may be.
	MaxCoordinate = 1e6
	// MaxTriangles is the most solid triangles that a level may have, with those of its platforms and pieces.
	MaxTriangles = 1 << 24
	// MaxPlatforms is the most platforms that a level may have.
	MaxPlatforms = 1023
	// MaxMarkers is the most markers that a level may have.
	MaxMarkers = 1 << 14
	// MaxName is the most bytes in the name of a platform, a marker, a body or its kind.
	MaxName = 255
	// MaxExtras is the most bytes in one marker's extras.
	MaxExtras = 1 << 14
)

// Level is a baked world. It never changes, so any number of goroutines may
// query it at once. Queries allocate nothing.
type Level struct {
	mesh
	terrain   *terrain
	spawns    []Spawn
	platforms []BakedPlatform
	markers   []Marker
	bodies    []Body
	pieces    pieces
	chunks    *chunks // nil unless the level is large; they then have all its triangles and terrain
	encoded   []byte
	hash      Hash
}

// Hash identifies a baked level.
type Hash [32]byte

// String returns the hash in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Flat returns a floor at y = 0 that reaches [MaxCoordinate] in every direction.
func Flat() *Level {
	const m = MaxCoordinate
	a, b, c, d := geom.Vec3{X: -m, Z: -m}, geom.Vec3{X: -m, Z: m}, geom.Vec3{X: m, Z: m}, geom.Vec3{X: m, Z: -m}
	l, err := Bake(Source{Triangles: []Triangle{{a, b, c}, {a, c, d}}})
	if err != nil {
		panic(err) // the source is constant
	}
	return l
}

// Bounds returns the box around all static triangles, terrain and parts.
func (l *Level) Bounds() geom.Box {
	var all [3]geom.Box
	boxes := all[:0]
	if l.chunks != nil {
		boxes = append(boxes, l.chunks.bounds)
	} else if len(l.nodes) > 0 {
		boxes = append(boxes, l.nodes[0].box)
	}
	if l.terrain != nil {
		boxes = append(boxes, l.terrain.bounds)
	}
	if parts := l.pieces.nodes; len(parts) > 0 {
		boxes = append(boxes, parts[0].box)
	}
	for i := 1; i < len(boxes); i++ {
		all[0] = all[0].Union(boxes[i])
	}
	return all[0]
}

// empty reports whether the level has no triangles or terrain of its own.
func (l *Level) empty() bool { return l.count == 0 && l.terrain == nil }

// Triangles returns the static triangles, in an order of the level's choosing. Terrain's are not among them.
// The slice may be shared: do not change it.
func (l *Level) Triangles() []Triangle {
	if l.chunks != nil {
		return l.chunks.triangles()
	}
	if l.triangles == nil {
		return l.appendAll(nil)
	}
	return l.triangles
}

// AllTriangles yields [Level.Triangles] one by one, which spares a large level from making them all.
func (l *Level) AllTriangles() iter.Seq[Triangle] {
	return func(yield func(Triangle) bool) {
		more := true
		each := func(part *Level) {
			for i := int32(0); more && int(i) < part.count; i++ {
				more = yield(part.at(i))
			}
		}
		each(l)
		if l.chunks != nil {
			l.chunks.each(l.chunks.bounds, each)
		}
	}
}

// TriangleCount is the length of [Level.Triangles], which a large level would have to make.
func (l *Level) TriangleCount() int {
	n := l.count
	if l.chunks != nil {
		l.chunks.each(l.chunks.bounds, func(chunk *Level) { n += chunk.count })
	}
	return n
}

// Spawns returns the spawns that the source named. There may be none.
func (l *Level) Spawns() []Spawn { return slices.Clone(l.spawns) }

// Bytes returns the baked form, which [Decode] reads. Of a level that is not [Level.Whole], that is the manifest.
func (l *Level) Bytes() []byte {
	if l.chunks != nil && l.chunks.whole {
		return l.chunks.appendTo(l.Manifest())
	}
	return l.Manifest()
}

// Hash returns the SHA-256 of [Level.Manifest].
func (l *Level) Hash() Hash { return l.hash }

func checkPoint(p geom.Vec3) error {
	if math.Abs(p.X) <= MaxCoordinate && math.Abs(p.Y) <= MaxCoordinate && math.Abs(p.Z) <= MaxCoordinate {
		return nil
	}
	if !p.Finite() {
		return fmt.Errorf("(%g, %g, %g) is not finite", p.X, p.Y, p.Z)
	}
	return fmt.Errorf("(%g, %g, %g) is over %g km from the origin; check the scale", p.X, p.Y, p.Z, MaxCoordinate/1000)
}

func checkSpawn(s Spawn) error {
	if !geom.Finite(s.Yaw) {
		return errors.New("the yaw is not finite")
	}
	return checkPoint(s.Pos)
}
