package solids

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// guesses is a player's own edits for which the room has yet to answer. The room sends an edit that it
// accepts before its answer, so that taking each back when its call is answered leaves just those.
type guesses struct {
	set *Set
	all []guess
}

type guess struct {
	world.SolidEdit
	tick int64
}

func (s *Set) sit(seat *predict.Seat) {
	p, g := s.drawn(), &guesses{set: s}
	p.seat, s.commit = seat, g.commit
	s.clear()
	seat.OnLevel = append(seat.OnLevel, func(bool) error {
		g.all = nil
		s.clear()
		return nil
	})
	seat.AfterDraw = append(seat.AfterDraw, func() {
		g.takeBack(func(g *guess) bool { return g.Call.Answered })
		p.draw()
	})
}

// commit replaces the guesses of a step that has been run before.
func (g *guesses) commit(step *world.Step) {
	if len(g.all) > 0 {
		g.takeBack(func(g *guess) bool { return g.tick == step.Tick })
	}
	for _, edit := range step.Built {
		e := g.set.entries[edit.ID]
		switch {
		case edit.Call.Answered || edit.Demolished && e == nil:
			continue
		case e == nil:
			g.set.add(&entry{Solid: edit.Solid, born: step.Tick + 1, gone: never, roomsGone: never, guessed: true})
		case edit.Demolished:
			g.set.edit(e, func() { e.gone = min(e.gone, step.Tick+1) })
		}
		g.all = append(g.all, guess{edit, step.Tick})
	}
}

func (g *guesses) takeBack(which func(*guess) bool) {
	g.all = slices.DeleteFunc(g.all, func(one guess) bool {
		if !which(&one) {
			return false
		}
		switch e := g.set.entries[one.ID]; {
		case e == nil:
		case one.Demolished:
			g.set.edit(e, func() { e.gone = e.roomsGone })
		case e.guessed:
			g.set.remove(e)
		}
		return true
	})
}

// read takes a record about a solid or a part.
func (s *Set) read(c *coder, record uint64) error {
	if record == partRecord {
		index, change := c.part(0, partChange{})
		if index >= len(s.world.Level.Pieces()) || len(s.parts[index]) > s.mostChanges() {
			return errMalformed
		}
		s.changePart(index, change)
		s.picture.partsUntil = max(s.picture.partsUntil, change.tick)
		return nil
	}
	e := &entry{Solid: world.Solid{ID: c.id(0)}}
	old := s.entries[e.ID]
	switch {
	case record == dropRecord:
		if old != nil {
			s.remove(old)
		}
		return nil
	case record == solidRecord && len(s.entries) < 2*mostKept:
		c.origin(e)
		if err := normalize(&e.Solid, s.world.Level); err != nil {
			return err
		}
	case record == changeRecord && old != nil:
		e.Solid, e.born, e.shape = old.Solid, old.born, old.shape
	default:
		return errMalformed
	}
	c.changes(e)
	news := e.glides
	e.glides, e.roomsGone = nil, e.gone
	if old != nil {
		s.remove(old)
		if old.gone != old.roomsGone {
			e.gone = min(e.gone, old.gone) // the player has demolished it since
		}
		if record == changeRecord {
			e.glides = old.glides
		}
	}
	for _, g := range news {
		e.glides.Replace(g)
		if int(g.carrier) <= len(s.world.Level.Platforms()) || len(e.glides) > s.mostChanges() {
			return errMalformed
		}
	}
	e.forgetGlides(c.now - s.ticks(memory))
	s.add(e)
	return c.r.Err()
}

// mostChanges is more than one thing can have, with one in each tick that is remembered or scheduled.
func (s *Set) mostChanges() int { return int(s.ticks(4 * memory)) }
