package nav

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/nav/internal/bake"
)

// patchwork is the mesh of one search over a map. It grows by a tile when the search
// first needs that, and a polygon gets its links when the search first leaves it.
type patchwork struct {
	supplier
	mesh    Mesh
	patches []patch
	places  map[bake.Place]int32
	portals int32
	// bytes is the size of its tiles.
	bytes int
	// legs are the links that lead off the mesh, and exits the ways onto them.
	legs  []Link
	exits []exit

	kinds LinkKind
	costs Costs
	// label is the island that new polygons are on.
	label   int32
	changes []*Change
}

// patch is a tile, and where its polygons, its portals and its exits are numbered from.
type patch struct {
	*part
	at                 bake.Place
	polygon, portal    int32
	firstExit, endExit int32
}

// A search does not know the islands of a map, so it sorts polygons into two as it learns.
const (
	mayBeReached = 1
	cutOff       = 2
)

// unlinked is the firstLink of a polygon, or the firstExit of a patch, that has not been given any yet.
const unlinked = -1

// escapeCost is what a metre costs on the way out of a banned area.
const escapeCost = 10

// start empties it for a request, and reports whether that is valid.
func (p *patchwork) start(r *Request) bool {
	p.mesh.polygons, p.mesh.links, p.legs, p.exits = p.mesh.polygons[:0], p.mesh.links[:0], p.legs[:0], p.exits[:0]
	clear(p.patches)
	clear(p.places)
	p.patches, p.portals, p.bytes, p.label = p.patches[:0], arrival+1, 0, mayBeReached
	p.kinds, p.costs, p.missing, p.stale = r.Links, r.Costs, false, false
	p.allow()
	if !p.suit(r.Params) {
		return false
	}
	p.mesh.scale = scaleOf(&p.grid.Params)
	return true
}

// patchAt returns the number of a tile's patch, and adds it if need be.
func (p *patchwork) patchAt(at bake.Place) int32 {
	number, ok := p.places[at]
	if ok {
		return number
	}
	number, tile := int32(len(p.patches)), p.tile(at)
	p.places[at] = number
	p.bytes += tile.bytes()
	p.patches = append(p.patches, patch{part: tile, at: at, polygon: int32(len(p.mesh.polygons)), portal: p.portals, firstExit: unlinked})
	p.portals += int32(len(tile.mesh.links)/2 + 1)
	for _, polygon := range tile.mesh.polygons {
		polygon.firstLink, polygon.island, polygon.patch = unlinked, p.label, number
		if polygon.area > 0 {
			cost := p.costOf(tile.areas[polygon.area-1])
			if cost == Banned {
				cost, polygon.banned, polygon.island = escapeCost, true, cutOff
			}
			polygon.extra = float32(cost - 1)
		}
		p.mesh.polygons = append(p.mesh.polygons, polygon)
	}
	return number
}

func (p *patchwork) costOf(a *Area) float64 {
	for _, own := range p.costs {
		switch {
		case own.Area != a.Name || own.Area == "":
		case own.PerMetre < 0:
			return Banned
		case own.PerMetre > 0:
			return geom.Clamp(own.PerMetre, minCost, maxCost)
		default:
			return 1
		}
	}
	return a.PerMetre
}

// link gives a polygon its links: those within its tile, those across the tile's sides, and those that leave the mesh.
func (p *patchwork) link(polygon int32) {
	number, rims := p.mesh.polygons[polygon].patch, p.mesh.polygons[polygon].rims
	p.findExits(number)
	here, first := p.patches[number], len(p.mesh.links)
	own := polygon - here.polygon
	from, end := here.mesh.linksOf(own)
	for _, l := range here.mesh.links[from:end] {
		l.from, l.to, l.portal = polygon, l.to+here.polygon, l.portal+here.portal
		p.addLink(l)
	}
	for side, way := range sides {
		if rims&(1<<side) == 0 {
			continue
		}
		other := p.patchAt(bake.Place{X: here.at.X + way.X, Z: here.at.Z + way.Z})
		for i := range here.rims[side] {
			if edge := &here.rims[side][i]; edge.polygon == own {
				p.linkAcross(polygon, edge, &p.patches[other], (side+2)%4)
			}
		}
	}
	for _, e := range p.exits[here.firstExit:here.endExit] {
		if e.from.polygon != polygon {
			continue
		}
		if to, ok := p.landing(&e.Link); ok && to.polygon != polygon {
			p.legs = append(p.legs, e.Link)
			p.addLink(link{left: e.from.pos, right: to.pos, from: polygon, to: to.polygon, portal: p.newPortal(), leg: int32(len(p.legs))})
		}
	}
	p.mesh.polygons[polygon].firstLink, p.mesh.polygons[polygon].endLink = int32(first), int32(len(p.mesh.links))
}

func (p *patchwork) linkAcross(polygon int32, edge *border, other *patch, side int) {
	for i := range other.rims[side] {
		facing := &other.rims[side][i]
		a, b := edge, facing
		if b.start < a.start {
			a, b = b, a
		}
		if low, high, ok := p.mesh.opening(a, b); ok && b.start < a.end {
			if !edge.forward {
				low, high = high, low
			}
			p.addLink(link{left: high, right: low, from: polygon, to: other.polygon + facing.polygon, portal: p.newPortal()})
		}
	}
}

func (p *patchwork) newPortal() int32 {
	p.portals++
	return p.portals - 1
}

func (p *patchwork) addLink(l link) {
	if !p.mesh.polygons[l.to].banned || p.mesh.polygons[l.from].banned {
		p.mesh.links = append(p.mesh.links, l)
	}
}

// width returns a tile's, in metres.
func (p *patchwork) width() float64 { return float64(p.mesh.scale.cell * bake.TileCells) }

func (p *patchwork) holding(pos geom.Vec3) bake.Place {
	pos = p.mesh.toMesh(pos)
	return p.grid.Holding(pos.X, pos.Z)
}

// nearest is [Mesh.nearest]. It adds tiles up to two away, and further off looks only among those that it has.
func (p *patchwork) nearest(pos geom.Vec3, q nearestQuery) (place, bool) {
	if !pos.Finite() || !(q.reach > 0) {
		return place{}, false
	}
	q.target, q.score, q.best = p.mesh.toMesh(pos), q.reach, place{polygon: none}
	visit := func(number int32) {
		if t := &p.patches[number]; len(t.mesh.polygons) > 0 {
			q.mesh, q.polygons, q.first = &t.mesh, p.mesh.polygons[t.polygon:], t.polygon
			if q.bound(0) < q.score {
				q.visit(0)
			}
		}
	}
	// Its own tile usually has a point so near that no other need be looked at.
	visit(p.patchAt(p.holding(pos)))
	reach := q.reach
	if q.below {
		reach = p.mesh.scale.radius
	}
	for _, most := range [...]float64{p.width() / 4, p.width(), 2 * p.width()} {
		around := min(reach, q.score, most)
		span := geom.Vec3{X: around, Z: around}
		lo, hi := p.holding(pos.Sub(span)), p.holding(pos.Add(span))
		for z := lo.Z; z <= hi.Z; z++ {
			for x := lo.X; x <= hi.X; x++ {
				visit(p.patchAt(bake.Place{X: x, Z: z}))
			}
		}
		if min(reach, q.score) <= most {
			return q.best, q.best.polygon != none
		}
	}
	for number := range p.patches {
		visit(int32(number))
	}
	return q.best, q.best.polygon != none
}

// Prepare bakes the tiles of a [Map] that meet a box, up to four each way from its middle, so that no later search need
// wait for them. Only the request's Params count. It reports false if the finder's limit stopped it.
func (f *Finder) Prepare(box geom.Box, r Request) bool {
	const most = 4
	p := f.patches
	if !f.begin(&r) || p == nil || !box.Min.Finite() || !box.Max.Finite() {
		return true
	}
	box = box.Grow(geom.Vec3{X: 1, Z: 1}.Scale(3 * p.mesh.scale.radius))
	lo, middle, hi := p.holding(box.Min), p.holding(box.Center()), p.holding(box.Max)
	for z := max(lo.Z, middle.Z-most); z <= min(hi.Z, middle.Z+most); z++ {
		for x := max(lo.X, middle.X-most); x <= min(hi.X, middle.X+most); x++ {
			p.patchAt(bake.Place{X: x, Z: z})
		}
	}
	return !p.missing
}
