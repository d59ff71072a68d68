package authority

import (
	"maps"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
)

// Edit is one way to change the simulation: a call by game code or the room's caller, or something that the network
// has brought. Each is a struct of its arguments. Recordings hold those that come from outside the simulation.
type Edit interface {
	// Apply makes the change. It takes the struct by value, as a hook that it runs may reuse that.
	Apply(w *World) error
	// Code writes the arguments to a recording, or reads them.
	Code(c *Coder)
}

// Validator is an edit whose arguments must be checked when they come from a recording, as Apply trusts them.
type Validator interface{ Valid(w *World) bool }

// coreEdits lists the edits that need no mechanic. Recordings hold these names, so they never change.
func coreEdits() Mechanic {
	return Mechanic{
		Edits: map[string]Edit{
			"spawn": new(Spawn), "despawn": new(Despawn), "always relevant": new(SetAlwaysRelevant), "write": new(Write),
			"teleport": new(Teleport), "respawn": new(Respawn), "kill": new(Kill), "order": new(Order),
			"npc": new(SpawnNPC), "pose": new(SetPose), "steer": new(Steer), "control": new(SetControl),
			"job": new(StartJob), "level": new(ChangeLevel), "params": new(SetParams),
		},
		Arrivals: map[string]Edit{
			"tick": new(Tick), "join": new(Join), "disconnect": new(Disconnect), "resume": new(Resume), "free seats": new(FreeSeats), "close": new(Close),
			"call": new(takeCall), "refused call": new(refuseCall), "owner's write": new(TakeWrites), "job result": new(finishJob),
		},
	}
}

// EditKind is one kind of edit that a room has. Its value is reused, so that making an edit allocates nothing.
type EditKind struct {
	Edit
	Name string
}

func appendKinds(kinds []EditKind, named map[string]Edit) []EditKind {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		kinds = append(kinds, EditKind{named[name], name})
	}
	return kinds
}

// EditKinds returns those that game code makes, and those that the network brings. The Entered hook is given these very values.
func (w *World) EditKinds() (edits, arrivals []EditKind) {
	return w.mechanics.edits, w.mechanics.arrivals
}

// editor is a host. Package gait reaches one only through this, which names none of
// the simulation's types, so that a browser's client is linked without them.
type editor interface {
	// reusable returns a value of each kind of edit that it takes, and states the State of each mechanic.
	reusable() []any
	states() []any
	apply(edit any) error
}

// Do makes an edit through a room's context: World.Game for the simulation's own, and World.Outside for the rest.
func Do[E any, P interface {
	*E
	Edit
}](room *world.Room, edit E) error {
	context := (*world.Open(room)).(editor)
	for _, kind := range context.reusable() {
		if reused, ok := kind.(P); ok {
			*reused = edit
			return context.apply(reused)
		}
	}
	panic("authority: an edit is missing from its mechanic's lists")
}

// Query returns the State of the mechanic that has some methods, for game code to read it by. As
// they are an interface's, a browser's client is linked without them, and without all that they reach.
func Query[Methods any](room *world.Room) Methods {
	for _, state := range (*world.Open(room)).(editor).states() {
		if methods, ok := state.(Methods); ok {
			return methods
		}
	}
	panic("authority: a mechanic was queried that the game does not have")
}

// Enter makes an edit that the network has brought. None of those can fail.
func Enter[E any, P interface {
	*E
	Edit
}](w *World, edit E) {
	_ = Do[E, P](&w.incoming, edit)
}

// Coder writes edits and answers to a recording, or reads them, as of the simulation's state at that point.
type Coder struct {
	codec.Codec
	*World
}

// Player codes a player by its place, and reports whether there is one.
func (c *Coder) Player(p **Player) bool {
	place := 0
	if !c.Reading {
		place = c.placeOf(*p)
	}
	place = c.Below(place, len(c.Players))
	if c.Err() == nil {
		*p = c.Players[place]
	}
	return c.Err() == nil
}

// Time codes a time on the room's clock.
func (c *Coder) Time(t *time.Duration) { *t = c.Now + time.Duration(c.Int(int64(*t-c.Now))) }

// Row codes a value of a layout.
func (c *Coder) Row(l *schema.Layout, row *schema.Row) {
	if c.Reading {
		*row = slices.Clone(l.Zero)
	}
	c.Changes(l, l.Zero, *row)
}

// Changes codes a row by the words in which it differs from another. When reading, it must start as a copy of that.
func (c *Coder) Changes(l *schema.Layout, base, row schema.Row) {
	for i := 0; ; i++ {
		same := 0
		for !c.Reading && i+same < len(row) && row[i+same] == base[i+same] {
			same++
		}
		i += c.Below(same, len(row)-i+1)
		if i == len(row) || c.Err() != nil {
			break
		}
		row[i] = base[i] + c.Int(row[i]-base[i])
	}
	if c.Reading {
		c.Check(l.Holds(row))
	}
}
