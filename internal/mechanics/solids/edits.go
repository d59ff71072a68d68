package solids

import (
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/world"
)

// LongestMove is the most time that a move may take.
const LongestMove = 24 * time.Hour

// Add adds a solid, whose ID [Newest] then returns.
type Add struct{ world.Solid }

// Code implements authority.Edit.
func (a *Add) Code(c *authority.Coder) { c.Values(storedSolid(&a.Solid)) }

// Apply implements authority.Edit.
func (a Add) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	if err := normalize(&a.Solid, w.Stage.Level); err != nil {
		return err
	}
	if !r.built.hasRoomFor(1) {
		return TooMany
	}
	r.built.lastID++
	a.ID, a.Builder = r.built.lastID, max(a.Builder, 0)
	r.add(a.Solid, r.when(swept(boundsOf(&a.SolidForm, w.Stage.Level), a.Placement, a.Placement)), nil)
	return nil
}

// Newest returns the ID of the solid that the room added last.
func Newest(room *world.Room) int64 {
	return authority.Query[interface{ newestSolid() int64 }](room).newestSolid()
}

func (r *roomSide) newestSolid() int64 { return r.built.lastID }

// Remove removes a solid. One that is to be removed later goes sooner.
type Remove struct{ ID int64 }

// Code implements authority.Edit.
func (m *Remove) Code(c *authority.Coder) { c.Values(&m.ID) }

// Apply implements authority.Edit.
func (m Remove) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	if e := r.built.entries[m.ID]; e != nil && e.gone > w.Tick {
		r.remove(e, r.when(e.reach), nil)
	}
	return nil
}

// Move sends a solid to a place at a steady rate, from wherever it is when it sets off.
type Move struct {
	ID   int64
	To   geom.Placement
	Over time.Duration
}

// Code implements authority.Edit.
func (m *Move) Code(c *authority.Coder) { c.Values(&m.ID, &m.To, &m.Over) }

// Apply implements authority.Edit.
func (m Move) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	e := r.built.entries[m.ID]
	if e == nil || e.gone != never {
		return Missing
	}
	if err := checkPlacement(m.To); err != nil {
		return err
	}
	if m.Over < 0 || m.Over > LongestMove {
		return invalid(errors.New("a move must take from no time to a day"))
	}
	last, moved := e.glides.Last()
	g := glide{ticks: max(w.Ticks(m.Over), 1), to: rounded(m.To), carrier: last.carrier, madeAt: r.madeAt()}
	if g.to == e.Placement && !moved || moved && g.to == last.to && g.ticks == last.ticks {
		return nil // so a game may say on every tick where it is to go
	}
	if !moved {
		g.carrier = r.built.freeCarrier()
	}
	if g.carrier == 0 {
		return fmt.Errorf("%w: at most %d solids and platforms can be on the move", TooMany, collide.MaxCarrier)
	}
	shape := boundsOf(&e.SolidForm, w.Stage.Level)
	here, _ := e.at(w.Tick)
	way := e.reach.Union(swept(shape, here, g.to))
	g.tick = max(r.when(way), w.Tick+1) // a rider needs one step in which to board
	if w.IsAhead() {
		g.tick = max(g.tick, last.tick, r.inSight(way, authority.LongestLead))
	}
	g.from, _ = e.at(g.tick)
	g.from = rounded(g.from)
	r.change(e, func() { e.glides.Replace(g) })
	r.announce(authority.Reshape{Box: swept(shape, g.from, g.to), Solid: e.ID}, g.tick, authority.Moved, 0, nil)
	r.expectRest(authority.Reshape{Box: swept(shape, g.to, g.to), Solid: e.ID}, e.ID, g.end()+1)
	return nil
}

// SetData changes a solid's data, at once.
type SetData struct {
	ID   int64
	Data uint32
}

// Code implements authority.Edit.
func (d *SetData) Code(c *authority.Coder) { c.Values(&d.ID, &d.Data) }

// Apply implements authority.Edit.
func (d SetData) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	if e := r.built.entries[d.ID]; e != nil && e.gone == never && e.Data != d.Data {
		r.change(e, func() { e.Data = d.Data })
	}
	return nil
}

// SetPart removes a part of the level, or brings it back.
type SetPart struct {
	Name string
	Gone bool
}

// Code implements authority.Edit.
func (p *SetPart) Code(c *authority.Coder) { c.Values(&p.Name, &p.Gone) }

// Apply implements authority.Edit.
func (p SetPart) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	index, ok := w.Stage.Level.PieceNamed(p.Name)
	if !ok || w.Stage.Level.Pieces()[index].Prefab {
		return fmt.Errorf("%w: the level has no part named %q", Missing, p.Name)
	}
	last, _ := r.built.parts[index].Last()
	if last.gone == p.Gone && (last.tick <= w.Tick || w.IsAhead()) {
		return nil
	}
	box := w.Stage.Level.Pieces()[index].Shape.Bounds()
	c := partChange{tick: r.when(box), madeAt: r.madeAt(), gone: p.Gone}
	if w.IsAhead() {
		c.tick = max(c.tick, last.tick)
	}
	r.changePart(index, c)
	what := authority.Added
	if p.Gone {
		what = authority.Removed
	}
	r.announce(authority.Reshape{Box: box, Part: index + 1}, c.tick, what, 0, nil)
	return nil
}
