package authority

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Character is the part of an entity that moves: a player's character, an NPC or a prop.
type Character struct {
	*Entity
	World  *World
	Kind   world.Kind
	Driver Driver
	// State is the body in its row. Change it with SetBody.
	State world.Body
	// Joined is the tick at which it was made, and Tick that of its last step.
	Joined, Tick int64
	// Input is that of its last step.
	Input schema.Row
	// Orders wait for their ticks.
	Orders timeline.Line[world.Order]
	// ShownLook, unless nil, is the look that others are sent in place of its own.
	ShownLook *world.Look

	// placed is false until its first spawn.
	placed  bool
	flagged flaggedUntil
	blend   platformBlend
	slots   []any
}

// embody makes an entity one that moves. The caller gives it a driver.
func embody(w *World, e *Entity, kind world.Kind) *Character {
	e.Character = &Character{
		Entity: e, World: w, Kind: kind, Joined: w.Tick, Tick: w.Tick,
		Input: slices.Clone(w.Rules.Input.Zero), slots: make([]any, w.mechanics.slots),
	}
	e.Traits |= world.PoseTrait
	return e.Character
}

// Role returns its driver's.
func (c *Character) Role() Role { return c.Driver.Role() }

// Placed reports whether it has had its first spawn.
func (c *Character) Placed() bool { return c.placed }

// InWorld reports whether the game and other characters can find it.
func (c *Character) InWorld() bool { return c.placed && !c.Hidden() && c.inGame() }

// SetBody rounds a body into the row.
func (c *Character) SetBody(b *world.Body) {
	world.SetBody(c.Row, b)
	c.State = world.BodyOf(c.Row)
}

// Body returns the character as it now is, whoever moves it.
func (c *Character) Body() world.Body {
	body, _ := c.Driver.Latest()
	if body.Attached {
		if m := c.World.mechanics.find(func(m *Mechanic) bool { return m.Carry != nil }); m != nil {
			return m.Carry(c, *body)
		}
	}
	return *body
}

// HeldInput returns the controller's part of its Input.
func (c *Character) HeldInput() (in move.Input) {
	world.Inputs.Unpack(c.Input, &in)
	return in
}

// Cut gives the character a new state that nobody may smooth towards.
func (c *Character) Cut(to move.State, why world.CutKind) {
	body := *c.Driver.Start()
	switch why {
	case world.Spawned, world.Teleported, world.Mounted:
		body.PutAt(to, c.HeldInput().Yaw)
	default:
		body.State = to
	}
	body.Dead = why == world.Killed || body.Dead && why != world.Spawned
	if body.Dead {
		body.Mode, body.Route = 0, world.Route{ID: body.Route.ID}
	}
	if why == world.Spawned {
		body.Mode, body.Life = 0, body.Life+1
	}
	body.Cut, body.Why = body.Cut+1, why
	c.SetBody(&body)
	c.World.On.Cutting.run(c)
	c.did(WasCut, int(why), 0)
	c.World.On.Cut.run(c)
	c.Moved()
}

// Moved tells observers that the character may have moved.
func (c *Character) Moved() { c.World.On.Moved.run(c) }

// did tells observers what the running code has just done to it.
func (c *Character) did(kind EventKind, index, detail int) {
	c.Report(Event{Kind: kind, By: c.World.Actor(), At: c.Tick, Index: index, Detail: detail})
}

// Report tells observers of something that has happened to it.
func (c *Character) Report(e Event) {
	e.Character = c
	c.World.On.Event.run(e)
}

// TrueRow returns an entity's row, which is valid until the next call. If the row of its
// character holds only its last cut, that is replaced by the body as it is.
func (w *World) TrueRow(e *Entity) schema.Row {
	if e.Character == nil || !e.Character.Role().Follows {
		return e.Row
	}
	body, _ := e.Character.Driver.Latest()
	copy(w.row, e.Row)
	world.SetBody(w.row, body)
	return w.row
}

// Depart is called before the character is sent somewhere, so that whatever holds it loosely lets go.
func (c *Character) Depart() { c.World.On.Departing.run(c) }
