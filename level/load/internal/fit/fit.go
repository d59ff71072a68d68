// Package fit finds the simple shape that stands in for a mesh.
package fit

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// tolerance, in metres, covers an exporter's rounding and an optimiser's quantising.
const tolerance = 1e-3

// Part fits a shape of some kind to a mesh, and checks that the solver takes it. Kind 0 gives a box or a sphere
// if the mesh is one, and otherwise a hull. Axes is the rotation that a box or a capsule follows.
func Part(kind level.ShapeKind, mesh []level.Triangle, axes scene.Affine) (level.Part, error) {
	points, undo := vertices(mesh), axes.Inverse()
	aligned := make([]geom.Vec3, len(points))
	for i, p := range points {
		aligned[i] = undo.Point(p)
	}
	box := bounds(aligned)
	size, centre := box.Size(), axes.Point(box.Center())
	longest := max(size.X, size.Y, size.Z)

	var part level.Part
	switch {
	case kind == level.BoxShape, kind == 0 && isBox(aligned, box):
		part = level.Part{Shape: level.Shape{Kind: level.BoxShape, Size: size}, Pos: centre, Rot: axes.Quat()}
	case kind == level.SphereShape, kind == 0 && isSphere(mesh, centre, longest/2):
		part = level.Part{Shape: level.Shape{Kind: level.SphereShape, Radius: longest / 2}, Pos: centre}
	case kind == level.CapsuleShape:
		part = capsule(size, axes)
		part.Pos = centre
	default:
		part.Shape = level.Shape{Kind: level.HullShape, Points: reduce(points)}
	}
	solid, err := rigid.NewShape(rigid.FormOf(part.Shape))
	if err != nil {
		return part, err
	}
	part.Shape.Points = solid.Form().Points // only the corners
	return part, nil
}

// Whole returns the shape that some parts make. One part that is centred and upright needs no compound.
func Whole(parts []level.Part) level.Shape {
	if p := parts[0]; len(parts) == 1 && p.Pos.Len() < tolerance && max(math.Abs(p.Rot.X), math.Abs(p.Rot.Y), math.Abs(p.Rot.Z)) < 1e-6 {
		return p.Shape
	}
	return level.Shape{Kind: level.CompoundShape, Parts: parts}
}

// vertices returns a mesh's corners, once each.
func vertices(mesh []level.Triangle) (points []geom.Vec3) {
	seen := map[geom.Vec3]bool{}
	for _, t := range mesh {
		for _, p := range t {
			if !seen[p] {
				points, seen[p] = append(points, p), true
			}
		}
	}
	return points
}

func bounds(points []geom.Vec3) geom.Box {
	box := geom.BoxAt(points[0])
	for _, p := range points {
		box = box.Include(p)
	}
	return box
}

// isBox reports whether points reach every corner of their bounds.
func isBox(points []geom.Vec3, box geom.Box) bool {
	return !slices.ContainsFunc(vertices(level.Cuboid(box)), func(corner geom.Vec3) bool {
		return !slices.ContainsFunc(points, func(p geom.Vec3) bool { return p.Sub(corner).Len() < tolerance })
	})
}

// isSphere reports whether a mesh's corners are on a sphere, and its faces near it. A cylinder passes only the first test.
func isSphere(mesh []level.Triangle, centre geom.Vec3, radius float64) bool {
	off := func(p geom.Vec3) float64 { return math.Abs(p.Sub(centre).Len()/radius - 1) }
	return !slices.ContainsFunc(mesh, func(t level.Triangle) bool {
		return max(off(t[0]), off(t[1]), off(t[2])) > 0.02 || off(t[0].Add(t[1]).Add(t[2]).Scale(1.0/3)) > 0.1
	})
}

// capsule lies along the longest side of a box, and stands upright if there is a tie.
func capsule(size geom.Vec3, axes scene.Affine) level.Part {
	switch {
	case size.X > size.Y+tolerance && size.X >= size.Z:
		size.X, size.Y, axes.X, axes.Y = size.Y, size.X, axes.Y.Scale(-1), axes.X
	case size.Z > size.Y+tolerance:
		size.Z, size.Y, axes.Z, axes.Y = size.Y, size.Z, axes.Y.Scale(-1), axes.Z
	}
	width := max(size.X, size.Z)
	return level.Part{Shape: level.Shape{Kind: level.CapsuleShape, Radius: width / 2, Height: max(size.Y, width)}, Rot: axes.Quat()}
}
