package authority

import (
	"fmt"
	"iter"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// host is the simulation as package gait sees it: a [world.Host] for reading, and a way in for edits.
type host struct {
	*World
	origin  origin
	edits   []any
	dice    *dice
	scratch world.Scratch
}

// origin is where a host's edits come from.
type origin uint8

const (
	fromGame origin = iota
	fromCaller
	fromNetwork
)

// Of returns the simulation behind a room's context.
func Of(room *world.Room) *World { return (*world.Open(room)).(*host).World }

func newHost(w *World, from origin, d *dice, kinds []EditKind) *host {
	h := &host{World: w, origin: from, dice: d}
	for _, kind := range kinds {
		h.edits = append(h.edits, kind.Edit)
	}
	return h
}

func (h *host) reusable() []any { return h.edits }
func (h *host) states() []any   { return h.mechanics.states }

func (h *host) apply(edit any) error {
	e := edit.(Edit)
	if h.origin != fromGame {
		h.Used = h.Used || h.origin == fromCaller
		h.On.Entered.run(e)
	}
	return e.Apply(h.World)
}

func (h *host) Stage() *world.Stage          { return &h.World.Stage }
func (h *host) Now() int64                   { return h.Tick }
func (h *host) Platforms() timeline.Moment   { return timeline.Moment{Tick: h.Tick} }
func (h *host) Scratch(words int) schema.Row { return h.scratch.Row(words) }
func (h *host) Name() string                 { return h.Config.Name }
func (h *host) Options() map[string]string   { return h.Config.Options }
func (h *host) LevelName() string            { return h.Levels.Name }
func (h *host) Newest() int64                { return h.World.Entities.LastID }
func (h *host) Random() world.Source         { return h.dice }
func (h *host) Entities() iter.Seq[int64]    { return h.World.Entities.IDs }

func (h *host) Players() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for _, p := range h.World.Players {
			if p.Role().Plays && !yield(p.ID) {
				return
			}
		}
	}
}

func (h *host) Identity(player int64) (who world.Identity) {
	if p := h.Player(player); p != nil {
		who = p.Identity
	}
	return who
}

func (h *host) Connected(player int64) bool {
	p := h.Player(player)
	return p != nil && p.Present
}

func (h *host) Predicts(player int64) bool {
	p := h.Player(player)
	return p != nil && p.Role().Predicts
}

func (h *host) Sees(player, entity int64) (sees bool) {
	p := h.Player(player)
	switch {
	case p == nil:
		sees = h.SeenByOthers != nil && h.SeenByOthers(player, entity)
	case h.origin == fromGame:
		sees = h.Network.Sees(p, entity, false)
	default:
		h.Aside(func() { sees = h.Network.Sees(p, entity, false) })
	}
	return sees
}

func (h *host) Pose(id int64) (world.Pose, bool) {
	c := h.InWorld(id)
	if c == nil {
		if e := h.World.Entities.Find(id); e != nil && e.Body != nil {
			return e.Body.Pose(), true
		}
		return world.Pose{}, false
	}
	body := c.Body()
	return h.World.Stage.Pose(&body, c.Kind), true
}

func (h *host) Read(id int64, trait int) (from, to schema.Row, t float64) {
	if e := h.World.Entities.Find(id); e != nil {
		layout := &h.Rules.Layout
		from = e.Value(layout, trait)
		if from != nil && layout.Predicted.Has(trait) && schedules(e.Character, world.Grant) {
			from = foreseen(e.Character, trait, from)
		}
	}
	return from, from, 0
}

func (h *host) Written(id int64, trait int) bool {
	e := h.World.Entities.Find(id)
	if e == nil {
		return true // by going
	}
	if trait >= world.FirstRoomOnly {
		return e.roomOnlyWritten(trait)
	}
	written := e.written.Has(trait)
	e.written &^= 1 << trait
	return written
}

func (h *host) Emit(event int, subject int64, payload schema.Row, to func(player int64) bool) {
	emit(h.World, wire.Event{Index: event, Subject: subject, Tick: h.Tick, Payload: payload}, to)
}

func emit(w *World, e wire.Event, to func(player int64) bool) {
	w.Aside(func() { w.Network.Emit(w, e, to) })
	emitInEarshot(w, e, to)
}

func (h *host) Kick(player int64, detail string) {
	if p := h.Player(player); p != nil {
		h.Network.Kick(p, detail)
	}
}

func (h *host) Transfer(player int64, room string, claims map[string]string) error {
	p := h.Player(player)
	if p == nil || !p.Role().Plays {
		return fmt.Errorf("entity %d is not a player, so it cannot be transferred", player)
	}
	return h.Network.Transfer(p, room, claims)
}
