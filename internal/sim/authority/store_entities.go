package authority

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
)

func storeEntities(w *World, a *checkpoint.Archive) {
	es := &w.Entities
	count := a.Count(len(es.All))
	a.Check(count >= 1 && count <= MaxPlayers+MaxSpectators+MaxSpawned+1)
	for i := 0; i < count && a.Err() == nil; i++ {
		if a.Reading {
			id, owner := a.Int(0), a.Int(0) // an owner comes before what it owns
			a.Check(id > 0 && id <= es.LastID && es.from(id) == len(es.All))
			es.addAs(id, w.Player(owner))
		} else {
			a.Int(es.All[i].ID)
			a.Int(es.All[i].Source.Owner())
		}
		storeEntity(w, a, es.All[i])
	}
	room := es.Find(world.TheRoom)
	a.Check(room != nil && room.Character == nil)
}

func storeCharacter(w *World, a *checkpoint.Archive, e *Entity) {
	c, d := e.Character, w.npcs.find(e.ID)
	if a.Reading {
		c = embody(w, e, world.Kind(a.Below(0, int(world.Prop)+1)))
		if c.Kind != world.Player {
			d = w.npcs.add(c, level.Spawn{})
		}
	} else {
		a.Uint(uint64(c.Kind))
	}
	if d == nil {
		d = new(npc) // a player's character has the same fields, all zero
	}
	storeRows(a, c)
	a.Values(&c.Joined, &c.Tick, &c.placed)
	a.Check(c.Joined >= 0 && c.Joined <= c.Tick && c.Tick <= w.Tick && c.placed)
	readVersion1(a, c, afterTicks)
	a.Values(&c.flagged, codec.Fields{checkpoint.Spawn(&d.home), &d.held, &d.tumbling})
	readVersion1(a, c, afterNPC)
	if b := &c.blend; a.HasNetwork() {
		a.Values(codec.Fields{codec.Fields{&b.Platform, &b.Weight}, &b.tick, &b.cuts})
		a.CheckPlatform(&b.Platform)
		a.Check(b.Weight >= 0 && b.Weight <= 1)
	}
	codec.List(&a.Codec, (*[]world.Order)(&c.Orders), a.Order)
	a.Check(len(c.Orders) <= maxOrders && (len(c.Orders) == 0 || c.Kind == world.Player))
	readVersion1(a, c, afterOrders)
	if c.Kind == world.Player {
		storePlayer(a, c)
	}
	if a.Version > 1 {
		has := func(m *Mechanic) bool { return m.Has != nil && (a.Reading || m.Has(c)) }
		storeMechanics(w, a, has, func(m *Mechanic) { m.StoreCharacter(a, c) })
	}
}

// storeRows stores a character's body, the predicted state of Gait's own, and its input.
func storeRows(a *checkpoint.Archive, c *Character) {
	rules := c.World.Rules
	traits := rules.Layout.Traits
	a.Trait(traits[0], c.Row)
	if a.Reading && a.Err() == nil {
		body := world.BodyOf(c.Row)
		a.CheckBody(&body)
		c.SetBody(&body)
	}
	for _, name := range world.HiddenTraits {
		layout, part := new(schema.Layout), schema.Row{}
		if i := slices.IndexFunc(traits, func(t *world.Trait) bool { return t.Name == name }); i >= 0 {
			layout, part = traits[i].Layout, traits[i].In(c.Row)
		}
		a.Row(name, layout, &part, checkpoint.MayDrop)
	}
	a.Row("input", &rules.Input, &c.Input, checkpoint.MayDrop)
}

func storePlayer(a *checkpoint.Archive, c *Character) {
	w, p := c.World, c.Player
	if a.Reading {
		p = new(Player)
	}
	a.Values(&p.Client.Spectator)
	checkpoint.Identity(&a.Codec, &p.Identity)
	a.Values(&p.Present, &p.AwayUntil, &p.Client.Thin)
	if read := p; a.Reading {
		a.Check(c.Source.Owner() == 0)
		p = addPlayer(c, read.Identity, read.Client)
		p.Present, p.AwayUntil = read.Present, read.AwayUntil
	}

	a.Row("limits", w.Rules.PlainLimits, &p.calls.limits, checkpoint.MayDrop)
	for _, predicted := range [...]bool{false, true} {
		queue := p.calls.queue(predicted)
		codec.List(&a.Codec, queue, a.Call)
		a.Check(!slices.ContainsFunc(*queue, func(c *world.Call) bool { return c.Command == nil || c.Command.Predicted != predicted }))
	}
	a.Traits(&p.writes.held, func(_ int, t *world.Trait) {
		a.Check(t.Writer == world.ByOwner)
		a.Trait(t, p.writes.row)
	})
	rated := w.Rules.Layout.OwnerWritten
	a.Traits(&rated, func(i int, _ *world.Trait) { a.Values(&p.writes.paid[i]) })
	readVersion1(a, c, afterWrites)
	if a.HasNetwork() {
		w.Network.StoreSeat(a, p)
	}
}
