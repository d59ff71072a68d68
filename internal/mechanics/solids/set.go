package solids

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Set is the solids that one end knows of, and the parts of the level that have gone. It is a [collide.Source] and a [world.Building].
type Set struct {
	rules   *Building
	world   *collide.World
	entries map[int64]*entry
	// ordered has the same, by ID.
	ordered []*entry
	index   index
	shapes  shapes
	// carriers has the solid that was last given each number.
	carriers map[collide.ID]*entry
	parts    map[int]timeline.Line[partChange]
	// partsRevision counts the changes to parts.
	partsRevision uint64
	// standing counts the solids that have not been removed, by builder, and total all of those.
	standing map[int64]int
	total    int

	// added is false until the world asks the set, so that a game pays nothing before its first solid.
	added  bool
	found  []*entry
	commit func(*world.Step)
	// picture is nil in the room.
	picture *picture
}

// partChange removes a part of the level at a tick, or brings it back.
type partChange struct {
	tick, madeAt int64
	gone         bool
}

func (c partChange) When() int64 { return c.tick }

// Of returns a stage's set, or nil if its game has no solids.
func Of(stage *world.Stage) *Set {
	set, _ := stage.Building.(*Set)
	return set
}

// clear is for a new level.
func (s *Set) clear() {
	for id := range s.entries {
		s.touch(id)
	}
	s.entries, s.index, s.shapes, s.carriers = map[int64]*entry{}, index{}, shapes{}, map[collide.ID]*entry{}
	s.parts, s.standing, s.total = map[int]timeline.Line[partChange]{}, map[int64]int{}, 0
	s.ordered = nil
	s.partsRevision++
	s.world.Revision++
}

func (s *Set) add(e *entry) {
	if !s.added {
		s.added = true
		s.world.Add(s)
	}
	at, _ := slices.BinarySearchFunc(s.ordered, e, byID)
	s.entries[e.ID], s.ordered = e, slices.Insert(s.ordered, at, e)
	s.list(e)
}

// list enters a solid by its place, its carrier number and its builder.
func (s *Set) list(e *entry) {
	shape := boundsOf(&e.SolidForm, s.world.Level)
	e.reach = swept(shape, e.Placement, e.Placement)
	for _, g := range e.glides {
		e.reach, s.carriers[g.carrier] = e.reach.Union(swept(shape, g.from, g.to)), e
	}
	s.index.add(e)
	s.count(e, 1)
}

func (s *Set) remove(e *entry) {
	at, _ := slices.BinarySearchFunc(s.ordered, e, byID)
	s.ordered = slices.Delete(s.ordered, at, at+1)
	delete(s.entries, e.ID)
	s.unlist(e)
}

func (s *Set) unlist(e *entry) {
	if g, ok := e.glides.Last(); ok && s.carriers[g.carrier] == e {
		delete(s.carriers, g.carrier)
	}
	s.index.remove(e)
	s.count(e, -1)
}

// edit lets a function change anything about an entry but its ID.
func (s *Set) edit(e *entry, change func()) {
	s.unlist(e)
	change()
	s.list(e)
}

func (s *Set) count(e *entry, by int) {
	s.world.Revision++
	s.touch(e.ID)
	if e.gone != never {
		return
	}
	s.total += by
	s.standing[e.Builder] += by
	if s.standing[e.Builder] == 0 {
		delete(s.standing, e.Builder)
	}
}

func (s *Set) touch(id int64) {
	if s.picture != nil {
		s.picture.touch(id)
	}
}

// changePart records a change, in place of any of the part's that are no earlier.
func (s *Set) changePart(index int, c partChange) {
	line := s.parts[index]
	line.Replace(c)
	line.ForgetSuperseded(c.tick - s.ticks(memory+1))
	s.parts[index] = line
	s.partsRevision++
	s.world.Revision++
}

func (s *Set) partGone(index int, tick int64) bool {
	c, _ := s.parts[index].Latest(tick)
	return c.gone
}

func (s *Set) ticks(seconds int) int64 { return int64(seconds * s.world.Platforms.Hz) }

// Near implements [collide.Source].
func (s *Set) Near(to []collide.Solid, box geom.Box, tick int64) []collide.Solid {
	s.found = s.index.within(s.found, &box)
	for _, e := range s.found {
		if e.exists(tick) {
			to = append(to, collide.Solid{})
			s.place(&to[len(to)-1], e, tick)
		}
	}
	return to
}

// Find implements [collide.Source]. A carrier is found even while it does not exist, as poses may still be relative to it.
func (s *Set) Find(id collide.ID, tick int64) (solid collide.Solid, ok bool) {
	e := s.named(id)
	if e == nil || id.Still() && !e.exists(tick) {
		return solid, false
	}
	s.place(&solid, e, tick)
	solid.ID = id
	return solid, true
}

func (s *Set) named(id collide.ID) *entry {
	if id >= collide.FirstStill {
		return s.entries[int64(id-collide.FirstStill)]
	}
	return s.carriers[id]
}

func (s *Set) place(to *collide.Solid, e *entry, tick int64) {
	if e.shape == nil {
		e.shape = s.shapes.of(&e.SolidForm, s.world.Level)
	}
	to.ID, to.Shape, to.Placement, to.Surface, to.Reach = collide.FirstStill+collide.ID(e.ID), e.shape, e.Placement, e.Surface, e.reach
	to.Filled = true
	if len(e.glides) > 0 {
		at, carrier := e.at(tick)
		to.Placement, to.ID = at, cmp.Or(carrier, to.ID)
	}
}

// Identify implements [world.Building].
func (s *Set) Identify(id collide.ID) int64 {
	if e := s.named(id); e != nil {
		return e.ID
	}
	return 0
}
