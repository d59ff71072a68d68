package nav

import (
	"cmp"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/bake"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// part is what is baked at one time: a tile, the leaps from one, or the links of a lift. It never changes.
type part struct {
	// mesh has a tile's polygons, and the links among them. rims has its borders along each side: see [sides].
	mesh Mesh
	rims [4][]border
	// areas are by a polygon's area, less one.
	areas []*Area
	// found has the links of the other two kinds.
	found []Link
}

// sides lead to a tile's neighbours. Each is opposite the one two after it.
var sides = [4]bake.Place{{X: 1}, {Z: 1}, {X: -1}, {Z: -1}}

func (p *part) bytes() int {
	const fixed, perPolygon, perLink, perBorder, perFound = 800, 240, 64, 104, 176
	borders := len(p.rims[0]) + len(p.rims[1]) + len(p.rims[2]) + len(p.rims[3])
	return fixed + perPolygon*len(p.mesh.polygons) + perLink*cap(p.mesh.links) + perBorder*borders + perFound*cap(p.found)
}

// newTile links and indexes the polygons of a tile.
func newTile(grid *bake.Grid, at bake.Place, shapes []lattice.Polygon) *part {
	t := &part{mesh: Mesh{scale: scaleOf(&grid.Params)}}
	if len(shapes) == 0 || t.mesh.setPolygons(shapes) != nil {
		return &part{}
	}
	x, z := grid.Corner(at)
	for i, shape := range shapes {
		for j := range shape {
			a, b := shape.Edge(j)
			for side, on := range [...]bool{
				min(a.X, b.X) == x+bake.TileCells, min(a.Z, b.Z) == z+bake.TileCells, max(a.X, b.X) == x, max(a.Z, b.Z) == z,
			} {
				if on {
					t.rims[side] = append(t.rims[side], newBorder(int32(i), a, b))
					t.mesh.polygons[i].rims |= 1 << side
				}
			}
		}
	}
	return t
}

// cut returns the polygons of a baked mesh that are in a tile. Only the rectangles of open
// ground span several. It fails for any other that does, as a mesh from elsewhere might have.
func (m *Mesh) cut(grid *bake.Grid, at bake.Place) (shapes []lattice.Polygon, ok bool) {
	x0, z0 := grid.Corner(at)
	x1, z1 := x0+bake.TileCells, z0+bake.TileCells
	inside := geom.Box{Min: geom.Vec3{X: float64(x0) + 0.5, Y: math.Inf(-1), Z: float64(z0) + 0.5}, Max: geom.Vec3{X: float64(x1) - 0.5, Y: math.Inf(1), Z: float64(z1) - 0.5}}
	for _, i := range m.appendMeeting(nil, 0, &inside) {
		whole := m.polygons[i].corners
		shape := slices.Clone(whole)
		for j, c := range whole {
			x, z := min(max(c.X, x0), x1), min(max(c.Z, z0), z1)
			if x == c.X && z == c.Z {
				continue
			}
			y, _ := whole.HeightAt(x, z)
			if before, _, after := whole.Around(j); len(whole) != 4 || (before.X != c.X || after.Z != c.Z) && (before.Z != c.Z || after.X != c.X) {
				return nil, false
			}
			shape[j] = lattice.Point{X: x, Y: lattice.Units(y), Z: z}
		}
		if !shape.Convex() {
			return nil, false
		}
		shapes = append(shapes, shape)
	}
	return shapes, true
}

// appendMeeting appends the polygons under a branch whose bounds meet a box.
func (m *Mesh) appendMeeting(to []int32, at int32, box *geom.Box) []int32 {
	switch b := &m.index[at]; {
	case !b.box.Overlaps(*box):
		return to
	case b.polygon != none:
		return append(to, b.polygon)
	default:
		return m.appendMeeting(m.appendMeeting(to, at+1, box), b.second, box)
	}
}

// bakeTile bakes a tile with some changes. Known is its polygons with none, if those are to be had.
func (m *Map) bakeTile(grid *bake.Grid, at bake.Place, changes []*Change, known []lattice.Polygon) ([]lattice.Polygon, []int32, []*Area) {
	order := bake.Order{Known: known}
	var areas []*Area
	for _, c := range changes {
		if c.area != nil {
			areas = append(areas, c.area)
		} else {
			order.Changed = append(order.Changed, c.box)
		}
	}
	if len(areas) > 0 {
		slices.SortStableFunc(areas, func(a, b *Area) int { return cmp.Compare(b.rank(), a.rank()) })
		order.AreaAt = func(feet geom.Vec3) int32 {
			return int32(1 + slices.IndexFunc(areas, func(a *Area) bool { return a.holds(feet, grid.Params.StepHeight) }))
		}
	}
	if m.mesh.key == (Key{}) {
		// An imported mesh says where its maker wants characters to go, so the bake keeps to it, and to where parts stood.
		order.Allows = func(feet geom.Vec3) bool {
			nearest, ok := m.mesh.Nearest(feet, 0)
			return ok && groundDistance(nearest, feet) <= bake.CellSize(grid.Params) || slices.ContainsFunc(changes, func(c *Change) bool {
				return c.part > 0 && c.box.Grow(geom.Vec3{X: 1, Y: 1, Z: 1}.Scale(2*grid.Params.Radius)).Contains(feet)
			})
		}
	}
	shapes, numbers := grid.Tile(m.sceneOf(changes), at, order)
	return shapes, numbers, areas
}

func (a *Area) rank() float64 {
	if a.PerMetre == Banned {
		return math.Inf(1)
	}
	return a.PerMetre
}

func (a *Area) holds(feet geom.Vec3, step float64) bool {
	return a.Box.Grow(geom.Vec3{Y: step}).Contains(a.Local(feet))
}
