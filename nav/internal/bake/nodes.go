package bake

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

const (
	// brinkCells is how far paths keep from a brink, which is where a character would slip or fall.
	brinkCells = 2
	// overCrack is the Y of the contact's normal for a capsule a quarter of its radius past an
	// edge. Up to there it needs no floor below, so cracks leave no holes in the mesh.
	overCrack = 0.968
	none      = -1
)

// The directions from a node or a cell. Each is a left turn from the one before.
const (
	east = iota // +X
	north
	west
	south
)

var steps = [4][2]int32{east: {1, 0}, north: {0, 1}, west: {-1, 0}, south: {0, -1}}

// footing is how a resting capsule is held.
type footing uint8

const (
	firm        footing = iota
	onStep              // by a steep contact, part of the way up or down a step
	slipping            // hardly or not at all
	nearBrink           // well enough, but too near to slipping
	overhanging         // by an edge, with no floor below; see bridgeGaps
)

// node is a place where the capsule rests. It also stands for the cell to its
// north-east, if all four corners of that are linked.
type node struct {
	x, z    int32
	y       float64
	footing footing
	face    *face
	onEdge  bool
	gentle  bool // the contact is too level for a steep one to be within a cell
	changed bool // it is near something that has changed since an earlier bake
	links   [4]int32
	// label identifies the region that the node's cell is part of, or is 0 if it has no cell.
	label int32
}

func (b *baker) feet(n *node) geom.Vec3 { return b.at(n.x, n.z).AtHeight(n.y) }

// nodesAt returns the range of nodes over a point of the window.
func (b *baker) nodesAt(x, z int32) (first, end int32) {
	column := b.column(x, z)
	return b.starts[column], b.starts[column+1]
}

// findNodes makes a node of the top of each span.
func (b *baker) findNodes() {
	b.nodes, b.starts = b.nodes[:0], append(b.starts[:0], 0)
	for z := b.window.z0; z <= b.window.z1; z++ {
		for x := b.window.x0; x <= b.window.x1; x++ {
			for _, s := range b.columns[b.column(x, z)] {
				if b.inBounds(s.top) {
					footing := b.footing(s, b.at(x, z))
					b.nodes = append(b.nodes, node{
						x: x, z: z, y: s.top, footing: footing,
						face: s.face, onEdge: s.onEdge, gentle: s.normalY >= b.minGentleY, links: [4]int32{none, none, none, none},
					})
				}
			}
			b.starts = append(b.starts, int32(len(b.nodes)))
		}
	}
}

func (b *baker) footing(s span, at geom.Vec2) footing {
	p := &b.params
	// On slopes and stairs, the round foot holds the feet above the floor.
	hover := p.Radius/b.minGroundY - p.Radius
	switch {
	case s.normalY < overCrack && s.top-s.floor > p.StepHeight+hover+touch:
		return overhanging
	case s.normalY >= b.minGroundY:
		return firm
	}
	feet := at.AtHeight(s.top)
	if placed := b.walker.Place(feet, 0); placed.Grounded && placed.Pos.Sub(feet).Len() < b.cell/4 || s.onEdge && b.overSlit(feet) {
		return onStep
	}
	return slipping
}

// keepFromBrinks marks the nodes from which a character that strayed would slip.
func (b *baker) keepFromBrinks() {
	highest := b.params.StepHeight + b.params.Radius
	for i := range b.nodes {
		brink := &b.nodes[i]
		if brink.footing != slipping {
			continue
		}
		for dz := int32(-brinkCells); dz <= brinkCells; dz++ {
			for dx := int32(-brinkCells); dx <= brinkCells; dx++ {
				if dx*dx+dz*dz > brinkCells*brinkCells || !b.window.holds(brink.x+dx, brink.z+dz) {
					continue
				}
				for j, end := b.nodesAt(brink.x+dx, brink.z+dz); j < end; j++ {
					if n := &b.nodes[j]; n.footing < slipping && n.y > brink.y && n.y < brink.y+highest {
						n.footing = nearBrink
					}
				}
			}
		}
	}
}

// linkNodes joins the neighbours in a tile that a character walks between, both ways.
func (b *baker) linkNodes(tile rect) {
	for i := range b.nodes {
		from := &b.nodes[i]
		if from.footing >= slipping || !tile.holds(from.x, from.z) {
			continue
		}
		for direction := east; direction <= north; direction++ {
			x, z := from.x+steps[direction][0], from.z+steps[direction][1]
			if !tile.holds(x, z) || from.links[direction] != none {
				continue
			}
			for j, end := b.nodesAt(x, z); j < end; j++ {
				if to := &b.nodes[j]; to.footing < slipping && to.links[direction+2] == none && b.passable(from, to) {
					from.links[direction], to.links[direction+2] = j, int32(i)
					break
				}
			}
		}
	}
}

// passable runs the character's real step to test anything but smooth ground. Firm footing
// at both nodes is not enough: a kerb that is too tall to climb can lie between them.
func (b *baker) passable(from, to *node) bool {
	rise, smooth := math.Abs(to.y-from.y), float64(b.cell*b.maxGrade)+touch
	if rise <= smooth && from.footing == firm && to.footing == firm && (from.gentle && to.gentle || onOnePlane(from, to) || b.acrossCrease(from, to)) {
		return true
	}
	return rise <= smooth+b.params.StepHeight && b.walks(from, to) && b.walks(to, from)
}

// onOnePlane reports whether two nodes are on one surface. The edges of two faces may have a notch between them.
func onOnePlane(a, b *node) bool {
	return a.face == b.face || (!a.onEdge || !b.onEdge) && a.face.coplanar(b.face)
}

// acrossCrease reports whether two nodes are on walkable faces that meet, as all over a terrain.
func (b *baker) acrossCrease(from, to *node) bool {
	return (!from.onEdge || !to.onEdge) && min(from.face.normal.Y, to.face.normal.Y) >= b.minGroundY && from.face.adjoins(to.face)
}

func (b *baker) walks(from, to *node) bool {
	// Short strides, above all at the foot of a step: a long one can vault a lip
	// that stops a character who starts from rest.
	strides := 3
	if from.footing == firm && (to.y > from.y || to.onEdge) {
		strides = 12
	}
	s := move.State{Pos: b.feet(from), Grounded: true}
	in := move.Input{Move: geom.Vec2{X: float64(to.x - from.x), Y: float64(to.z - from.z)}.Scale(1 / float64(strides))}
	slit := false
	for range strides {
		b.walker.Step(&s, in)
		if !s.Grounded && to.y <= from.y+touch && b.overSlit(s.Pos) {
			// On the way down, it loses its footing for a moment over a slit.
			s.Pos, s.Grounded = lowered(b.view, &b.params, s.Pos, b.params.StepHeight)
			s.Vel.Y, slit = 0, true
		}
	}
	miss := s.Pos.Sub(b.feet(to))
	// Stopping at the foot of a kerb does not count as arriving: the next walk would start part of the way up.
	if to.onEdge && miss.Y < -4*touch && miss.Ground().Len() > 4*touch && !slit {
		return false
	}
	return s.Grounded && miss.Ground().Len() < b.cell/8 && math.Abs(miss.Y) < b.cell/4
}

// findCells labels and returns the nodes that have a cell, in order of z and then x.
func (b *baker) findCells() (cells []int32) {
	b.labels = 1
	for i := range b.nodes {
		n := &b.nodes[i]
		if n.links[east] == none || n.links[north] == none {
			continue
		}
		if far := b.nodes[n.links[east]].links[north]; far != none && far == b.nodes[n.links[north]].links[east] {
			n.label, cells = b.labels, append(cells, int32(i))
		}
	}
	return cells
}
