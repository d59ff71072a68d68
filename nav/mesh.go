// Package nav plans walks for a character. A [Mesh] holds where it can walk, and a
// [Finder] searches that for a [Path]. A [Map] adds what a mesh lacks: doors, solids that come and
// go, areas, links and other sizes of character. All give the same bits on every processor.
//
// A room that has a mesh does the searching and the walking itself: see gait.Room.MoveTo.
package nav

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/bake"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// maxPolygons bounds the memory that a mesh can demand.
const maxPolygons = 1 << 22

// Mesh is convex polygons that hold the places where a character's feet may be.
// It never changes, so any number of goroutines may use it at once.
type Mesh struct {
	key      Key
	scale    scale
	polygons []polygon
	links    []link
	index    []branch

	// tiles has those that its maps have baked, and store keeps them between runs.
	tiles *cache
	store Store
	// own is the map that a mesh from [OnDemand] is searched through.
	own *Map
}

// scale holds a mesh's sizes, in metres.
type scale struct {
	// cell is the unit of X and Z. Searches work in cells, where corners are exact.
	cell float64
	// seam is how far apart in height two edges may be and still be joined.
	seam float64
	// radius and height are the character's.
	radius, height float64
}

type polygon struct {
	corners            lattice.Polygon
	firstLink, endLink int32
	// island is the same for polygons that are connected.
	island int32

	// The rest is for tiles. area is 0 for plain ground, and rims has a bit for each side of the tile that it is on.
	area int32
	rims uint8
	// banned, patch and extra are a search's. extra is its cost for each metre, less 1.
	banned bool
	patch  int32
	extra  float32
}

func scaleOf(p *move.Params) scale {
	// Floors are a character's height apart, so edges within half of that are one.
	return scale{cell: bake.CellSize(*p), seam: p.Height / 2, radius: p.Radius, height: p.Height}
}

func newMesh(key Key, s scale, shapes []lattice.Polygon) (*Mesh, error) {
	if len(shapes) == 0 {
		return nil, errors.New("a character of this size has nowhere to walk")
	}
	if len(shapes) > maxPolygons {
		return nil, fmt.Errorf("the mesh has %d polygons, but may have at most %d", len(shapes), maxPolygons)
	}
	m := &Mesh{key: key, scale: s, tiles: new(cache)}
	if err := m.setPolygons(shapes); err != nil {
		return nil, err
	}
	m.findIslands()
	return m, nil
}

func (m *Mesh) setPolygons(shapes []lattice.Polygon) error {
	m.polygons = make([]polygon, len(shapes))
	for i, corners := range shapes {
		m.polygons[i].corners = corners
	}
	m.buildIndex()
	return m.connect()
}

func (m *Mesh) shapes() []lattice.Polygon {
	shapes := make([]lattice.Polygon, len(m.polygons))
	for i, p := range m.polygons {
		shapes[i] = p.corners
	}
	return shapes
}

// Key identifies the level and the parameters that the mesh was baked from. It is zero for an imported mesh.
func (m *Mesh) Key() Key { return m.key }

// Len returns the number of polygons. A mesh that is baked on demand has none.
func (m *Mesh) Len() int { return len(m.polygons) }

// AppendPolygon appends the corners of polygon i, which is from 0 to Len()-1.
// It is convex on the map, and anticlockwise from above.
func (m *Mesh) AppendPolygon(corners []geom.Vec3, i int) []geom.Vec3 {
	for _, c := range slices.Backward(m.polygons[i].corners) {
		corners = append(corners, m.toWorld(vec(c)))
	}
	return corners
}

// Island numbers the connected parts of the mesh. Two polygons have the same number if one can be walked to from the other.
func (m *Mesh) Island(i int) int { return int(m.polygons[i].island) }

func (m *Mesh) linksOf(polygon int32) (first, end int32) {
	return m.polygons[polygon].firstLink, m.polygons[polygon].endLink
}

// vec returns a corner in mesh space: X and Z in cells, and Y in metres.
func vec(p lattice.Point) geom.Vec3 {
	return geom.Vec3{X: float64(p.X), Y: float64(float64(p.Y) / lattice.PerMetre), Z: float64(p.Z)}
}

func (m *Mesh) toWorld(p geom.Vec3) geom.Vec3 { return p.Ground().Scale(m.scale.cell).AtHeight(p.Y) }

func (m *Mesh) toMesh(p geom.Vec3) geom.Vec3 {
	return p.Ground().Scale(1 / m.scale.cell).AtHeight(p.Y)
}

// turn is positive if c is to the left of the line from a to b, as [lattice.Turn] is.
func turn(a, b, c geom.Vec3) float64 {
	return float64((b.X-a.X)*(c.Z-a.Z)) - float64((b.Z-a.Z)*(c.X-a.X))
}

// groundDistance returns the distance as seen from above.
func groundDistance(a, b geom.Vec3) float64 { return b.Ground().Sub(a.Ground()).Len() }
