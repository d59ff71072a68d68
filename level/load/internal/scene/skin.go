package scene

import "github.com/gaitnet/gait/geom"

// SkinnedTriangle is a triangle of a character at rest, in the scene's space.
type SkinnedTriangle struct {
	Corners [3]geom.Vec3
	// Bones has the node that moves each corner most.
	Bones [3]int
}

// AtRest returns the transform from each node's space to the scene's, when no animation plays.
func (s *Scene) AtRest() []Affine {
	all := make([]Affine, len(s.Nodes))
	for i, n := range s.Nodes {
		all[i] = n.Local
		if n.Parent != NoParent {
			all[i] = all[n.Parent].Mul(n.Local)
		}
	}
	return all
}

// Local returns the point that any transform takes to p. It is not finite if the transform flattens space.
func (a Affine) Local(p geom.Vec3) geom.Vec3 {
	x, y, z, off := a.Y.Cross(a.Z), a.Z.Cross(a.X), a.X.Cross(a.Y), p.Sub(a.Origin)
	return geom.Vec3{X: x.Dot(off), Y: y.Dot(off), Z: z.Dot(off)}.Scale(1 / a.X.Dot(x))
}
