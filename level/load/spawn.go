package load

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// maxMarkerWidth, in metres, tells a spawn marker from scenery such as spawn_room, which would
// leave a hole in the level if it were taken for one. A 2 m cube fits however it is turned.
const maxMarkerWidth = 3.5

// addSpawns marks the nodes that are spawn points, and lists them.
func (r *Result) addSpawns(s *scene.Scene, nodes []placed, opts Options) error {
	markSpawns(s, nodes, opts.Spawns)
	for i := range nodes {
		n := &nodes[i]
		if !n.spawn {
			continue
		}
		for to := range n.copies {
			pos, ok := n.feet(to, s.Flat)
			if !ok {
				s.Warnf("%s: spawn %.40q was left out, as it has no vertex to say where it is", n.Place, n.Name)
				continue
			}
			if err := n.checkRange(pos); err != nil {
				return err
			}
			r.Source.Spawns = append(r.Source.Spawns, level.Spawn{Pos: pos, Yaw: yawOf(to, opts.Up)})
			r.SpawnNames = append(r.SpawnNames, n.Name)
		}
	}
	return nil
}

func markSpawns(s *scene.Scene, nodes []placed, patterns []string) {
	chosen := matchNodes(s, patterns)
	holdsSpawn := make([]bool, len(nodes)) // such a node is a folder, whatever its name
	for i := range slices.Backward(nodes) {
		n := &nodes[i]
		switch {
		case holdsSpawn[i], n.body:
		case len(patterns) > 0:
			n.spawn = chosen[i]
		case !isNamed(n.Node, spawnName), isNamed(n.Node, folderName):
		case len(n.Instances) == 0 && widthOf(n.extent.Box) > maxMarkerWidth:
			s.Warnf("%s: %.40q is named like a spawn, but at %.3g m across it was read as scenery", n.Place, n.Name, widthOf(n.extent.Box))
		default:
			n.spawn = true
		}
		if n.Parent != scene.NoParent && (n.spawn || holdsSpawn[i]) {
			holdsSpawn[n.Parent] = true
		}
	}
}

// feet returns a marker's origin. Where the origin does not locate it, as in OBJ or once a
// transform has been applied to the mesh, it returns the middle of its underside.
func (n *placed) feet(to scene.Affine, flat bool) (pos geom.Vec3, ok bool) {
	e := n.extent
	if !e.filled {
		for _, p := range n.Points {
			e.add(to.Point(p))
		}
	}
	if !flat && (!e.filled || len(n.Instances) > 0 || e.nearby().Contains(to.Origin)) {
		return to.Origin, true
	}
	pos = e.Min.Lerp(e.Max, 0.5)
	pos.Y = e.Min.Y
	return pos, e.filled && pos.Finite()
}

// yawOf returns where a node's front points. That is its +Z, as in glTF, or
// its -Y if its Z stands upright, as under the root of a converted Z-up scene.
func yawOf(to scene.Affine, up Axis) float64 {
	front, top := to.Z.Unit(), to.Y.Unit()
	if up == Z {
		front, top = top.Scale(-1), front
	}
	if math.Abs(front.Y) > 0.99 {
		front = top.Scale(-math.Copysign(1, front.Y))
	}
	if !front.Finite() {
		return 0
	}
	return front.Ground().Yaw()
}
