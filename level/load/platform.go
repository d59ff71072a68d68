package load

import (
	"cmp"
	"errors"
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
	surfacing
}

// platformFinder finds a scene's platforms.
type platformFinder struct {
	scene  *scene.Scene
	nodes  []placed
	movers []animatedNode
	opts   Options
	// work is what tracing may still spend, and tiltWork the same for nodes that turn out to tilt.
	work, tiltWork int
	// upright, unless nil, is why no platform may tilt.
	upright error
	stuck   int // animated nodes that cannot be platforms
}

// addPlatforms makes a platform of each animated node that carries something solid.
func (r *Result) addPlatforms(s *scene.Scene, nodes []placed, skip []string, opts Options) error {
	if len(s.Animations) == 0 {
		return nil
	}
	g, warnings := platformFinder{scene: s, nodes: nodes, opts: opts}, s.Warnings
	g.find(skip)
	// A rocking ship or a swaying forest is better as still scenery than as an error.
	g.upright = g.excess()
	if g.upright != nil {
		s.Warnings = warnings
		g.find(skip)
	}
	for i := range nodes {
		n, m := &nodes[i], &g.movers[i]
		if m.platform.Path != nil {
			m.carrier = m
		} else if n.Parent != scene.NoParent {
			m.carrier, m.inner = g.movers[n.Parent].carrier, g.movers[n.Parent].inner.Mul(n.Local)
		}
		n.apart = m.carrier != nil && skip[i] == "" && !n.inPrefab()
		if n.apart {
			m.carrier.add(n)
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
func traceWork(maxTriangles int) int { return 1<<16 + 4*scene.Effort(maxTriangles) }

// find gives a path to each node that is to be a platform.
func (g *platformFinder) find(skip []string) {
	g.movers, g.stuck = make([]animatedNode, len(g.nodes)), 0
	g.work, g.tiltWork = traceWork(g.opts.MaxTriangles), traceWork(g.opts.MaxTriangles)
	g.mark(skip)
	g.trace()
}

// excess returns what is wrong, for a node that tilts, if too much of the level has become platforms.
func (g *platformFinder) excess() error {
	platforms, ground := 0, false
	for i := range g.movers {
		if m := &g.movers[i]; m.platform.Path != nil {
			platforms++
		} else if g.nodes[i].Parent == scene.NoParent {
			ground = ground || m.load.filled
		}
	}
	switch {
	case platforms > level.MaxPlatforms:
		return fmt.Errorf("it tilts, and with all that do there would be over %d platforms", level.MaxPlatforms)
	case !ground:
		return errors.New("it tilts, and a level needs some ground that stays still")
	}
	return nil
}

func (g *platformFinder) mark(skip []string) {
	for i := range g.nodes {
		n, m := &g.nodes[i], &g.movers[i]
		if first := slices.IndexFunc(n.Clips, (*scene.Clip).Moves); first >= 0 {
			m.clip = n.Clips[first]
		}
		m.driven = isMarked(n.Node, "driven", true, drivenName) || n.Parent != scene.NoParent && g.movers[n.Parent].driven
		if skip[i] == "" && !n.inPrefab() {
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
	flat := trace.Node{Chain: chain, Loop: !m.driven, Rigid: true, Radius: around.Size().Ground().Len(), Work: &g.work}
	start, path, err := flat.Curve()
	if errors.Is(err, trace.ErrNotRigid) {
		tilting := trace.Node{Chain: chain, Loop: !m.driven, Rigid: true, Tilts: true, Radius: around.Size().Len(), Work: &g.tiltWork}
		start, path, err = tilting.Curve()
		err = cmp.Or(err, g.upright)
	}
	if err != nil {
		return err
	}
	still := len(path) == 2 && !path[1].Frame().Tilted() && path[1].Pos.Sub(path[0].Pos).Len()+math.Abs(path[1].Yaw) < 1e-4
	if still && !slices.ContainsFunc(chain[:len(chain)-1], func(l trace.Link) bool { return l.Clip != nil }) {
		return nil // its keys differ only by an exporter's rounding
	}
	facing := geom.Placement{Pos: start.Origin, Yaw: yawOf(start, g.opts.Up)}
	for i := range path {
		axis := facing.Unrotate(geom.Vec3{X: path[i].Tilt.X, Z: path[i].Tilt.Z})
		path[i].Yaw, path[i].Tilt = path[i].Yaw+facing.Yaw, geom.Tilt{X: axis.X, Z: axis.Z}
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
		wanted, _ := untag(n.Name)
		name := names.take(wanted)
		if name != wanted {
			g.scene.Warnf("%s: the platform is called %.40q, as its name is taken or too long", n.Place, name)
		}
		if slices.ContainsFunc(n.Clips, func(c *scene.Clip) bool { return c != m.clip && c.Moves() }) {
			g.scene.Warnf("%s: several animations move %.40q, and only the first, %.40q, is played", n.Place, n.Label(), m.clip.Name)
		}
		m.platform.Name, m.platform.Surface = name, m.in(m.platform.Path[0].Placement, g.scene, &g.nodes[i])
		list = append(list, m.platform)
	}
	return list, nil
}
