//go:build cgo

package capi

import (
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// built is what the caller has been told of the solids that come and go.
type built struct {
	// pending gathers changes until the update ends, when they become the changes that the caller sees.
	pending binding.Solids
	changes []binding.SolidChange
	drawn   map[int64]binding.SolidChange
	removed map[string]bool
}

// watch starts on a new stay. The solids of any that came before have gone.
func (b *built) watch(s *session) {
	for _, solid := range b.drawn {
		solid.Gone = true
		b.pending.Changes = append(b.pending.Changes, solid)
	}
	b.drawn, b.removed = map[int64]binding.SolidChange{}, map[string]bool{}
	b.pending.Watch(s.guest)
}

func (b *built) update() {
	taken := b.pending.Take()
	b.changes = taken.Changes
	for _, c := range b.changes {
		b.drawn[c.ID] = c
		if c.Gone {
			delete(b.drawn, c.ID)
		}
	}
	for _, part := range taken.Parts {
		b.removed[part.Name] = part.Gone
	}
}

func toSolid(c binding.SolidChange) cSolid {
	return cSolid{
		id: i64(c.ID), builder: i64(c.Builder), placement: toPlacement(c.Placement), size: toVec3(c.Size),
		data: u32(c.Data), ramp: toBool(c.Ramp), gone: toBool(c.Gone),
	}
}

func (s *session) solidTriangles(index i32, out *cTriangle, capacity i32) (int, error) {
	c, err := at(s.built.changes, index, "changed solid")
	if err != nil || c.Gone {
		return 0, err
	}
	return putTriangles(out, capacity, solids.Triangles(&c.SolidForm, s.conn.Client().Level()))
}

func (s *session) removedParts() (pieces []int) {
	for i, piece := range s.pieces() {
		if s.built.removed[piece.Name] {
			pieces = append(pieces, i)
		}
	}
	return pieces
}
