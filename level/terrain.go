package level

import (
	"cmp"

	"github.com/gaitnet/gait/geom"
)

// terrain is a baked [Heightfield], or the part of one that is loaded. It keeps
// the samples, in tiles, and makes triangles only as a query needs them.
type terrain struct {
	grid
	// tiles covers the tiles in extent, row by row. One that is all holes, or not loaded, is nil.
	tiles  []*tile
	extent area

	area   area
	span   span
	bounds geom.Box
}

// Terrain returns the level's heightfield in tiles of 65 by 65 samples, for drawing, or nil if it has none.
// Cells past the heightfield's edge are holes. The samples are shared: do not change them.
func (l *Level) Terrain() (tiles []Heightfield) {
	if l.chunks != nil {
		l.chunks.each(l.chunks.bounds, func(chunk *Level) { tiles = append(tiles, chunk.Terrain()...) })
	} else if l.terrain != nil {
		for _, tl := range l.terrain.tiles {
			if tl != nil {
				tiles = append(tiles, tl.heightfield(&l.terrain.grid))
			}
		}
	}
	return tiles
}

// TerrainHeight returns the height of the terrain at a place, whatever stands on it. It fails where there is none.
func (l *Level) TerrainHeight(x, z float64) (y float64, ok bool) {
	if l.chunks != nil {
		l.chunks.each(geom.BoxAt(geom.Vec3{X: x, Z: z}).Grow(geom.Vec3{Y: MaxCoordinate}), func(chunk *Level) {
			if !ok {
				y, ok = chunk.TerrainHeight(x, z)
			}
		})
	} else if l.terrain != nil {
		return l.terrain.height(x, z)
	}
	return y, ok
}

func newTerrain(g grid, tiles []*tile) *terrain {
	t := &terrain{grid: g, extent: noArea, area: noArea, span: noSpan}
	for _, tl := range tiles {
		t.extent = t.extent.union(oneCell(tl.x/tileCells, tl.z/tileCells))
		t.area, t.span = t.area.union(tl.area), t.span.union(tl.span)
	}
	t.bounds = g.box(t.area, t.span)
	t.tiles = make([]*tile, (t.extent.x1-t.extent.x0)*(t.extent.z1-t.extent.z0))
	for _, tl := range tiles {
		t.tiles[t.slot(tl.x, tl.z)] = tl
	}
	return t
}

func (t *terrain) checkBounds() error {
	return cmp.Or(checkPoint(t.bounds.Min), checkPoint(t.bounds.Max))
}

// slot returns the index in tiles for a cell.
func (t *terrain) slot(x, z int) int {
	return (int(uint(z)/tileCells)-t.extent.z0)*(t.extent.x1-t.extent.x0) + int(uint(x)/tileCells) - t.extent.x0
}

// corners is [tile.corners] for any cell in the terrain's area.
func (t *terrain) corners(x, z int) (corners [4]uint16, solid bool) {
	if tl := t.tiles[t.slot(x, z)]; tl != nil {
		return tl.corners(x, z)
	}
	return corners, false
}

// windows cuts the terrain into parts that share its memory, by a key for the least corner of each tile.
func (t *terrain) windows(key func(corner geom.Vec3) cell) map[cell]*terrain {
	sorted := map[cell][]*tile{}
	for _, tl := range t.tiles {
		if tl != nil {
			k := key(geom.Vec3{X: t.x(tl.x), Z: t.z(tl.z)})
			sorted[k] = append(sorted[k], tl)
		}
	}
	windows := make(map[cell]*terrain, len(sorted))
	for k, tiles := range sorted {
		windows[k] = newTerrain(t.grid, tiles)
	}
	return windows
}

func (t *terrain) height(x, z float64) (y float64, ok bool) {
	at := geom.BoxAt(geom.Vec3{X: x, Z: z})
	a := t.cellsIn(&at, t.area) // several, on a line between cells
	for row := a.z0; row < a.z1; row++ {
		for column := a.x0; column < a.x1; column++ {
			c, solid := t.corners(column, row)
			if !solid {
				continue
			}
			u, v, side := (x-t.x(column))/t.cell, (z-t.z(row))/t.cell, t.y(c[1])
			if v > u {
				u, v, side = v, u, t.y(c[2])
			}
			return t.y(c[0]) + float64(u*(side-t.y(c[0]))) + float64(v*(t.y(c[3])-side)), true
		}
	}
	return 0, false
}
