package bake

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// gapCells is how far from a node each side of a gap may be. The capsule would jam in a wider one.
const gapCells = 3

// bridgeGaps decides the nodes that have no floor straight below. One that has support on two opposite sides is over
// a slit between treads or planks, which the capsule rolls across. The rest are past the edge of a cliff.
func (b *baker) bridgeGaps() {
	var bridged []int
	for i := range b.nodes {
		n := &b.nodes[i]
		if n.footing != overhanging {
			continue
		}
		for _, way := range [...][2]int32{{1, 0}, {0, 1}, {1, 1}, {1, -1}} {
			if b.heldToward(n, way[0], way[1]) && b.heldToward(n, -way[0], -way[1]) {
				bridged = append(bridged, i)
				break
			}
		}
	}
	for _, i := range bridged {
		b.nodes[i].footing = onStep
	}
	for i := range b.nodes {
		if n := &b.nodes[i]; n.footing == overhanging {
			n.footing = slipping
		}
	}
}

// heldToward reports whether a gap ends, within a few cells of a node in some direction, at about its height.
func (b *baker) heldToward(n *node, dx, dz int32) bool {
	for k := int32(1); k <= gapCells && b.window.holds(n.x+k*dx, n.z+k*dz); k++ {
		for i, end := b.nodesAt(n.x+k*dx, n.z+k*dz); i < end; i++ {
			if other := &b.nodes[i]; other.footing < slipping && math.Abs(other.y-n.y) <= b.params.StepHeight {
				return true
			}
		}
	}
	return false
}

// overSlit reports whether some feet are over a gap in the floor, which carries on to both sides of them.
func (b *baker) overSlit(feet geom.Vec3) bool {
	p := &b.params
	floor := func(offset geom.Vec3) float64 {
		at := feet.Add(offset)
		hit, ok := b.view.Ray(at.Add(geom.Vec3{Y: p.Radius}), at.Sub(geom.Vec3{Y: p.SnapDistance}))
		if !ok {
			return math.Inf(-1)
		}
		return hit.Point.Y
	}
	below := floor(geom.Vec3{}) + float64(p.Radius/8)
	ends := func(way geom.Vec3) bool {
		for k := 1.0; k <= gapCells; k++ {
			if floor(way.Scale(float64(k*b.cell))) > below {
				return true
			}
		}
		return false
	}
	return ends(geom.Vec3{X: 1}) && ends(geom.Vec3{X: -1}) || ends(geom.Vec3{Z: 1}) && ends(geom.Vec3{Z: -1})
}
