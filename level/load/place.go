package load

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// placed is a node in the world.
type placed struct {
	*scene.Node
	world  scene.Affine
	own    extent // of its triangles
	extent extent // of its triangles and its descendants'
	spawn  bool
	body   bool // it is marked as a rigid body
	apart  bool // its triangles are a platform's or a piece's
	// surface is inherited, and its conveyor is in the world's frame.
	surface level.Surface
	group   *group
}

// extent is a box that may hold nothing yet.
type extent struct {
	geom.Box
	filled bool
}

func (e *extent) add(p geom.Vec3) {
	if !e.filled {
		e.Box, e.filled = geom.BoxAt(p), true
	}
	widen(&e.Min.X, &e.Max.X, p.X)
	widen(&e.Min.Y, &e.Max.Y, p.Y)
	widen(&e.Min.Z, &e.Max.Z, p.Z)
}

// widen tests first, because min and max are slow and are seldom needed.
func widen(lo, hi *float64, x float64) {
	if !(*lo < x && x < *hi) {
		*lo, *hi = min(*lo, x), max(*hi, x)
	}
}

// nearby returns where a node's origin must be if it is to say where its mesh is.
func (e *extent) nearby() geom.Box { return e.Grow(geom.Vec3{X: 0.5, Y: 0.5, Z: 0.5}) }

func (e *extent) merge(other extent) {
	if other.filled {
		e.add(other.Min)
		e.add(other.Max)
	}
}

func place(s *scene.Scene, root scene.Affine) (nodes []placed, bounds extent, err error) {
	nodes = make([]placed, len(s.Nodes))
	for i := range nodes {
		n, parent := &nodes[i], root
		n.Node = &s.Nodes[i]
		if n.Parent != scene.NoParent {
			parent = nodes[n.Parent].world
		}
		n.world = parent.Mul(n.Local)
		n.own.addAll(n.triangles)
		n.extent = n.own
		if !n.world.Point(geom.Vec3{X: 1, Y: 1, Z: 1}).Finite() || !n.extent.Min.Finite() || !n.extent.Max.Finite() {
			return nil, bounds, fmt.Errorf("%s: its place in the world is not finite; check its transform and the scale", n.Place)
		}
		bounds.merge(n.extent)
	}
	for _, n := range slices.Backward(nodes) {
		if n.Parent != scene.NoParent {
			nodes[n.Parent].extent.merge(n.extent)
		}
	}
	return nodes, bounds, nil
}

// copies yields the transform of each copy of the node's mesh.
func (n *placed) copies(yield func(scene.Affine) bool) {
	if len(n.Instances) == 0 {
		yield(n.world)
	}
	for _, instance := range n.Instances {
		if !yield(n.world.Mul(instance)) {
			return
		}
	}
}

// triangles yields the node's own triangles in world space. A mirrored one is
// rewound, so that its front stays its front.
func (n *placed) triangles(yield func(level.Triangle) bool) {
	for to := range n.copies {
		mirrors := to.Mirrors()
		for i := range n.Mesh.Len {
			t := n.Mesh.At(i)
			for corner := range t {
				to.Move(&t[corner])
			}
			if mirrors {
				t[1], t[2] = t[2], t[1]
			}
			if !yield(t) {
				return
			}
		}
	}
}

func (e *extent) addAll(triangles iter.Seq[level.Triangle]) {
	for t := range triangles {
		for _, p := range t {
			e.add(p)
		}
	}
}
