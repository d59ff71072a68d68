package load

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
	"github.com/gaitnet/gait/level/load/internal/skin"
	"github.com/gaitnet/gait/rig"
)

var headName = regexp.MustCompile(`(^| )head( \d+)*$`)

// bones chooses the nodes of a model that get capsules, and fits those.
type bones struct {
	scene    *scene.Scene
	skeleton *skin.Skeleton
	// surface has the patches that follow each node.
	surface [][]skin.Patch
}

func (b *bones) names(nodes []int) (names []string) {
	for _, i := range nodes {
		names = append(names, b.scene.Nodes[i].Label())
	}
	return names
}

// among returns those of some nodes that patterns match.
func (b *bones) among(nodes []int, what string, patterns ...string) ([]int, error) {
	places, err := pick(what, b.names(nodes), patterns)
	for i, place := range places {
		places[i] = nodes[place]
	}
	return places, err
}

func (b *bones) area() (sum float64) {
	for _, patches := range b.surface {
		sum += skin.Area(patches)
	}
	return sum
}

// choose returns the nodes that get capsules. Only one that is named exactly may be without a surface.
func (b *bones) choose(patterns []string) (chosen []int, err error) {
	var usable []int
	least := b.area() / 400
	for i, patches := range b.surface {
		if len(patches) > 0 || slices.Contains(patterns, b.scene.Nodes[i].Label()) {
			usable = append(usable, i)
		}
		if len(patches) > 0 && skin.Area(patches) >= least {
			chosen = append(chosen, i)
		}
	}
	if len(patterns) > 0 {
		chosen, err = b.among(usable, "bone", patterns...)
	}
	if err == nil && (len(chosen) == 0 || len(chosen) > rig.MaxParts) {
		err = fmt.Errorf("that is %d bones: name from 1 to %d of %s", len(chosen), rig.MaxParts, quoteList(b.names(usable)))
	}
	return chosen, err
}

// merge gives each chosen bone the surface of those below it that move with it, and warns of much that is left over.
func (b *bones) merge(chosen []int, animations []*scene.Animation, height float64) error {
	const slack = 0.06 // of the model's height
	leaders, whole := make([]int, len(b.surface)), b.area()
	for i, n := range b.scene.Nodes {
		leaders[i] = n.Parent
		if slices.Contains(chosen, i) {
			leaders[i] = i
		} else if n.Parent != scene.NoParent {
			leaders[i] = leaders[n.Parent]
		}
	}
	strays, err := b.skeleton.Strays(animations, b.surface, leaders)
	if err != nil {
		return err
	}
	var bare []int
	var bareArea float64
	for i, leader := range leaders {
		switch {
		case leader == i || len(b.surface[i]) == 0:
		case leader != scene.NoParent && strays[i] <= slack*height:
			b.surface[leader] = append(b.surface[leader], b.surface[i]...)
		default:
			bare, bareArea = append(bare, i), bareArea+skin.Area(b.surface[i])
		}
	}
	if bareArea > whole/50 {
		b.scene.Warnf("shots will pass through %.0f%% of the model, as no capsule follows %s", 100*bareArea/whole, quoteList(b.names(bare)))
	}
	return nil
}

// fit returns the chosen bones' parts, and both ends of each.
func (b *bones) fit(chosen []int, opts RigOptions) (parts []rig.Part, ends []skin.Pin, err error) {
	heads, err := b.heads(chosen, opts.Heads)
	if err != nil {
		return nil, nil, err
	}
	radii := map[int]float64{}
	// A name sorts after the patterns that match it, and so overrides them.
	for _, pattern := range slices.Sorted(maps.Keys(opts.Radii)) {
		nodes, err := b.among(chosen, "baked bone", pattern)
		if err != nil {
			return nil, nil, err
		}
		for _, i := range nodes {
			radii[i] = opts.Radii[pattern]
		}
	}
	for _, i := range chosen {
		name := b.scene.Nodes[i].Label()
		c, err := b.capsule(i, radii[i])
		if err != nil {
			return nil, nil, fmt.Errorf("bone %.80q: %w", name, err)
		}
		parts = append(parts, rig.Part{Name: cutName(name, rig.MaxName), Radius: max(math.Round(float64(c.Radius*1000)), 1) / 1000, Head: slices.Contains(heads, i)})
		ends = append(ends, b.skeleton.Pin(i, c.Ends[0]), b.skeleton.Pin(i, c.Ends[1]))
	}
	return parts, ends, nil
}

func (b *bones) heads(chosen []int, patterns []string) ([]int, error) {
	if len(patterns) > 0 {
		return b.among(chosen, "baked bone", patterns...)
	}
	heads := slices.DeleteFunc(slices.Clone(chosen), func(i int) bool {
		for i != scene.NoParent && !isNamed(&b.scene.Nodes[i], headName) {
			i = b.scene.Nodes[i].Parent
		}
		return i == scene.NoParent
	})
	if len(heads) == 0 {
		b.scene.Warnf("no bone is named like a head, so there will be no headshots: name the heads among %s", quoteList(b.names(chosen)))
	}
	return heads, nil
}

// capsule fits a bone's surface. One that has none runs from its joint to that of its first child.
func (b *bones) capsule(node int, radius float64) (skin.Capsule, error) {
	if len(b.surface[node]) > 0 {
		c := skin.Fit(b.surface[node], radius)
		if !(c.Radius <= rig.MaxReach) {
			return c, errors.New("it is over 1 km thick: check the model's scale")
		}
		return c, nil
	} else if radius == 0 {
		return skin.Capsule{}, errors.New("it moves no vertex, so give it a radius")
	}
	child := slices.IndexFunc(b.scene.Nodes, func(n scene.Node) bool { return n.Parent == node })
	return skin.Capsule{Ends: [2]geom.Vec3{b.skeleton.Rest[node].Origin, b.skeleton.Rest[max(child, node)].Origin}, Radius: radius}, nil
}
