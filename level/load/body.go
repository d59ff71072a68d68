package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// markBodies marks the nodes whose extras or, failing those, whose names say that they are bodies.
func markBodies(nodes []placed) error {
	for i := range nodes {
		n := &nodes[i]
		extras := newProperties(n.Extras)
		mark := extras.mark()
		if extras.err != nil {
			return n.blame(extras.err)
		}
		n.body = mark != nil && mark.body || mark == nil && isNamed(n.Node, bodyName)
	}
	return nil
}

func (n *placed) blame(err error) error { return fmt.Errorf("%s: %.40q: %w", n.Place, n.Label(), err) }

// bodies makes a body of each marked node, or of each of its instances.
func bodies(s *scene.Scene, nodes []placed, skip []string, up Axis) ([]level.Body, error) {
	pieces, err := bodyPieces(nodes, skip)
	if err != nil {
		return nil, err
	}
	var list []level.Body
	var renamed, animated []string
	names := uniqueNames{}
	for i := range nodes {
		n := &nodes[i]
		if !n.body || skip[i] != skipBody {
			continue
		}
		copies := [][]piece{pieces[i]}
		if len(n.Instances) > 0 {
			if len(pieces[i]) > len(n.Instances) {
				return nil, n.blame(errors.New("a body with instances cannot have solid children"))
			}
			copies = slices.Collect(slices.Chunk(pieces[i], 1))
		}
		if len(list)+len(copies) > level.MaxBodies {
			return nil, n.blame(fmt.Errorf("the level has over %d bodies; leave some out with --not-solid or Options.NotSolid", level.MaxBodies))
		}
		for c, pieces := range copies {
			b, err := newBody(pieces, s.Flat, up)
			if err != nil {
				return nil, err
			}
			b.Name = names.take(n.Name)
			if c == 0 && b.Name != n.Name {
				renamed = append(renamed, b.Name)
			}
			list = append(list, b)
		}
		if slices.ContainsFunc(n.Clips, (*scene.Clip).Moves) {
			animated = append(animated, n.Label())
		}
	}
	warnOfNodes(s, renamed, "bodies that were renamed, as their names are taken or too long")
	warnOfNodes(s, animated, "bodies whose animations are not played")
	return list, nil
}

// newBody makes a body of some pieces, the first of which is its own node's.
func newBody(pieces []piece, flat bool, up Axis) (level.Body, error) {
	own := pieces[0]
	extras := newProperties(own.node.Extras)
	b := extras.body()
	if extras.err != nil {
		return b, own.node.blame(extras.err)
	}
	frame, err := own.frame(up)
	if err != nil {
		return b, err
	}
	pieces = solidPieces(pieces, b.Kind != "")
	frame.Origin = bodyOrigin(frame, pieces, flat)
	b.Pos, b.Rot = frame.Origin, frame.Quat()
	if len(pieces) > 0 {
		if b.Shape, err = bodyShape(own.node, pieces, frame, up); err != nil {
			return b, err
		}
	}
	if err := b.Validate(); err != nil {
		return b, own.node.blame(err)
	}
	return b, nil
}
