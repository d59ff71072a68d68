package load

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// group is a node that becomes a part or a prefab, with any descendants that go with it.
type group struct {
	root *placed
	// named is set if the author marked it as a piece, and did not only give it a surface.
	named bool
	frame geom.Placement
	level.Piece
	surfacing
}

// markPieces gives each node its surface, and the prefab or removable part that it belongs to.
func markPieces(s *scene.Scene, nodes []placed, up Axis) {
	const shown = 20
	problems := 0
	for i := range nodes {
		n := &nodes[i]
		if n.Parent != scene.NoParent {
			n.surface, n.group = nodes[n.Parent].surface, nodes[n.Parent].group
		}
		m, problem := readMarks(n, up)
		if problem != nil {
			problems++
			if problems <= shown {
				s.Warnf("%v", n.blame(problem))
			}
		}
		n.surface = m.over(n.surface)
		switch {
		case m.prefab != nil && *m.prefab:
			n.group = &group{root: n, named: true, frame: n.frame(up), Piece: level.Piece{Prefab: true}}
			if s.Flat {
				n.group.frame = geom.Placement{}
				n.group.frame.Pos, _ = n.feet(n.world, true)
			}
		case n.inPrefab() && m.prefab == nil: // a part of a prefab cannot be removed alone
		case m.removable != nil && *m.removable:
			n.group = &group{root: n, named: true}
		case m.removable != nil, n.inPrefab():
			n.group = nil
		}
	}
	if problems > shown {
		s.Warnf("%d more nodes have extras that were not understood", problems-shown)
	}
}

func (n *placed) inPrefab() bool { return n.group != nil && n.group.Prefab }

// addPieces makes the parts and prefabs, of the solid nodes that no platform has taken.
func (r *Result) addPieces(s *scene.Scene, nodes []placed, skip []string) error {
	var groups []*group
	for i := range nodes {
		n := &nodes[i]
		if n.group == nil && n.surface != (level.Surface{}) && n.Triangles() > 0 {
			n.group = &group{root: n}
		}
		g := n.group
		if g == nil {
			continue
		}
		if g.root == n {
			groups = append(groups, g)
		}
		if skip[i] != "" || n.apart {
			continue
		}
		n.apart = true
		g.add(n)
		if err := r.addSolid(&g.Triangles, &placed{Node: n.Node, world: within(g.frame, n.world)}); err != nil {
			return err
		}
	}
	nameGroups(s, groups)
	for _, g := range groups {
		if len(g.Triangles) > 0 {
			g.Surface = g.in(g.frame, s, g.root)
			r.Source.Pieces = append(r.Source.Pieces, g.Piece)
		}
	}
	if len(r.Source.Pieces) > level.MaxPieces {
		return fmt.Errorf("over %d nodes are prefabs, are removable or have a surface; join some", level.MaxPieces)
	}
	return nil
}

// nameGroups names each after its node. Those that a game will ask for get the first choice.
func nameGroups(s *scene.Scene, groups []*group) {
	var empty, renamed []string
	names := uniqueNames{}
	for _, g := range groups {
		if !g.named {
			continue
		}
		if len(g.Triangles) == 0 {
			empty = append(empty, g.root.Label())
			continue
		}
		wanted, _ := untag(g.root.Label())
		g.Name = names.take(wanted)
		if g.Name != wanted {
			renamed = append(renamed, g.Name)
		}
	}
	for _, g := range groups {
		wanted, _ := untag(g.root.Name)
		if wanted = cutName(wanted, level.MaxName); !g.named && len(g.Triangles) > 0 && !names[wanted] {
			g.Name = names.take(wanted)
		}
	}
	warnOfNodes(s, empty, "prefabs and removable parts that were left out, having nothing that is solid and still")
	warnOfNodes(s, renamed, "prefabs and removable parts that were renamed, as their names are taken or too long")
}
