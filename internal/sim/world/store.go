package world

import (
	"iter"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// TheRoom is the entity that stands for the room itself.
const TheRoom = 1

// Store is the world as either end can read it.
type Store interface {
	// Stage has only its Rules and Level until a client has joined.
	Stage() *Stage
	Now() int64
	// Entities yields each in order, and is safe while they come and go.
	Entities() iter.Seq[int64]
	// Read returns a trait of an entity: a fraction t of the way between two
	// values if it is interpolated. The first is nil if there is none.
	Read(entity int64, trait int) (from, to schema.Row, t float64)
	Pose(entity int64) (Pose, bool)
	// Platforms returns the moment at which this end has the platforms.
	Platforms() timeline.Moment
	// Scratch returns a row that is valid until the next call.
	Scratch(words int) schema.Row
}

// Room is the room as package gait shows it.
type Room = Opaque[Host]

// View is a client as package gait shows it.
type View = Opaque[Guest]

// Host is what game code can read in the room, and tell its players. It makes changes with package authority's edits.
type Host interface {
	Store
	Name() string
	Options() map[string]string
	LevelName() string
	Players() iter.Seq[int64]
	Identity(player int64) Identity
	Connected(player int64) bool
	// Predicts is false for a thin client.
	Predicts(player int64) bool
	// Sees reports whether a player is being sent an entity.
	Sees(player, entity int64) bool
	// Written reports whether a trait has been written since this was last asked.
	Written(entity int64, trait int) bool
	// Params returns a character's: those in force, or those last asked for. For any other entity, it returns the room's and false.
	Params(entity int64, asked bool) (move.Params, bool)
	// Newest returns the entity that was made last.
	Newest() int64
	Random() Source
	// Ahead runs changes so that they cause no correction.
	Ahead(changes func())

	Emit(event int, subject int64, payload schema.Row, to func(player int64) bool)
	// Hiding reports whether the room withholds poses, which the simulation must not depend on.
	Hiding() bool
	Hides(viewer, subject int64) bool
	CouldSee(viewer int64, from, to geom.Vec3) bool
	Overhear(Overheard)
	Kick(player int64, detail string)
	Transfer(player int64, room string, claims map[string]string) error
	Warn(message string)
}

// Guest is what game code can do on a client.
type Guest interface {
	Store
	Self() int64
	// Path returns the points that a character has yet to walk to.
	Path(entity int64) []geom.Vec3
	// Past returns the moment at which other entities are drawn.
	Past() timeline.Moment
	// Send makes a call, and calls done once. A nil payload is one that did not fit.
	Send(command int, target int64, payload schema.Row, done func(reply schema.Row, refusal Refusal))
	// Write sets a trait that the owner writes.
	Write(trait int, value schema.Row)
	// SetControl sets some of the game's input fields.
	SetControl(control int, value schema.Row)

	Listen(event int, f func(subject int64, payload schema.Row))
	// Hear is Listen with where the event came from.
	Hear(event int, f func(Sound, schema.Row))
	// Watch calls f when a trait of an entity changes. A nil row is its absence.
	Watch(trait int, f func(entity int64, before, after schema.Row))
	WatchEntities(f func(entity int64, present bool))

	// Bodies returns those that are drawn, in order of entity and then the player's newest throws.
	Bodies() []DrawnBody
	// Playback returns what a character is playing as it is drawn.
	Playback(entity int64) Playback
	// Sight returns the characters as they are drawn.
	Sight() *Sight
}

// Scratch is a row to reuse.
type Scratch struct{ row schema.Row }

// Row returns a row that is valid until the next call.
func (s *Scratch) Row(words int) schema.Row {
	if cap(s.row) < words || s.row == nil {
		s.row = make(schema.Row, words)
	}
	return s.row[:words]
}
