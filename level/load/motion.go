package load

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/gltf"
	"github.com/gaitnet/gait/level/load/internal/scene"
	"github.com/gaitnet/gait/level/load/internal/trace"
)

// MotionOptions says how to read root motion. The zero value takes all of it,
// from a file that follows glTF: metres, Y up, and a character that faces +Z.
type MotionOptions struct {
	// Scale, Up and LeftHanded are as in [Options].
	Scale      float64
	Up         Axis
	LeftHanded bool
	// NoVertical leaves out the rise and fall, such as the bob of a walk.
	NoVertical bool
	// NoTurn leaves out the turn, such as the sway of the hips.
	NoTurn bool
}

// Motion reads the root motion of an animation in the glTF file called name: how
// far a node has moved and turned since the first key, with +Z as forward.
//
// The animation may be empty if the file has only one. The node is a name or a
// pattern, as in [Options]; if empty, it is the topmost that the animation moves.
func Motion(fsys fs.FS, name, animation, node string, opts MotionOptions) (geom.Curve, error) {
	return readMotion(name, fsFolder(fsys), animation, node, opts)
}

// MotionFile is [Motion] by an operating system path, as [LevelFile] is to [Level].
func MotionFile(path, animation, node string, opts MotionOptions) (geom.Curve, error) {
	return readMotion(path, osFolder(), animation, node, opts)
}

func readMotion(name string, from *folder, animation, node string, opts MotionOptions) (geom.Curve, error) {
	axes, err := Options{Scale: opts.Scale, Up: opts.Up, LeftHanded: opts.LeftHanded}.complete()
	if err != nil {
		return nil, err
	}
	data, err := from.read(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s, _, err := parse(name, data, from, gltf.Config{MaxTriangles: axes.MaxTriangles, NoMeshes: true})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	a, err := findAnimation(s, animation)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	chain, err := motionChain(s, a, node)
	if err != nil {
		return nil, fmt.Errorf("%s: %.40q: %w", name, a.Name, err)
	}
	tracer := trace.Node{
		Chain:      slices.Insert(chain, 0, trace.Link{Local: axes.toWorld()}),
		NoVertical: opts.NoVertical, NoTurn: opts.NoTurn, Radius: 1, Work: new(traceWork(axes.MaxTriangles)),
	}
	start, curve, err := tracer.Curve()
	if err != nil {
		return nil, fmt.Errorf("%s: %.40q: %w", name, a.Name, err)
	}
	for i := range curve {
		curve[i].Pos = curve[i].Pos.Sub(start.Origin)
	}
	if err := curve.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %.40q: %w", name, a.Name, err)
	}
	return curve, nil
}

func findAnimation(s *scene.Scene, name string) (*scene.Animation, error) {
	var names []string
	for _, a := range s.Animations {
		if a.Name == name || name == "" && len(s.Animations) == 1 {
			return a, nil
		}
		names = append(names, a.Name)
	}
	switch {
	case len(names) == 0:
		return nil, errors.New("the file has no animations")
	case name == "":
		return nil, fmt.Errorf("name one of its animations: %s", quoteList(names))
	}
	return nil, fmt.Errorf("no animation is named %q; the file has %s", name, quoteList(names))
}

// motionChain returns the links from the top of the scene to the root of a motion.
func motionChain(s *scene.Scene, a *scene.Animation, pattern string) ([]trace.Link, error) {
	clips, depths := make([]*scene.Clip, len(s.Nodes)), make([]int, len(s.Nodes))
	root, matches := scene.NoParent, matcher(pattern)
	var moved []string
	for i, n := range s.Nodes {
		if n.Parent != scene.NoParent {
			depths[i] = depths[n.Parent] + 1
		}
		if at := slices.IndexFunc(n.Clips, func(c *scene.Clip) bool { return c.Animation == a }); at >= 0 {
			clips[i] = n.Clips[at]
		}
		moves := clips[i] != nil && clips[i].Moves()
		if moves {
			moved = append(moved, n.Label())
		}
		wanted := pattern == "" && moves || pattern != "" && matches(n.Label())
		if wanted && (root == scene.NoParent || depths[i] < depths[root]) {
			root = i
		}
	}
	var chain []trace.Link
	for i := root; i != scene.NoParent; i = s.Nodes[i].Parent {
		chain = append(chain, trace.Link{Local: s.Nodes[i].Local, Clip: clips[i]})
	}
	slices.Reverse(chain)
	switch {
	case len(moved) == 0:
		return nil, errors.New("the animation moves no node of the scene")
	case root == scene.NoParent:
		return nil, fmt.Errorf("no node is named %q; the animation moves %s", pattern, quoteList(moved))
	case !slices.ContainsFunc(chain, func(l trace.Link) bool { return l.Clip != nil && l.Clip.Moves() }):
		return nil, fmt.Errorf("%.40q stays still; the animation moves %s", s.Nodes[root].Label(), quoteList(moved))
	}
	return chain, nil
}

func quoteList(names []string) string {
	const shown = 100
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if more := len(names) - shown; more > 0 {
		quoted = append(quoted, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(quoted, ", ")
}
