package nav

import (
	"github.com/gaitnet/gait/internal/store/digest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/bake"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// Store keeps tiles from one run to the next. Its methods may be called from any goroutine, and are never called in a tick of a server's room.
type Store interface {
	// Load returns what was saved under a key, or nil. A damaged tile is baked again.
	Load(key Key) []byte
	Save(key Key, tile []byte)
}

// OnDemand returns a mesh for a level that is too large to [Bake]. It is ready at once, and has no polygons of its
// own: a search bakes the tiles that it needs. The store may be nil.
func OnDemand(l *level.Level, p move.Params, store Store) (*Mesh, error) {
	if err := checkInput(l, &p); err != nil {
		return nil, err
	}
	m := &Mesh{key: KeyOf(l, p), scale: scaleOf(&p), tiles: new(cache), store: store}
	m.own, _ = NewMap(m, l, p) // a bad marker is only left out
	return m, nil
}

// OnDemand reports whether the mesh is from [OnDemand], or was decoded from one that is.
func (m *Mesh) OnDemand() bool { return len(m.polygons) == 0 }

// Large reports whether a level is better served by [OnDemand] than by [Bake], which would take a long time.
func Large(l *level.Level, p move.Params) bool {
	const mostTriangles, mostTiles = 500_000, 1000
	width := bake.CellSize(p) * bake.TileCells
	// Other levels may owe their width to a plain floor, which needs no tiles.
	detailed := len(l.Chunks()) > 0 || l.Terrain() != nil
	return l.TriangleCount() > mostTriangles || detailed && mapArea(l, &p) > mostTiles*width*width
}

// mapArea returns the square metres of a level that are within a character's bounds.
func mapArea(l *level.Level, p *move.Params) float64 {
	box, bounds := l.Bounds(), p.Bounds
	if bounds.Min.X != 0 || bounds.Max.X != 0 {
		box.Min.X, box.Max.X = max(box.Min.X, bounds.Min.X), min(box.Max.X, bounds.Max.X)
	}
	if bounds.Min.Z != 0 || bounds.Max.Z != 0 {
		box.Min.Z, box.Max.Z = max(box.Min.Z, bounds.Min.Z), min(box.Max.Z, bounds.Max.Z)
	}
	return box.Size().X * box.Size().Z
}

// bakeMark changes with the bake, so that a store does not keep a worse tile for ever.
const bakeMark = 1

// stored returns the polygons of an unchanged tile from the store, or else bakes them and saves them there.
func (m *Mesh) stored(key partKey, s scale, bakeTile func() []lattice.Polygon) []lattice.Polygon {
	if m.store == nil {
		return bakeTile()
	}
	name := Key(digest.Sum(appendFloats(append([]byte{bakeMark}, key.size[:]...), float64(key.at.X), float64(key.at.Z))))
	if found, _, shapes, err := decodeShapes(m.store.Load(name)); err == nil && found == name {
		return shapes
	}
	shapes := bakeTile()
	m.store.Save(name, encode(name, s, shapes))
	return shapes
}
