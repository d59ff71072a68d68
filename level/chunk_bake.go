package level

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// A level is cut into chunks if it is both heavy and wide. Otherwise a client would gain nothing.
const (
	heavyTriangles = 1 << 16 // about 1 MB
	wide           = 512     // metres
)

const (
	// cellSize is the side of a chunk's cell in metres, unless its triangles are longer or it is crowded.
	cellSize = 128
	// A cell with over crowdedCell triangles is quartered, down to smallestCell.
	crowdedCell  = 1 << 13
	smallestCell = 8
)

// cell is a square on the ground, from (x, z) times its size. The grid is fixed in the
// world, so an edit in one place leaves every other cell's bytes as they were.
type cell struct{ size, x, z int32 }

func cellAt(p geom.Vec3, size int32) cell {
	return cell{size, int32(math.Floor(p.X / float64(size))), int32(math.Floor(p.Z / float64(size)))}
}

// order is the cell's place on a Z-order curve, which keeps neighbours together in the list.
func (c cell) order() (code uint64) {
	const origin = 1 << 22 // over any cell's distance from 0
	x, z := uint64(c.x*c.size+origin), uint64(c.z*c.size+origin)
	for bit := range 24 {
		code |= (x>>bit&1 | z>>bit&1<<1) << (2 * bit)
	}
	return code
}

// content is the fixed geometry of a level, or of one chunk.
type content struct {
	triangles []Triangle
	terrain   *terrain
}

func (c content) empty() bool { return len(c.triangles) == 0 && c.terrain == nil }

type cells map[cell]*content

func (cs cells) at(c cell) *content {
	if cs[c] == nil {
		cs[c] = new(content)
	}
	return cs[c]
}

// needsChunks reports whether a level's fixed geometry is worth cutting up.
func needsChunks(all content) bool {
	solid := all.triangles
	if len(solid) < heavyTriangles {
		return false
	}
	var middle geom.Vec3
	for i := range solid {
		middle = middle.Add(solid[i][0])
	}
	middle = middle.Scale(1 / float64(len(solid)))
	// A vast floor or a backdrop does not make a small, detailed scene wide.
	far := 0
	for i := range solid {
		if off := solid[i][0].Sub(middle); max(math.Abs(off.X), math.Abs(off.Z)) > wide/2 {
			far++
		}
	}
	return far >= heavyTriangles/4
}

// cutUp gives each triangle to the cell of its centre. A long one goes to a larger cell, so as not to stretch a small one's box.
func cutUp(all content) cells {
	cs, solid := cells{}, all.triangles
	for i := range solid {
		box, size := solid[i].box(), int32(cellSize)
		for float64(size) < max(box.Size().X, box.Size().Z) {
			size *= 2
		}
		p := cs.at(cellAt(box.Center(), size))
		p.triangles = append(p.triangles, solid[i])
	}
	for _, c := range slices.Collect(maps.Keys(cs)) {
		if c.size == cellSize {
			cs.thin(c)
		}
	}
	return cs
}

// thin moves the triangles of a crowded cell to its quarters.
func (cs cells) thin(c cell) {
	p := cs[c]
	if p == nil || len(p.triangles) <= crowdedCell || c.size == smallestCell {
		return
	}
	delete(cs, c)
	for i := range p.triangles {
		quarter := cs.at(cellAt(p.triangles[i].box().Center(), c.size/2))
		quarter.triangles = append(quarter.triangles, p.triangles[i])
	}
	for i := range int32(4) {
		cs.thin(cell{c.size / 2, 2*c.x + i&1, 2*c.z + i>>1})
	}
}

// bakeChunks bakes each cell, and lists them in a manifest with the rest of the level, which is already baked.
func bakeChunks(cs cells, rest []byte) (*Level, error) {
	if len(cs) > MaxChunks {
		return nil, fmt.Errorf("level: it needs %d chunks, over the limit of %d; check the scale", len(cs), MaxChunks)
	}
	order := slices.SortedFunc(maps.Keys(cs), func(a, b cell) int { return cmp.Or(cmp.Compare(a.order(), b.order()), cmp.Compare(a.size, b.size)) })
	list, held := make([]Chunk, len(order)), make([]*Level, len(order))
	var bounds geom.Box
	for i, c := range order {
		data, _ := bake(Source{}, *cs[c], 0) // there is nothing to refuse
		geometry, err := decodePlain(data)
		if err != nil {
			return nil, err
		}
		delete(cs, c)
		held[i], list[i] = geometry, Chunk{Hash: geometry.hash, Size: len(geometry.encoded), Box: geometry.Bounds()}
		if i == 0 {
			bounds = list[i].Box
		}
		bounds = bounds.Union(list[i].Box)
	}
	l, err := decodeChunked(encodeManifest(list, bounds, rest))
	if err != nil {
		return nil, err
	}
	for i, geometry := range held {
		l.chunks.held[i].Store(geometry)
	}
	l.chunks.whole = true
	return l, nil
}
