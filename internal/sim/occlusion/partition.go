package occlusion

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// These bound the work for one cell, when it is made ahead and when it is not. Past them the smallest walls are left out, which can only hide less.
const mostWalls, mostWallsInATick = 200, 100

// tree is a binary space partition by the planes of walls. Its leaves are convex, and have no wall inside.
type tree struct {
	nodes []node
	root  int32
}

// node has a child on each side: another node, or below zero the complement of a leaf's number.
type node struct {
	plane
	front, back int32
}

// leafAt returns the leaf that holds a point.
func (t *tree) leafAt(p geom.Vec3) int32 {
	at := t.root
	for at >= 0 {
		if n := &t.nodes[at]; n.height(p) > 0 {
			at = n.front
		} else {
			at = n.back
		}
	}
	return ^at
}

// divide cuts a polygon into the parts that lie in each leaf under a node.
func (t *tree) divide(at int32, g polygon, visit func(leaf int32, part polygon)) {
	if g == nil {
		return
	}
	if at < 0 {
		visit(^at, g)
		return
	}
	n := &t.nodes[at]
	front, back := g.split(n.plane)
	if front == nil && back == nil {
		front, back = g, g
	}
	t.divide(n.front, front, visit)
	t.divide(n.back, back, visit)
}

// fragment is the part of a wall that lies in some part of a cell.
type fragment struct {
	polygon
	*slab
}

// opening is a way from one leaf or region to another.
type opening struct {
	from, to int32
	box      geom.Box
	// builder, unless 0, is the only player for whom it is open.
	builder int64
	narrow  bool
}

// area is a rough measure of its size.
func (o *opening) area() float64 {
	s := o.box.Size()
	return s.Dot(geom.Vec3{X: s.Y, Y: s.Z, Z: s.X})
}

// partition is a cell cut into leaves, and the openings between those.
type partition struct {
	tree
	box      geom.Box
	walls    []*slab
	leaves   []leaf
	openings []opening
}

func newPartition(box geom.Box, walls []Wall, most int) *partition {
	sides := sidesOf(box)
	var fragments []fragment
	for _, w := range walls {
		if g := polygon(w.Triangle[:]).behind(sides[:]); g != nil && w.HasArea() {
			fragments = append(fragments, fragment{g, newSlab(w, g.bounds())})
		}
	}
	slices.SortStableFunc(fragments, func(a, b fragment) int { return cmp.Compare(b.areaVector().Len(), a.areaVector().Len()) })
	fragments = fragments[:min(len(fragments), most)]
	// The level's own walls go first, as a player who removes what it has built opens none of those.
	slices.SortStableFunc(fragments, func(a, b fragment) int { return cmp.Compare(a.builder, b.builder) })

	p := &partition{box: box}
	var rims []fragment
	for _, f := range fragments {
		p.walls = append(p.walls, f.slab)
		rims = append(rims, fragment{f.plane.across(box).behind(f.fat).behind(sides[:]), f.slab})
	}
	p.root = p.split(fragments, rims, sides[:])
	return p
}

// split makes the subtree for the space behind some planes. Rims are the walls, grown by a squeeze. A leaf that
// runs through a crack has no wall inside, so it is cut where it passes a rim, and then has a narrow opening there.
func (p *partition) split(walls, rims []fragment, bounds []plane) int32 {
	var by plane
	if len(walls) > 0 {
		by = walls[0].plane
	} else {
		i := slices.IndexFunc(rims, func(rim fragment) bool {
			cut := rim.plane.across(p.box).behind(bounds)
			return cut.open() && narrow(cut, p.walls)
		})
		if i < 0 {
			p.leaves = append(p.leaves, leaf{})
			return ^int32(len(p.leaves) - 1)
		}
		by, rims = rims[i].plane, rims[i:]
	}
	frontWalls, backWalls := splitAll(walls, by)
	frontRims, backRims := splitAll(rims, by)
	n := node{plane: by}
	n.front = p.split(frontWalls, frontRims, append(bounds, by.flipped()))
	n.back = p.split(backWalls, backRims, append(bounds, by))
	p.connect(n, by.across(p.box).behind(bounds))
	p.nodes = append(p.nodes, n)
	return int32(len(p.nodes) - 1)
}

// splitAll leaves out the fragments that lie in the plane.
func splitAll(all []fragment, by plane) (front, back []fragment) {
	for _, f := range all {
		if f.plane.normal.Cross(by.normal).Len() < 0.1 && f.near(by, seam/2) {
			continue
		}
		ahead, behind := f.split(by)
		if ahead != nil {
			front = append(front, fragment{ahead, f.slab})
		}
		if behind != nil {
			back = append(back, fragment{behind, f.slab})
		}
	}
	return front, back
}

// connect adds the openings that the walls leave in a node's cut.
func (p *partition) connect(n node, cut polygon) {
	if cut == nil {
		return
	}
	p.divide(n.front, cut, p.include)
	p.divide(n.back, cut, p.include)

	left, box := []polygon{cut}, cut.bounds()
	for _, w := range p.walls {
		// Walls that almost meet at a slight angle leave a wide gap on the plane of each, which the other closes.
		if !w.box.Overlaps(box) || w.plane.normal.Cross(n.normal).Len() > 0.7 {
			continue
		}
		var covered []polygon
		left, covered = subtract(left, w.thin)
		if w.builder != 0 {
			p.open(n, covered, w.builder)
		}
		for _, g := range covered {
			p.divide(n.front, g, func(leaf int32, part polygon) { p.leaves[leaf].addWall(n.flipped(), part) })
			p.divide(n.back, g, func(leaf int32, part polygon) { p.leaves[leaf].addWall(n.plane, part) })
		}
	}
	p.open(n, left, 0)
}

func (p *partition) open(n node, gaps []polygon, builder int64) {
	for _, gap := range gaps {
		p.divide(n.front, gap, func(from int32, part polygon) {
			p.divide(n.back, part, func(to int32, part polygon) {
				if part.open() {
					o := opening{from, to, part.bounds(), builder, narrow(part, p.walls)}
					p.openings = append(p.openings, o)
					if !o.narrow {
						p.leaves[from].roomy, p.leaves[to].roomy = true, true
					}
				}
			})
		})
	}
}

// include tells a leaf of one of its faces.
func (p *partition) include(leaf int32, face polygon) { p.leaves[leaf].addCorners(face) }
