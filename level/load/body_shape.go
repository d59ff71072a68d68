package load

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/fit"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// piece is an object within a body: one copy of a node, which may become a part of its shape.
type piece struct {
	node  *placed
	world scene.Affine
	kind  level.ShapeKind  // as the node asks, or 0
	mesh  []level.Triangle // in the world
}

// bodyPieces returns the pieces of each body under the index of its node, starting with that node's own.
func bodyPieces(nodes []placed, skip []string) (map[int][]piece, error) {
	type place struct{ body, piece int }
	pieces, places := map[int][]piece{}, map[int]place{}
	for i := range nodes {
		n := &nodes[i]
		at, inBody := places[n.Parent]
		if skip[i] != skipBody || !n.body && !inBody {
			continue
		}
		extras := newProperties(n.Extras)
		kind := extras.shape()
		if extras.err != nil {
			return nil, n.blame(extras.err)
		}
		if n.body {
			at.body = i
		} else if above := &pieces[at.body][at.piece]; kind == 0 && above.absorbs(n) {
			above.mesh, places[i] = slices.AppendSeq(above.mesh, n.triangles), at
			continue
		}
		places[i] = place{at.body, len(pieces[at.body])}
		for to := range n.copies {
			one := placed{Node: &scene.Node{Mesh: n.Mesh}, world: to}
			pieces[at.body] = append(pieces[at.body], piece{n, to, kind, slices.Collect(one.triangles)})
		}
	}
	return pieces, nil
}

// absorbs reports whether a child is no object of its own, but only where an optimiser has put the piece's mesh.
func (p *piece) absorbs(child *placed) bool {
	return child.Name == "" && len(child.Instances)+len(p.node.Instances) == 0 && p.kind != level.CompoundShape
}

// frame returns the piece's place and rotation. A node that is not turned has no rotation, whichever axis is up.
func (p *piece) frame(up Axis) (scene.Affine, error) {
	a := p.world
	if up == Z {
		a.Y, a.Z = a.Z, a.Y.Scale(-1)
	}
	a = a.Rigid()
	if !(a.Z.Len() > 0.5) {
		return a, p.node.blame(errors.New("its scale is 0"))
	}
	return a, nil
}

// solidPieces returns the pieces that each get a shape. An empty has its cube if it asks for a shape, or if
// it is a body with nothing else to go by, not even a kind.
func solidPieces(pieces []piece, hasKind bool) (solid []piece) {
	own := pieces[0]
	for _, p := range pieces[1:] {
		if p.kind != 0 && p.kind != level.CompoundShape && len(p.mesh) == 0 {
			p.mesh = slices.Collect(emptyCube(p.world))
		}
		if len(p.mesh) > 0 {
			solid = append(solid, p)
		}
	}
	if len(own.mesh)+len(solid) == 0 && (own.kind != 0 || !hasKind) {
		own.mesh = slices.Collect(emptyCube(own.world))
	}
	switch {
	case own.kind != 0 && own.kind != level.CompoundShape: // one shape round everything
		for _, p := range solid {
			own.mesh = append(own.mesh, p.mesh...)
		}
		return []piece{own}
	case len(own.mesh) > 0:
		return append([]piece{own}, solid...)
	}
	return solid
}

// bodyOrigin returns the node's origin. Where that does not locate the body, as in OBJ or once a
// transform has been applied to the mesh, it returns the middle of the pieces.
func bodyOrigin(frame scene.Affine, pieces []piece, flat bool) geom.Vec3 {
	var e extent
	for _, p := range pieces {
		e.addAll(p.within(frame).triangles)
	}
	if !e.filled || !flat && e.nearby().Contains(geom.Vec3{}) {
		return frame.Origin
	}
	return frame.Point(e.Center())
}

// within returns the piece's mesh as seen from a rigid frame.
func (p *piece) within(frame scene.Affine) *placed {
	return &placed{Node: &scene.Node{Mesh: scene.MeshOf(p.mesh)}, world: frame.Inverse()}
}

// bodyShape fits a part to each piece, in the frame of the body.
func bodyShape(body *placed, pieces []piece, frame scene.Affine, up Axis) (level.Shape, error) {
	if len(pieces) > level.MaxParts {
		return level.Shape{}, body.blame(fmt.Errorf(`its shape has %d parts, over the limit of %d; join some, or set shape to "hull"`, len(pieces), level.MaxParts))
	}
	parts := make([]level.Part, len(pieces))
	for i, p := range pieces {
		axes, err := p.frame(up)
		if err != nil {
			return level.Shape{}, err
		}
		if p.kind == level.CompoundShape {
			p.kind = 0 // its children are parts already
		}
		parts[i], err = fit.Part(p.kind, slices.Collect(p.within(frame).triangles), frame.Inverse().Mul(axes))
		if err != nil && p.node != body {
			err = fmt.Errorf(`%w; give it "solid": false to leave it out of %.40q`, err, body.Label())
		}
		if err != nil {
			return level.Shape{}, p.node.blame(fmt.Errorf("shape: %w", err))
		}
	}
	return fit.Whole(parts), nil
}
