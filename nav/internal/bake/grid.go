package bake

import (
	"math"
	"slices"
	"sync"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// TileCells is the side of a tile.
const TileCells = tileCells

// Grid is how a level is cut into tiles for one size of character. [Polygons] cuts it the same way, so
// a tile that is baked alone fits those that were baked together.
type Grid struct {
	Params move.Params
	// X0 and Z0 are where tile 0, 0 starts, in cells.
	X0, Z0 int32
}

// NewGrid returns the grid of a level.
func NewGrid(l *level.Level, p move.Params) Grid {
	whole := (&baker{params: p, cell: CellSize(p)}).extentOf(l.Bounds())
	return Grid{p, whole.x0, whole.z0}
}

// Place is a tile's column and row.
type Place struct{ X, Z int32 }

// Holding returns the tile that holds a point, which is in cells.
func (g *Grid) Holding(x, z float64) Place {
	index := func(cells float64, origin int32) int32 {
		return int32(math.Floor(geom.Clamp((cells-float64(origin))/tileCells, -1<<23, 1<<23)))
	}
	return Place{index(x, g.X0), index(z, g.Z0)}
}

// Corner returns where a tile starts, in cells.
func (g *Grid) Corner(at Place) (x, z int32) { return g.X0 + at.X*tileCells, g.Z0 + at.Z*tileCells }

// Box returns the part of the world, of any height, that is within a margin of what can affect a tile.
func (g *Grid) Box(at Place, margin float64) geom.Box {
	x, z := g.Corner(at)
	return boxOf(&g.Params, rect{x, z, x + tileCells, z + tileCells}, margin)
}

func boxOf(p *move.Params, r rect, margin float64) geom.Box {
	cell := CellSize(*p)
	margin += p.Radius + float64((apron+1)*cell)
	corner := func(x, z int32) geom.Vec3 { return geom.Vec3{X: float64(x), Z: float64(z)}.Scale(cell) }
	return geom.Box{Min: corner(r.x0, r.z0), Max: corner(r.x1, r.z1)}.Grow(geom.Vec3{X: margin, Y: 2 * level.MaxCoordinate, Z: margin})
}

// Order is what to bake in a tile, besides its scene.
type Order struct {
	// Known are the tile's polygons from before some changes, which are within the boxes Changed.
	// Elsewhere they save testing each step again, which is most of a bake.
	Known   []lattice.Polygon
	Changed []geom.Box
	// Allows, if set, says where the feet may be on the level itself.
	Allows func(feet geom.Vec3) bool
	// AreaAt, if set, numbers the area that a place is in. No polygon spans two.
	AreaAt func(feet geom.Vec3) int32
}

// scratch keeps the memory of bakers that are done.
var scratch = sync.Pool{New: func() any { return new(baker) }}

// Tile bakes one tile, and returns its polygons and the area of each. The grid's parameters must be valid.
func (g *Grid) Tile(scene *Scene, at Place, o Order) (polygons []lattice.Polygon, areas []int32) {
	b := scratch.Get().(*baker)
	defer scratch.Put(b)
	if b.start(scene, g.Params, g.Box(at, 0)) != nil {
		return nil, nil
	}
	// A solid may stand beyond the level's own bounds.
	const far = level.MaxCoordinate
	limits := b.extentOf(geom.Box{Min: geom.Vec3{X: -far, Z: -far}, Max: geom.Vec3{X: far, Z: far}})
	x, z := g.Corner(at)
	t := b.withAllFaces(rect{max(x, limits.x0), max(z, limits.z0), min(x+tileCells, limits.x1), min(z+tileCells, limits.z1)})
	if t.x0 >= t.x1 || t.z0 >= t.z1 {
		return nil, nil
	}
	if b.narrow(&t) && o.Allows == nil && o.AreaAt == nil && b.coverPlain(t) {
		return b.polygons, make([]int32, len(b.polygons))
	}
	b.findFootings(t)
	b.markChanged(o.Changed)
	for i := range b.nodes {
		if n := &b.nodes[i]; o.Allows != nil && n.footing < slipping && !n.face.added && !o.Allows(b.feet(n)) {
			n.footing = nearBrink
		}
	}
	b.linkKnown(o.Known, t.rect)
	b.linkNodes(t.rect)
	for area, cells := range b.byArea(b.findCells(), o.AreaAt) {
		b.partition(cells, t.rect)
		areas = append(areas, slices.Repeat([]int32{int32(area)}, len(b.polygons)-len(areas))...)
	}
	return b.polygons, areas
}

// byArea sorts cells into a list for each area, with a label of its own.
func (b *baker) byArea(cells []int32, areaAt func(geom.Vec3) int32) (lists [][]int32) {
	if areaAt == nil {
		return [][]int32{cells}
	}
	for _, c := range cells {
		area := int(areaAt(b.feet(&b.nodes[c]).Add(geom.Vec3{X: 0.5, Z: 0.5}.Scale(b.cell))))
		for len(lists) <= area {
			lists = append(lists, nil)
		}
		lists[area] = append(lists[area], c)
	}
	for _, list := range lists {
		b.relabel(list)
	}
	return lists
}
