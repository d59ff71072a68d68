package authority

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Write gives an entity a trait, or a new value for one. A nil value takes it away.
type Write struct {
	Entity int64
	Trait  int
	Value  schema.Row
}

// Code implements Edit.
func (e *Write) Code(c *Coder) {
	c.Values(&e.Entity, &e.Trait)
	if c.Bool(e.Value != nil) {
		c.Values(&e.Value)
		if e.Value == nil {
			e.Value = schema.Row{} // a trait may have no words
		}
	}
}

// Valid implements Validator.
func (e Write) Valid(w *World) bool {
	layout := &w.Rules.Layout
	if !layout.IsGames(e.Trait) {
		return false
	}
	t, to := layout.Trait(e.Trait), w.Entities.Find(e.Entity)
	if e.Value == nil {
		return t.Writer == world.ByRoom
	}
	return t.Holds(e.Value) && (t.Writer == world.ByRoom || to != nil && to.Traits.Has(e.Trait))
}

// Apply implements Edit.
func (e Write) Apply(w *World) error {
	to, t := w.Entities.Find(e.Entity), w.Rules.Layout.Trait(e.Trait)
	if to == nil || !to.inGame() {
		return fmt.Errorf("trait %q: there is no entity %d", t.Name, e.Entity)
	}
	if t.RoomOnly {
		if err := w.Entities.writeRoomOnly(to, e.Trait, e.Value); err != nil {
			return fmt.Errorf("trait %q: %w", t.Name, err)
		}
		return nil
	}
	to.written |= 1 << e.Trait
	if m := w.mechanics.find(func(m *Mechanic) bool { return m.Traits.Has(e.Trait) }); m != nil {
		return m.Write(to, e.Trait, e.Value)
	}
	switch {
	case e.Value == nil:
		w.Entities.Take(to, e.Trait)
	case t.Writer == world.ByPrediction:
		grant(to.Character, e.Trait, e.Value)
	default:
		if err := admit(&w.Entities, to, e.Trait); err != nil {
			return fmt.Errorf("trait %q: %w", t.Name, err)
		}
		copy(t.In(to.Row), e.Value)
	}
	return nil
}

// admit gives an entity a trait that it lacks, if the limits allow.
func admit(es *Entities, e *Entity, trait int) error {
	switch t := es.layout.Traits[trait]; {
	case e.Traits.Has(trait):
	case t.OwnerOnly && e.Source.Owner() == 0:
		return fmt.Errorf("it is for an owner alone, and entity %d has none: use SpawnFor, or RoomOnly", e.ID)
	case es.isFull(trait):
		return es.errFull(trait)
	case es.layout.Size(e.Traits|1<<trait) > world.MaxEntitySize:
		return fmt.Errorf("entity %d could take over %d bytes with it", e.ID, world.MaxEntitySize)
	default:
		es.give(e, trait)
	}
	return nil
}

// ownerWrites holds a player's newest values for the traits that it writes, until their rates
// allow them. So a fast writer loses values on the way, but never the last.
type ownerWrites struct {
	held world.Traits
	row  schema.Row
	paid []int64 // each trait's state for its rate
}

// TakeWrites is a player's new values for some of its traits, in a whole row.
type TakeWrites struct {
	Player *Player
	Traits world.Traits
	Row    schema.Row
}

// Code implements Edit.
func (t *TakeWrites) Code(c *Coder) {
	layout := &c.Rules.Layout
	c.Player(&t.Player)
	t.Traits = world.Traits(c.Uint(uint64(t.Traits)))
	if c.Version1 {
		t.Traits = fromVersion1Traits(layout, t.Traits)
	}
	t.Traits &= layout.OwnerWritten
	if c.Reading {
		t.Row = slices.Clone(layout.Initial)
	}
	for i := range t.Traits.All() {
		trait := layout.Traits[i]
		c.Changes(trait.Layout, trait.Initial, trait.In(t.Row))
	}
}

// Apply implements Edit.
func (t TakeWrites) Apply(w *World) error {
	if p := t.Player; p.Role().Plays {
		w.Rules.Layout.Copy(t.Traits, p.writes.row, t.Row)
		p.writes.held |= t.Traits
	}
	return nil
}

func (ws *ownerWrites) apply(p *Player) {
	w := p.World
	for i := range ws.held.All() {
		t, bit := w.Rules.Layout.Traits[i], world.Traits(1)<<i
		switch {
		case slices.Equal(t.In(p.Row), t.In(ws.row)):
		case !t.Rate.Take(&ws.paid[i], w.Tick-p.Joined, w.Stage.Hz):
			continue
		case p.Permits(bit, ws.row):
			p.Counts.Writes++
			copy(t.In(p.Row), t.In(ws.row))
		default:
			p.Counts.RefusedWrites++
		}
		ws.held &^= bit
	}
}

// Permits asks the policies of those of some traits that a row from the player would change.
func (p *Player) Permits(traits world.Traits, candidate schema.Row) bool {
	w := p.World
	for i := range traits.All() {
		t := w.Rules.Layout.Traits[i]
		if t.Policy == nil || slices.Equal(t.In(p.Row), t.In(candidate)) {
			continue
		}
		was := w.Act(world.Actor{Kind: "policy of trait", Name: t.Name})
		permitted := t.Policy(&w.Game, p.ID, t.In(p.Row), t.In(candidate))
		w.Acted(was)
		if !permitted {
			return false
		}
	}
	return true
}
