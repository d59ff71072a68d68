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
	heavyTiles     = 128     // of terrain: about half as much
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

// cells is fixed geometry, sorted into chunks.
type cells struct {
	all content
	// triangles has indices into those of all, as copies would double what baking needs.
	triangles map[cell][]int32
	terrain   map[cell]*terrain
}

// needsChunks reports whether a level's fixed geometry is worth cutting up.
func needsChunks(all content) bool {
	if t := all.terrain; t != nil && len(t.tiles) >= heavyTiles && max(t.bounds.Size().X, t.bounds.Size().Z) > wide {
		return true
	}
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
	cs := cells{all: all, triangles: map[cell][]int32{}}
	for i := range all.triangles {
		box := all.triangles[i].box()
		c := cellAt(box.Center(), sizeFor(max(box.Size().X, box.Size().Z), cellSize))
		cs.triangles[c] = append(cs.triangles[c], int32(i))
	}
	for _, c := range slices.Collect(maps.Keys(cs.triangles)) {
		if c.size == cellSize {
			cs.thin(c)
		}
	}
	if t := all.terrain; t != nil {
		size := sizeFor(2*tileCells*t.cell, smallestCell)
		cs.terrain = t.windows(func(corner geom.Vec3) cell { return cellAt(corner, size) })
	}
	return cs
}

// sizeFor doubles a cell's size until a length fits in it.
func sizeFor(length float64, size int32) int32 {
	for float64(size) < min(length, 2*MaxCoordinate) {
		size *= 2
	}
	return size
}

// thin moves the triangles of a crowded cell to its quarters.
func (cs cells) thin(c cell) {
	crowd := cs.triangles[c]
	if len(crowd) <= crowdedCell || c.size == smallestCell {
		return
	}
	delete(cs.triangles, c)
	for _, i := range crowd {
		quarter := cellAt(cs.all.triangles[i].box().Center(), c.size/2)
		cs.triangles[quarter] = append(cs.triangles[quarter], i)
	}
	for i := range int32(4) {
		cs.thin(cell{c.size / 2, 2*c.x + i&1, 2*c.z + i>>1})
	}
}

// inOrder lists the cells that have anything.
func (cs cells) inOrder() []cell {
	all := slices.AppendSeq(slices.Collect(maps.Keys(cs.triangles)), maps.Keys(cs.terrain))
	slices.SortFunc(all, func(a, b cell) int { return cmp.Or(cmp.Compare(a.order(), b.order()), cmp.Compare(a.size, b.size)) })
	return slices.Compact(all)
}

// bakeChunks bakes each cell, and lists them in a manifest with the rest of the level, which is already baked.
func bakeChunks(cs cells, rest []byte) (*Level, error) {
	order := cs.inOrder()
	if len(order) > MaxChunks {
		return nil, fmt.Errorf("level: it needs %d chunks, over the limit of %d; check the scale", len(order), MaxChunks)
	}
	list, held := make([]Chunk, len(order)), make([]*Level, len(order))
	var bounds geom.Box
	var triangles []Triangle
	for i, c := range order {
		triangles = triangles[:0]
		for _, index := range cs.triangles[c] {
			triangles = append(triangles, cs.all.triangles[index])
		}
		data, _ := bake(Source{}, content{triangles, cs.terrain[c]}, 0) // there is nothing to refuse
		geometry, err := decodePlain(data)
		if err != nil {
			return nil, err
		}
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
