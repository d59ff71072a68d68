// Package skin fits capsules to a skinned model, and follows them through its animations.
package skin

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// Patch is a small piece of a model's surface, at rest.
type Patch struct {
	Pos  geom.Vec3
	Area float64
}

// Surface returns the patches that follow each node. Vertices alone would not do, as a box has them only at its corners.
func Surface(s *scene.Scene, toWorld scene.Affine) [][]Patch {
	const wanted = 20000
	byNode := make([][]Patch, len(s.Nodes))
	cuts := int(geom.Clamp(math.Sqrt(wanted/float64(len(s.Skin))), 1, 12))
	for _, t := range s.Skin {
		a, b, c := toWorld.Point(t.Corners[0]), toWorld.Point(t.Corners[1]), toWorld.Point(t.Corners[2])
		area := b.Sub(a).Cross(c.Sub(a)).Len() / float64(2*cuts*cuts)
		add := func(u, v float64) {
			u, v = u/float64(cuts), v/float64(cuts)
			bone := t.Bones[0]
			if most := max(u, v); most > 1-u-v && most == u {
				bone = t.Bones[1]
			} else if most > 1-u-v {
				bone = t.Bones[2]
			}
			byNode[bone] = append(byNode[bone], Patch{a.Add(b.Sub(a).Scale(u)).Add(c.Sub(a).Scale(v)), area})
		}
		for i := 0; i < cuts && area > 0; i++ {
			for j := range cuts - i {
				add(float64(i)+1./3, float64(j)+1./3)
				if i+j < cuts-1 {
					add(float64(i)+2./3, float64(j)+2./3)
				}
			}
		}
	}
	return byNode
}

// Area returns that of some patches together.
func Area(patches []Patch) (sum float64) {
	for _, p := range patches {
		sum += p.Area
	}
	return sum
}

func centreOf(patches []Patch) (sum geom.Vec3) {
	for _, p := range patches {
		sum = sum.Add(p.Pos.Scale(p.Area))
	}
	return sum.Scale(1 / Area(patches))
}
