package avoidance

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gaitnet/gait/geom"
)

const (
	// mostNeighbours is how many of the nearest an agent heeds.
	mostNeighbours = 12
	// mostPerCell bounds the work for a heap on one spot, which then spreads from its edges.
	mostPerCell = 64
	// mostCells bounds the cells that a giant or a very fast agent covers, each way from its own.
	mostCells = 12
	// goldenAngle gives pairs on the very same spot directions that differ.
	goldenAngle = 2.399963229728653
)

// grid finds agents by their place on the map. It is a hash table of cells, each a linked list.
type grid struct {
	parted     func(a, b int64) bool
	cell       float64
	heads      []int32 // counted from 1, as next is
	entries    []entry
	neighbours []neighbour
}

type entry struct {
	*Agent
	x, z, next int32
}

func (g *grid) fill(agents []Agent) {
	radii := 0.0
	for i := range agents {
		radii += agents[i].Radius
	}
	g.cell = 5 * radii / float64(len(agents))
	size := 4 << bits.Len(uint(len(agents)))
	g.heads, g.entries = slices.Grow(g.heads[:0], size)[:size], g.entries[:0]
	g.neighbours = slices.Grow(g.neighbours[:0], mostNeighbours*len(agents))
	clear(g.heads)
	for i := range agents {
		a := &agents[i]
		x0, x1 := g.span(a.Pos.X, a.Radius)
		z0, z1 := g.span(a.Pos.Z, a.Radius)
		for x := x0; x <= x1; x++ {
			for z := z0; z <= z1; z++ {
				head := g.head(x, z)
				g.entries = append(g.entries, entry{a, x, z, *head})
				*head = int32(len(g.entries))
			}
		}
	}
}

// span returns the first and last cell within a distance of a coordinate.
func (g *grid) span(at, reach float64) (first, last int32) {
	at, reach = geom.Clamp(at/g.cell, -1<<30, 1<<30), min(reach/g.cell, mostCells)
	return int32(math.Floor(at - reach)), int32(math.Floor(at + reach))
}

func (g *grid) head(x, z int32) *int32 {
	return &g.heads[(uint32(x)*73856093^uint32(z)*19349663)&uint32(len(g.heads)-1)]
}

// around returns an agent's neighbours on its own floor, nearest first.
func (g *grid) around(a *Agent) []neighbour {
	start := len(g.neighbours)
	near := g.neighbours[start : start : start+mostNeighbours]
	a.seenBy = a
	// In the thick of a crowd the nearest are all close by, and the wider search is not needed.
	sight := a.sight()
	for _, reach := range [...]float64{min(float64(4*a.Radius), sight), sight} {
		x0, x1 := g.span(a.Pos.X, a.Radius+reach)
		z0, z1 := g.span(a.Pos.Z, a.Radius+reach)
		for x := x0; x <= x1; x++ {
			for z := z0; z <= z1; z++ {
				near = g.scan(near, a, x, z, sight)
			}
		}
		if len(near) == mostNeighbours && near[mostNeighbours-1].gap <= reach {
			break
		}
	}
	for i := range near {
		near[i].toward = direction(a, near[i].Agent, near[i].distance)
	}
	g.neighbours = g.neighbours[:start+len(near)]
	return near
}

// scan adds those in a cell that are among an agent's nearest so far.
func (g *grid) scan(near []neighbour, a *Agent, x, z int32, sight float64) []neighbour {
	for i, count := *g.head(x, z), 0; i != 0 && count < mostPerCell; i = g.entries[i-1].next {
		e := &g.entries[i-1]
		if e.x != x || e.z != z || e.Pos.Y-a.Pos.Y >= a.Height || a.Pos.Y-e.Pos.Y >= e.Height {
			continue
		}
		count++
		if e.seenBy == a {
			continue
		}
		e.seenBy = a
		if len(near) == mostNeighbours {
			sight = near[mostNeighbours-1].gap
		}
		way, reach := e.Pos.Ground().Sub(a.Pos.Ground()), sight+a.Radius+e.Radius
		if reach <= 0 || way.Dot(way) >= float64(reach*reach) || g.parted != nil && g.parted(a.ID, e.ID) {
			continue
		}
		distance := way.Len()
		gap, at := distance-a.Radius-e.Radius, len(near)
		near = near[:min(at+1, mostNeighbours)]
		for at = len(near) - 1; at > 0 && gap < near[at-1].gap; at-- {
			near[at] = near[at-1]
		}
		near[at] = neighbour{Agent: e.Agent, distance: distance, gap: gap}
	}
	return near
}

func direction(from, to *Agent, distance float64) geom.Vec2 {
	if distance > 0.001 {
		return to.Pos.Sub(from.Pos).Ground().Scale(1 / distance)
	}
	return geom.Heading(float64(float64((from.ID+to.ID)%1024) * goldenAngle)).Scale(geom.Clamp(float64(to.ID-from.ID), -1, 1))
}
