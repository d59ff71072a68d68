package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
)

// MaxPieces is the most parts and prefabs that a level may have, together.
const MaxPieces = 1 << 15

// Piece is a solid that is kept apart from the level's other triangles, before baking. It is
// a part, which stands in the level from the start, or else a prefab.
type Piece struct {
	// Name is unique among pieces. The room can remove a part by its name. A part that is only there for its Surface needs none.
	Name string
	// Triangles are in the world's frame for a part, and in its own for a prefab.
	Triangles []Triangle
	Surface   Surface
	// Prefab makes the piece stand nowhere until the room places copies of it.
	Prefab bool
}

// BakedPiece is a baked [Piece].
type BakedPiece struct {
	Name    string
	Shape   *Level
	Surface Surface
	Prefab  bool
}

// pieces is a level's parts and prefabs, indexed by name and by place.
type pieces struct {
	all   []BakedPiece
	named map[string]int
	// nodes is a tree with one part in each leaf.
	nodes []node
}

// Pieces returns the parts and prefabs in the order of the source. The level's own
// queries do not see them. The slice is shared: do not change it.
func (l *Level) Pieces() []BakedPiece { return l.pieces.all }

// PieceNamed returns the index in [Level.Pieces] of the part or prefab with a name.
func (l *Level) PieceNamed(name string) (index int, ok bool) {
	index, ok = l.pieces.named[name]
	return index, ok
}

// PartsIn calls visit with the index in [Level.Pieces] of each part whose bounds meet a box, in an order that does not depend on the box.
func (l *Level) PartsIn(box geom.Box, visit func(index int)) {
	for at, nodes := 0, l.pieces.nodes; at < len(nodes); {
		n := &nodes[at]
		meets := overlap(&n.box, &box)
		at++
		switch {
		case meets && n.count == 1:
			visit(int(n.index))
		case !meets && n.count == 0:
			at = int(n.index)
		}
	}
}

// index builds the tree over the parts.
func (p *pieces) index() {
	var parts []int32
	for i := range p.all {
		if !p.all[i].Prefab {
			parts = append(parts, int32(i))
		}
	}
	if len(parts) > 0 {
		p.split(parts, 0)
	}
}

// split appends the nodes over some parts. Unlike a level's, a branch's index is the node after all of its own.
func (p *pieces) split(parts []int32, depth int) {
	box := p.all[parts[0]].Shape.Bounds()
	if len(parts) == 1 {
		p.nodes = append(p.nodes, node{box, parts[0], 1})
		return
	}
	centres := geom.BoxAt(box.Center())
	for _, i := range parts {
		b := p.all[i].Shape.Bounds()
		box, centres = box.Union(b), centres.Include(b.Center())
	}
	axis, size := geom.Vec3{X: 1}, centres.Size()
	if size.Z > size.X {
		axis = geom.Vec3{Z: 1}
	}
	if size.Y > max(size.X, size.Z) {
		axis = geom.Vec3{Y: 1}
	}
	first := 0
	for k, i := range parts {
		if p.all[i].Shape.Bounds().Center().Dot(axis) < centres.Center().Dot(axis) {
			parts[k], parts[first] = parts[first], i
			first++
		}
	}
	if first == 0 || depth >= maxDepth {
		first = len(parts) / 2
	}
	at := len(p.nodes)
	p.nodes = append(p.nodes, node{box: box})
	p.split(parts[:first], depth+1)
	p.split(parts[first:], depth+1)
	p.nodes[at].index = int32(len(p.nodes))
}

// add checks all of a piece but its shape, and lists it.
func (p *pieces) add(piece BakedPiece) error {
	if err := cmp.Or(checkName(piece.Name), piece.Surface.Validate()); err != nil {
		return err
	}
	switch _, taken := p.named[piece.Name]; {
	case taken:
		return errors.New("another part or prefab has that name")
	case piece.Name == "" && piece.Prefab:
		return errors.New("a prefab needs a name")
	case piece.Name != "":
		if p.named == nil {
			p.named = map[string]int{}
		}
		p.named[piece.Name] = len(p.all)
	}
	p.all = append(p.all, piece)
	return nil
}

// bakePieces returns the section for some pieces, and how many triangles they have.
func bakePieces(all []Piece) (section []byte, count int, err error) {
	if len(all) == 0 {
		return nil, 0, nil
	}
	if len(all) > MaxPieces {
		return nil, 0, fmt.Errorf("%d parts and prefabs, over the limit of %d", len(all), MaxPieces)
	}
	var checked pieces
	section = appendCount(nil, len(all))
	for i, p := range all {
		triangles, err := withArea(p.Triangles)
		if err == nil {
			err = checked.add(BakedPiece{Name: p.Name, Surface: p.Surface, Prefab: p.Prefab})
		}
		if err != nil {
			return nil, 0, fmt.Errorf("piece %d (%.40q): %w", i, p.Name, err)
		}
		section, count = appendPiece(section, &p, bakeMesh(triangles, nil)), count+len(triangles)
	}
	return section, count, nil
}
