package skin

import (
	"errors"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/keyframes"
	"github.com/gaitnet/gait/level/load/internal/scene"
	"github.com/gaitnet/gait/rig"
)

const (
	// A path is sampled every sampleMillis, and then simplified to within tolerance metres.
	sampleMillis, tolerance = 4, 0.004
	// mostWork bounds the nodes that are posed in one bake. It allows a quarter of an hour of animation for 150 bones.
	mostWork = 1 << 25
)

// Skeleton poses a scene's nodes, in Gait's units and axes.
type Skeleton struct {
	nodes   []scene.Node
	toWorld scene.Affine
	// Rest has each node's transform when no animation plays.
	Rest  []scene.Affine
	posed []scene.Affine
	work  int
}

// NewSkeleton returns a scene's skeleton.
func NewSkeleton(s *scene.Scene, toWorld scene.Affine) *Skeleton {
	k := &Skeleton{nodes: s.Nodes, toWorld: toWorld, Rest: s.AtRest(), posed: make([]scene.Affine, len(s.Nodes))}
	for i := range k.Rest {
		k.Rest[i] = toWorld.Mul(k.Rest[i])
	}
	return k
}

// Pin is a point that is fixed to a node, in that node's space.
type Pin struct {
	node  int
	local geom.Vec3
}

// Pin fixes a point of the model at rest to a node.
func (k *Skeleton) Pin(node int, at geom.Vec3) Pin { return Pin{node, k.Rest[node].Local(at)} }

var errWork = errors.New("there is too much animation to bake: choose fewer clips or bones")

// play calls each at every so many milliseconds of an animation and at its end, with the pins' nodes posed.
func (k *Skeleton) play(a *scene.Animation, pins []Pin, interval int, each func(millis int)) error {
	needed := make([]bool, len(k.nodes))
	for _, p := range pins {
		for i := p.node; i != scene.NoParent && !needed[i]; i = k.nodes[i].Parent {
			needed[i] = true
		}
	}
	var order []int
	var clips []*scene.Clip
	for i := range k.nodes {
		if needed[i] {
			order, clips = append(order, i), append(clips, clipOf(&k.nodes[i], a))
			k.work += len(k.nodes[i].Clips)
		}
	}
	end := int(math.Ceil(float64(a.End * keyframes.PerSecond)))
	if k.work += len(k.nodes) + (end/interval+1)*(len(order)+len(pins)/2); k.work > mostWork {
		return errWork
	}
	for millis := 0; millis < end+interval; millis += interval {
		for n, i := range order {
			parent, local := k.toWorld, k.nodes[i].Local
			if above := k.nodes[i].Parent; above != scene.NoParent {
				parent = k.posed[above]
			}
			if clips[n] != nil {
				local = clips[n].At(float64(min(millis, end)) / keyframes.PerSecond)
			}
			k.posed[i] = parent.Mul(local)
		}
		each(min(millis, end))
	}
	return nil
}

func clipOf(n *scene.Node, a *scene.Animation) *scene.Clip {
	for _, c := range n.Clips {
		if c.Animation == a {
			return c
		}
	}
	return nil
}

func (k *Skeleton) place(p Pin) geom.Vec3 { return k.posed[p.node].Point(p.local) }

// Follow returns the path of each pin through an animation.
func (k *Skeleton) Follow(a *scene.Animation, pins []Pin) ([]keyframes.Track, error) {
	tracks, inReach := make([]keyframes.Track, len(pins)), true
	err := k.play(a, pins, sampleMillis, func(millis int) {
		for i, p := range pins {
			at, key := k.place(p), keyframes.Key{int32(millis)}
			for axis, x := range [...]float64{at.X, at.Y, at.Z} {
				inReach = inReach && math.Abs(x) <= rig.MaxReach
				key[1+axis] = int32(math.Round(float64(x * keyframes.PerMetre)))
			}
			tracks[i] = append(tracks[i], key)
		}
	})
	if err != nil {
		return nil, err
	} else if !inReach {
		return nil, errors.New("it takes a bone over 1 km from the origin, or one has a scale of zero at rest: check the model's scale")
	}
	for i := range tracks {
		tracks[i] = tracks[i].Simplify(tolerance)
	}
	return tracks, nil
}

// Strays returns, for each node that has a leader, how far its surface gets from where that one would carry it.
func (k *Skeleton) Strays(animations []*scene.Animation, surface [][]Patch, leaders []int) ([]float64, error) {
	const interval = 50
	var pins []Pin
	for i, leader := range leaders {
		if leader != scene.NoParent && leader != i && len(surface[i]) > 0 {
			centre := centreOf(surface[i])
			pins = append(pins, k.Pin(i, centre), k.Pin(leader, centre))
		}
	}
	furthest := make([]float64, len(leaders))
	for _, a := range animations {
		err := k.play(a, pins, interval, func(int) {
			for i := 0; i < len(pins); i += 2 {
				furthest[pins[i].node] = max(furthest[pins[i].node], k.place(pins[i]).Sub(k.place(pins[i+1])).Len())
			}
		})
		if err != nil {
			return nil, err
		}
	}
	return furthest, nil
}
