package load

import (
	"iter"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// maxAllExtras bounds the extras of all markers, since every client downloads them.
const maxAllExtras = 1 << 20

// markers makes one of each named node. What does not fit is left out with a
// warning: a level is still playable without it.
func markers(s *scene.Scene, nodes []placed, skip []string, opts Options) []level.Marker {
	type candidate struct {
		level.Marker
		scenery bool // solid, with no extras: the least likely to be looked for
	}
	var all []candidate
	var far, long, bulky []string // names
	chosen, boxes := matchNodes(s, opts.Markers), markerBoxes(nodes, opts.Up)
	for i := range nodes {
		n := &nodes[i]
		if n.Name == "" || len(opts.Markers) > 0 && !chosen[i] {
			continue
		}
		m, ok := n.marker(boxes[i], s.Flat, opts.Up)
		switch {
		case !ok:
		case !(max(reachOf(m.Pos), reachOf(m.Box.Min), reachOf(m.Box.Max)) <= level.MaxCoordinate):
			far = append(far, n.Name)
		default:
			if m.Name != n.Name {
				long = append(long, n.Name)
			}
			all = append(all, candidate{m, skip[i] == "" && boxes[i].filled && m.Extras == ""})
		}
	}
	if excess := len(all) - level.MaxMarkers; excess > 0 {
		s.Warnf("%d named nodes are not markers, as the limit is %d; choose them with --markers or Options.Markers", excess, level.MaxMarkers)
		all = slices.DeleteFunc(all, func(c candidate) bool {
			if c.scenery {
				excess--
			}
			return c.scenery && excess >= 0
		})
		all = all[:level.MaxMarkers]
	}
	var list []level.Marker
	room := maxAllExtras
	for _, c := range all {
		if len(c.Extras) > min(room, level.MaxExtras) {
			bulky = append(bulky, c.Name)
			c.Extras = ""
		}
		list, room = append(list, c.Marker), room-len(c.Extras)
	}
	warnOfNodes(s, far, "markers left out for being too large or too far from the origin")
	warnOfNodes(s, long, "markers whose names were cut to 255 bytes")
	warnOfNodes(s, bulky, "markers whose extras were left out, being over 16 KiB each or 1 MiB in all")
	return list
}

// markerBoxes returns the box of each named node's mesh, in the marker's frame.
// That includes the meshes of unnamed descendants, where optimisers put them.
func markerBoxes(nodes []placed, up Axis) []extent {
	boxes, owners := make([]extent, len(nodes)), make([]int, len(nodes))
	for i := range nodes {
		n := &nodes[i]
		owners[i] = i
		if n.Name == "" && n.Parent != scene.NoParent {
			owners[i] = owners[n.Parent]
		}
		if owner := &nodes[owners[i]]; owner.Name != "" && n.Triangles() > 0 {
			if frame := owner.frame(up); frame == (geom.Placement{}) {
				boxes[owners[i]].merge(n.own)
			} else {
				inside := placed{Node: n.Node, world: within(frame, n.world)}
				boxes[owners[i]].addAll(inside.triangles)
			}
		}
	}
	return boxes
}

func (n *placed) frame(up Axis) geom.Placement {
	return geom.Placement{Pos: n.world.Origin, Yaw: yawOf(n.world, up)}
}

// within returns a transform relative to a frame.
func within(f geom.Placement, a scene.Affine) scene.Affine {
	return scene.Affine{X: f.Unrotate(a.X), Y: f.Unrotate(a.Y), Z: f.Unrotate(a.Z), Origin: f.Local(a.Origin)}
}

// marker makes a node's marker. It fails for a node of a flat scene that has no vertex to locate it.
func (n *placed) marker(box extent, flat bool, up Axis) (m level.Marker, ok bool) {
	m = level.Marker{Name: cutName(n.Name, level.MaxName), Placement: n.frame(up), Extras: n.Extras}
	switch {
	case flat:
		m.Yaw = 0
		if m.Pos, ok = n.feet(n.world, true); n.extent.filled {
			m.Box = geom.Box{Min: n.extent.Min.Sub(m.Pos), Max: n.extent.Max.Sub(m.Pos)}
		}
		return m, ok
	case !box.filled:
		box.addAll(emptyCube(within(m.Placement, n.world)))
	}
	m.Box = box.Box
	return m, true
}

// emptyCube yields the triangles of a node that has no mesh: Blender draws an empty as a cube from -1 to 1.
func emptyCube(to scene.Affine) iter.Seq[level.Triangle] {
	cube := placed{Node: &scene.Node{Mesh: scene.MeshOf(level.Cuboid(geom.Box{}.Grow(geom.Vec3{X: 1, Y: 1, Z: 1})))}, world: to}
	return cube.triangles
}

// warnOfNodes gives one warning for all the named nodes, if there are any.
func warnOfNodes(s *scene.Scene, names []string, what string) {
	if len(names) > 0 {
		s.Warnf("%s: %d, starting with %.40q", what, len(names), names[0])
	}
}
