package solids

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// show returns a solid as game code sees it: in the room from when it is added until it is removed, and on a client as it is drawn.
func (s *Set) show(e *entry, now timeline.Moment) (world.Solid, bool) {
	switch {
	case e == nil:
		return world.Solid{}, false
	case s.picture == nil:
		return e.solidAt(now), e.gone == never
	}
	return e.solidAt(now), s.picture.draws(e, now.Tick)
}

// Get returns a solid as game code sees it.
func (s *Set) Get(id int64, now timeline.Moment) (world.Solid, bool) {
	return s.show(s.entries[id], now)
}

// All implements [world.Building].
func (s *Set) All(now timeline.Moment, yield func(world.Solid) bool) {
	for _, e := range slices.Clone(s.ordered) {
		if solid, ok := s.show(s.entries[e.ID], now); ok && !yield(solid) {
			return
		}
	}
}

// Within returns the solids whose bounds meet a box, in order of ID: those that game code sees, or for a step those that stop it.
func (s *Set) Within(box geom.Box, now timeline.Moment, step bool) (found []world.Solid) {
	if !box.Min.Finite() || !box.Max.Finite() {
		return nil
	}
	s.found = s.index.within(s.found, &box)
	for _, e := range s.found {
		solid, there := s.show(e, now)
		if step {
			there = e.exists(now.Tick)
		}
		if there && swept(boundsOf(&e.SolidForm, s.world.Level), solid.Placement, solid.Placement).Overlaps(box) {
			found = append(found, solid)
		}
	}
	return found
}

// HasPart reports whether the level has a part with a name: in the room from when it is restored until it is removed, and on a client as drawn.
func (s *Set) HasPart(name string, now timeline.Moment) bool {
	index, ok := s.world.Level.PieceNamed(name)
	if s.picture == nil {
		now.Tick = never
	}
	return ok && !s.world.Level.Pieces()[index].Prefab && !s.partGone(index, now.Tick)
}
