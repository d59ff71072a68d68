package load

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// preciseRange is how far from the origin, in metres, movement keeps its precision.
const preciseRange = 50_000

// flatten turns a tree of nodes into the source of a level.
func flatten(s *scene.Scene, opts Options) (*Result, error) {
	nodes, bounds, err := place(s, opts.toWorld())
	if err != nil {
		return nil, err
	}
	onTerrain := opts.Terrain.File != ""
	if !bounds.filled && !onTerrain {
		return nil, withWarnings(errors.New("the file has no triangles"), s)
	}
	r := &Result{Bounds: bounds.Box}
	if err := markBodies(nodes); err != nil {
		return nil, err
	}
	if err := r.addSpawns(s, nodes, opts); err != nil {
		return nil, err
	}
	skip := skipReasons(s, nodes, opts)
	markPieces(s, nodes, opts.Up)
	if err := r.addPlatforms(s, nodes, skip, opts); err != nil {
		return nil, err
	}
	if err := r.addPieces(s, nodes, skip); err != nil {
		return nil, err
	}
	if r.Source.Bodies, err = bodies(s, nodes, skip, opts.Up); err != nil {
		return nil, err
	}
	if err := r.addTriangles(nodes, skip); err != nil {
		return nil, err
	}
	if len(r.Source.Triangles) == 0 && !onTerrain && !slices.ContainsFunc(r.Source.Pieces, func(p level.Piece) bool { return !p.Prefab }) {
		return nil, withWarnings(r.nothingSolid(), s)
	}
	r.Source.Markers = markers(s, nodes, skip, opts)
	if bounds.filled {
		warnOfScale(s, r.Bounds)
	}
	r.Warnings = s.Warnings
	return r, nil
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
		if !n.apart {
			if err := r.addSolid(&r.Source.Triangles, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// addSolid adds a node's triangles to a list, and counts those with no area.
func (r *Result) addSolid(list *[]level.Triangle, n *placed) error {
	*list = slices.Grow(*list, n.Triangles())
	for t := range n.triangles {
		if err := n.checkRange(t[:]...); err != nil {
			return err
		}
		if t.HasArea() {
			*list = append(*list, t)
		} else {
			r.Degenerate++
		}
	}
	return nil
}

// checkRange rejects the points that baking would, while the error can still name the node.
func (n *placed) checkRange(points ...geom.Vec3) error {
	for _, p := range points {
		if math.Abs(p.X) > level.MaxCoordinate || math.Abs(p.Y) > level.MaxCoordinate || math.Abs(p.Z) > level.MaxCoordinate {
			return fmt.Errorf("%s: (%.6g, %.6g, %.6g) is more than %g km from the origin; move it closer, or set a scale if the units are not metres",
				n.Place, p.X, p.Y, p.Z, level.MaxCoordinate/1000)
		}
	}
	return nil
}

func reachOf(p geom.Vec3) float64 { return max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) }

func (r *Result) nothingSolid() error {
	if len(r.Source.Platforms) > 0 {
		return errors.New("everything solid is animated, and a level needs some ground that stays still; add that, " + orNoAnimations)
	}
	if len(r.Source.Pieces) > 0 {
		return errors.New("everything solid is a prefab, which stands nowhere until it is placed; add some ground")
	}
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
