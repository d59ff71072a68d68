package load

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// preciseRange is how far from the origin, in metres, movement keeps its precision.
const preciseRange = 50_000

// placed is a node in the world.
type placed struct {
	*scene.Node
	world  scene.Affine
	extent extent // of its triangles and its descendants'
	spawn  bool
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
	e.Box = e.Include(p)
}

func (e *extent) merge(other extent) {
	if other.filled {
		e.add(other.Min)
		e.add(other.Max)
	}
}

// flatten turns a tree of nodes into solid triangles and spawns in world space.
func flatten(s *scene.Scene, opts Options) (*Result, error) {
	nodes, bounds, err := place(s, opts.toWorld())
	if err != nil {
		return nil, err
	}
	if !bounds.filled {
		return nil, withWarnings(errors.New("the file has no triangles"), s)
	}
	r := &Result{Bounds: bounds.Box}
	if err := r.addSpawns(s, nodes, opts); err != nil {
		return nil, err
	}
	if err := r.addTriangles(nodes, skipReasons(s, nodes, opts)); err != nil {
		return nil, err
	}
	if len(r.Source.Triangles) == 0 {
		return nil, withWarnings(r.nothingSolid(), s)
	}
	warnOfScale(s, r.Bounds)
	r.Warnings = s.Warnings
	return r, nil
}

func place(s *scene.Scene, root scene.Affine) (nodes []placed, bounds extent, err error) {
	nodes = make([]placed, len(s.Nodes))
	for i := range nodes {
		n, parent := &nodes[i], root
		if n.Node = &s.Nodes[i]; n.Parent != scene.NoParent {
			parent = nodes[n.Parent].world
		}
		n.world = parent.Mul(n.Local)
		finite := n.world.Point(geom.Vec3{X: 1, Y: 1, Z: 1}).Finite()
		for t := range n.triangles() {
			for _, p := range t {
				finite = finite && p.Finite()
				n.extent.add(p)
			}
		}
		if !finite {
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
func (n *placed) copies() iter.Seq[scene.Affine] {
	return func(yield func(scene.Affine) bool) {
		if len(n.Instances) == 0 {
			yield(n.world)
		}
		for _, instance := range n.Instances {
			if !yield(n.world.Mul(instance)) {
				return
			}
		}
	}
}

// triangles yields the node's own triangles in world space. A mirrored one is
// rewound, so that its front stays its front.
func (n *placed) triangles() iter.Seq[level.Triangle] {
	return func(yield func(level.Triangle) bool) {
		for to := range n.copies() {
			second, third := 1, 2
			if to.Mirrors() {
				second, third = 2, 1
			}
			for _, t := range n.Mesh {
				if !yield(level.Triangle{to.Point(t[0]), to.Point(t[second]), to.Point(t[third])}) {
					return
				}
			}
		}
	}
}

func (r *Result) addTriangles(nodes []placed, skip []string) error {
	for i := range nodes {
		n := &nodes[i]
		r.Triangles += n.Triangles()
		if skip[i] != "" {
			if n.Triangles() > 0 {
				r.Skipped = append(r.Skipped, Skipped{Name: n.Label(), Reason: skip[i], Triangles: n.Triangles()})
			}
			continue
		}
		r.Source.Triangles = slices.Grow(r.Source.Triangles, n.Triangles())
		for t := range n.triangles() {
			if err := n.checkRange(t[:]...); err != nil {
				return err
			}
			if t.Normal() == (geom.Vec3{}) {
				r.Degenerate++
			} else {
				r.Source.Triangles = append(r.Source.Triangles, t)
			}
		}
	}
	return nil
}

// checkRange refuses what baking would, while the node is still known.
func (n *placed) checkRange(points ...geom.Vec3) error {
	for _, p := range points {
		if reachOf(p) > level.MaxCoordinate {
			return fmt.Errorf("%s: (%.6g, %.6g, %.6g) is more than %g km from the origin; move it closer, or set a scale if the units are not metres",
				n.Place, p.X, p.Y, p.Z, level.MaxCoordinate/1000)
		}
	}
	return nil
}

func reachOf(p geom.Vec3) float64 { return max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) }

func (r *Result) nothingSolid() error {
	if len(r.Skipped) == 0 {
		return fmt.Errorf("none of the file's %d triangles has any area", r.Triangles)
	}
	const shown = 5
	var names []string
	for _, s := range r.Skipped[:min(len(r.Skipped), shown)] {
		names = append(names, fmt.Sprintf("%.40q (%s)", s.Name, s.Reason))
	}
	if more := len(r.Skipped) - shown; more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return fmt.Errorf("nothing is solid: left out %s", strings.Join(names, ", "))
}

// withWarnings adds the warnings to an error that they may explain.
func withWarnings(err error, s *scene.Scene) error {
	for _, warning := range s.Warnings[:min(len(s.Warnings), 3)] {
		err = fmt.Errorf("%w; %s", err, warning)
	}
	return err
}

func warnOfScale(s *scene.Scene, b geom.Box) {
	if reach := max(reachOf(b.Min), reachOf(b.Max)); reach > preciseRange {
		s.Warnf("the level reaches %.4g km from the origin, and precision holds to %d km; if its units are not metres, set a scale", reach/1000, preciseRange/1000)
	}
	if width := widthOf(b); width < 1 {
		s.Warnf("the level is only %.2g m across; if its units are not metres, set a scale", width)
	}
}

// widthOf returns the longer side of a box as seen from above.
func widthOf(b geom.Box) float64 { return max(b.Max.X-b.Min.X, b.Max.Z-b.Min.Z) }
