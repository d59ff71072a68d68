package bake

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

const (
	// tileCells is the side of a tile.
	tileCells = 96
	// apron is how many cells around a tile can affect it.
	apron = brinkCells + gapCells
	// maxTiles stops a level in the wrong units from baking for hours.
	maxTiles = 1 << 18
	// maxRimTiles does the same for a few vast faces, whose every edge is sampled.
	maxRimTiles = 1 << 12
	// vastTiles is how many tiles a face must span to be vast.
	vastTiles = 64
	// maxReach is how far from the origin a mesh goes, in metres. It keeps the rim
	// of an endless floor out of the bake.
	maxReach = 100_000
)

// rect is a part of the lattice. It includes the points on all four sides.
type rect struct{ x0, z0, x1, z1 int32 }

func (r rect) grow(by int32) rect { return rect{r.x0 - by, r.z0 - by, r.x1 + by, r.z1 + by} }

func (r rect) holds(x, z int32) bool { return r.x0 <= x && x <= r.x1 && r.z0 <= z && z <= r.z1 }

func (r rect) corners() [4][2]int32 {
	return [4][2]int32{{r.x0, r.z0}, {r.x1, r.z0}, {r.x1, r.z1}, {r.x0, r.z1}}
}

// halves cuts r across its longer side, a multiple of unit from its start.
func (r rect) halves(unit int32) (low, high rect) {
	middle := func(from, to int32) int32 { return from + (to-from+unit-1)/unit/2*unit }
	low, high = r, r
	if r.x1-r.x0 >= r.z1-r.z0 {
		low.x1 = middle(r.x0, r.x1)
		high.x0 = low.x1
	} else {
		low.z1 = middle(r.z0, r.z1)
		high.z0 = low.z1
	}
	return low, high
}

// tile is a part of the map with the faces that matter there.
type tile struct {
	rect
	faces []int32
}

// plan halves the map until each part is a tile, or is so plain that its polygons are known
// at once. Open ground therefore costs almost nothing.
func (b *baker) plan(ctx context.Context, bounds geom.Box) ([]tile, error) {
	whole := b.withAllFaces(b.extentOf(bounds))
	if whole.x0 >= whole.x1 || whole.z0 >= whole.z1 {
		return nil, nil
	}
	var tiles []tile
	rimTiles := 0
	for pending := []tile{whole}; len(pending) > 0 && ctx.Err() == nil; {
		t := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		plain := b.narrow(&t)
		switch {
		case plain && b.coverPlain(t):
		case max(t.x1-t.x0, t.z1-t.z0) > tileCells:
			low, high := t.halves(tileCells)
			pending = append(pending, tile{high, t.faces}, tile{low, t.faces})
		case len(tiles) == maxTiles:
			return nil, fmt.Errorf("the level has detail in over %d tiles of %.3g m; check its scale, or set Params.Bounds", maxTiles, tileCells*b.cell)
		default:
			tiles = append(tiles, t)
			if b.onlyVast(t) {
				rimTiles++
			}
			if rimTiles > maxRimTiles {
				return nil, fmt.Errorf("the edges of the level's largest triangles run through over %d tiles of %.3g m; "+
					"check its scale, or set Params.Bounds to where characters go", maxRimTiles, tileCells*b.cell)
			}
		}
	}
	return tiles, ctx.Err()
}

// onlyVast reports whether a tile holds nothing but vast faces, as on the rim of a ground plane.
func (b *baker) onlyVast(t tile) bool {
	return !slices.ContainsFunc(t.faces, func(i int32) bool {
		size := b.faces[i].box().Size()
		return max(size.X, size.Z) < vastTiles*tileCells*b.cell
	})
}

func (b *baker) withAllFaces(r rect) tile {
	t := tile{r, make([]int32, len(b.faces))}
	for i := range t.faces {
		t.faces[i] = int32(i)
	}
	return t
}

// extentOf returns the cells of a box that the character may be in.
func (b *baker) extentOf(bounds geom.Box) (r rect) {
	limits := b.params.Bounds
	r.x0, r.x1 = b.extent(bounds.Min.X, bounds.Max.X, limits.Min.X, limits.Max.X)
	r.z0, r.z1 = b.extent(bounds.Min.Z, bounds.Max.Z, limits.Min.Z, limits.Max.Z)
	return r
}

// extent returns the cells to bake on one axis, given the level's bounds and the character's.
func (b *baker) extent(lo, hi, least, most float64) (first, last int32) {
	if least != 0 || most != 0 {
		lo, hi = max(lo, least), min(hi, most)
	}
	lo, hi = geom.Clamp(lo, -maxReach, maxReach), geom.Clamp(hi, -maxReach, maxReach)
	return int32(math.Ceil(lo / b.cell)), int32(math.Floor(hi / b.cell))
}

// narrow drops the faces that are too far from a tile to matter. It reports
// whether those left make planes that each span all of it.
func (b *baker) narrow(t *tile) (plain bool) {
	margin := b.params.Radius + float64(apron*b.cell)
	lo, hi := b.at(t.x0, t.z0), b.at(t.x1, t.z1)
	centre, half := lo.Add(hi).Scale(0.5), hi.Sub(lo).Scale(0.5).Add(geom.Vec2{X: margin, Y: margin})

	var near []int32
	plain = true
	for _, i := range t.faces {
		f := &b.faces[i]
		box := f.box()
		if box.Min.X > centre.X+half.X || box.Max.X < centre.X-half.X || box.Min.Z > centre.Y+half.Y || box.Max.Z < centre.Y-half.Y {
			continue
		}
		apart, ends := false, f.normal.Y <= upright || f.oneWay
		for j, e := range f.edges() {
			reach := half.Dot(geom.Vec2{X: math.Abs(e.heading.Y), Y: math.Abs(e.heading.X)})
			inside := e.inside(centre)
			apart = apart || e.length > touch && inside < -reach
			ends = ends || !f.seam[j] && inside <= reach
		}
		if !apart {
			near, plain = append(near, i), plain && !ends
		}
	}
	t.faces = near
	return plain
}

func (f *face) box() geom.Box {
	return geom.BoxAt(f.corners[0]).Include(f.corners[1]).Include(f.corners[2])
}

// coverPlain gives each floor of a plain tile one polygon. It fails if the
// floors are not the same all over, as where two planes cross.
func (b *baker) coverPlain(t tile) bool {
	const maxPlanes = 16
	var planes []*face
	for _, i := range t.faces {
		if f := &b.faces[i]; !slices.ContainsFunc(planes, f.coplanar) {
			planes = append(planes, f)
			if len(planes) > maxPlanes {
				return false
			}
		}
	}
	var floors []lattice.Polygon
	for _, f := range planes {
		if f.normal.Y < b.minGroundY {
			continue
		}
		var floor lattice.Polygon
		var first standing
		for i, corner := range t.corners() {
			at := b.at(corner[0], corner[1])
			here := b.standOn(f, planes, at)
			if i == 0 {
				first = here
			} else if here != first {
				return false
			}
			floor = append(floor, lattice.Point{X: corner[0], Y: lattice.Units(b.planeSpan(f, at).top), Z: corner[1]})
		}
		if first.inBounds && first.notUnder&first.notOver == 0 {
			floors = append(floors, floor)
		}
	}
	b.polygons = append(b.polygons, floors...)
	return true
}

// standing says how a capsule that rests on one plane relates to the other planes, with a bit for each.
type standing struct {
	notUnder, notOver uint16
	inBounds          bool
}

func (b *baker) standOn(f *face, planes []*face, at geom.Vec2) standing {
	feet := b.planeSpan(f, at).top
	result := standing{inBounds: b.inBounds(feet)}
	for i, other := range planes {
		s := b.planeSpan(other, at)
		if feet > s.bottom {
			result.notUnder |= 1 << i
		}
		if feet < s.top {
			result.notOver |= 1 << i
		}
	}
	return result
}
