package load

import (
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
	"github.com/gaitnet/gait/level/load/internal/trace"
)

const orNoAnimations = "or ignore animations with --no-animations or Options.NoAnimations"

// animatedNode is what the animations do to a node.
type animatedNode struct {
	clip   *scene.Clip // the first that moves it, or nil
	driven bool
	// load bounds the solid triangles that move with it, at rest.
	load extent
	// platform has a path if the node has become one.
	platform level.Platform
	// inner takes the node's space to the frame of the platform that carries it.
	inner   scene.Affine
	carrier *animatedNode
}

// platformFinder finds a scene's platforms.
type platformFinder struct {
	scene  *scene.Scene
	nodes  []placed
	movers []animatedNode
	opts   Options
	work   int
	stuck  int // animated nodes that cannot be platforms
}

// addPlatforms makes a platform of each animated node that carries something solid.
func (r *Result) addPlatforms(s *scene.Scene, nodes []placed, skip []string, opts Options) error {
	if len(s.Animations) == 0 {
		return nil
	}
	g := platformFinder{scene: s, nodes: nodes, movers: make([]animatedNode, len(nodes)), opts: opts, work: traceWork(opts.MaxTriangles)}
	g.mark(skip)
	g.trace()
	for i := range nodes {
		n, m := &nodes[i], &g.movers[i]
		if m.platform.Path != nil {
			m.carrier = m
		} else if n.Parent != scene.NoParent {
			m.carrier, m.inner = g.movers[n.Parent].carrier, g.movers[n.Parent].inner.Mul(n.Local)
		}
		n.moving = m.carrier != nil && skip[i] == ""
		if n.moving {
			if err := r.addSolid(&m.carrier.platform.Triangles, &placed{Node: n.Node, world: m.inner}); err != nil {
				return err
			}
		}
	}
	var err error
	r.Source.Platforms, err = g.platforms()
	return err
}

// traceWork bounds the time that a small file's animations can demand.
func traceWork(maxTriangles int) int { return 1<<16 + 4*maxTriangles }

func (g *platformFinder) mark(skip []string) {
	for i := range g.nodes {
		n, m := &g.nodes[i], &g.movers[i]
		if first := slices.IndexFunc(n.Clips, (*scene.Clip).Moves); first >= 0 {
			m.clip = n.Clips[first]
		}
		m.driven = isMarked(n.Node, "driven", true, drivenName) || n.Parent != scene.NoParent && g.movers[n.Parent].driven
		if skip[i] == "" {
			m.load.addAll(n.triangles)
		}
	}
}

// trace visits children first, because a node that cannot be a platform becomes part of its parent.
func (g *platformFinder) trace() {
	const shown = 20
	for i, n := range slices.Backward(g.nodes) {
		m := &g.movers[i]
		if m.clip != nil && m.load.filled {
			if err := g.follow(i); err != nil {
				g.stuck++
				if g.stuck <= shown {
					g.scene.Warnf("%s: the animation of %.40q is not played: %v", n.Place, n.Label(), err)
				}
			}
		}
		if m.platform.Path == nil && n.Parent != scene.NoParent {
			g.movers[n.Parent].load.merge(m.load)
		}
	}
	if g.stuck > shown {
		g.scene.Warnf("the animations of %d more nodes are not played", g.stuck-shown)
	}
}

// follow gives a node its path, unless it does not really move.
func (g *platformFinder) follow(node int) error {
	n, m := &g.nodes[node], &g.movers[node]
	var chain []trace.Link
	for i := node; i != scene.NoParent && g.work >= 0; i, g.work = g.nodes[i].Parent, g.work-1 {
		if above := &g.movers[i]; above.clip != nil && above.driven != m.driven {
			return fmt.Errorf("it is driven, but %.40q above it loops", g.nodes[i].Label())
		}
		chain = append(chain, trace.Link{Local: g.nodes[i].Local, Clip: g.movers[i].clip})
	}
	chain = append(chain, trace.Link{Local: g.opts.toWorld()})
	slices.Reverse(chain)

	around := geom.BoxAt(n.world.Origin).Union(m.load.Box)
	tracer := trace.Node{Chain: chain, Loop: !m.driven, Rigid: true, Radius: around.Size().Ground().Len(), Work: &g.work}
	start, path, err := tracer.Curve()
	if err != nil {
		return err
	}
	still := len(path) == 2 && path[1].Pos.Sub(path[0].Pos).Len()+math.Abs(path[1].Yaw) < 1e-4
	if still && !slices.ContainsFunc(chain[:len(chain)-1], func(l trace.Link) bool { return l.Clip != nil }) {
		return nil // its keys differ only by an exporter's rounding
	}
	facing := geom.Placement{Pos: start.Origin, Yaw: yawOf(start, g.opts.Up)}
	for i := range path {
		path[i].Yaw += facing.Yaw
	}
	m.inner = within(facing, start)
	m.platform = level.Platform{Path: path, Driven: m.driven}
	return nil
}

// platforms lists them in the order of the file, each with a name of its own.
func (g *platformFinder) platforms() ([]level.Platform, error) {
	var list []level.Platform
	names := uniqueNames{}
	for i, n := range g.nodes {
		m := &g.movers[i]
		if len(m.platform.Triangles) == 0 {
			continue
		}
		if len(list) == level.MaxPlatforms {
			return nil, fmt.Errorf("over %d solid nodes are animated; make some not solid, %s", level.MaxPlatforms, orNoAnimations)
		}
		name := names.take(n.Name)
		if name != n.Name {
			g.scene.Warnf("%s: the platform is called %.40q, as its name is taken or too long", n.Place, name)
		}
		if slices.ContainsFunc(n.Clips, func(c *scene.Clip) bool { return c != m.clip && c.Moves() }) {
			g.scene.Warnf("%s: several animations move %.40q, and only the first, %.40q, is played", n.Place, n.Label(), m.clip.Name)
		}
		m.platform.Name = name
		list = append(list, m.platform)
	}
	return list, nil
}
