package authority

import (
	"time"

	"github.com/gaitnet/gait/internal/sim/world"
)

// Hook is the functions that run at some point, in the order in which they were added.
type Hook[T any] []func(T)

// Add adds a function.
func (h *Hook[T]) Add(f func(T)) { *h = append(*h, f) }

func (h Hook[T]) run(value T) {
	for _, f := range h {
		f(value)
	}
}

// Hooks are the points at which a mechanic can take part in the simulation, or an observer watch it.
type Hooks struct {
	// A tick. Ticking is given its time, before anything has changed.
	Ticking                           Hook[time.Duration]
	BeforeSteps, AfterSystems, Ticked Hook[*World]

	// A step, which is in World.Step. MadeInput comes first if the room, and not a client, has made the character's Input.
	// Stepped comes before the result is stored, and Settled after the game has had its outcomes.
	MadeInput, Stepping, Stepped, Settled Hook[*Character]
	// A cut. Cutting may amend the new State, and Cut comes when all is stored.
	Cutting, Cut Hook[*Character]
	// Scheduled comes when an order has been added to the end of a character's Orders.
	Scheduled Hook[*Character]
	// Placing comes before game code sets the pose of an NPC or a prop, and Steered after it has set that or its input.
	// Departing comes before a character is sent somewhere.
	Placing, Steered, Departing Hook[*Character]
	// Vanishing is told which entities are about to be removed or hidden.
	Vanishing Hook[func(*Entity) bool]

	// A player. Seated comes first, and after a restore too, and Left comes last. Returning comes before the game hears of a resume.
	// Briefing is for all that a client needs for its steps and may lack, as a new one does.
	Seated, Returning, Briefing, Left Hook[*Player]

	// LevelChanged comes before the game furnishes the new level, and Refitted after a restore on an edited one.
	LevelChanged, Refitted Hook[*World]
	// Reshaping comes when a change is decided, and Reshaped before the steps of the tick in which it takes effect.
	Reshaping, Reshaped Hook[Reshape]
	// Rewinding may give the sight another stage.
	Rewinding Hook[Rewind]
	// Furnishing is for spawning the level's bodies. It comes before the game's level hooks, and its restore hooks.
	Furnishing Hook[*World]

	// These are for observers, which change nothing. Entered comes just before an edit from outside the simulation is applied.
	Entered Hook[Edit]
	// Capturing starts a snapshot, and Captured follows for each entity.
	Capturing Hook[*World]
	Captured  Hook[Captured]
	// StepBegan comes first in a step, StepStored as soon as the row is up to date, and StepEnded before the outcomes.
	// Moved follows each step, cut or pose that may have moved a character.
	StepBegan, StepStored, StepEnded, Moved Hook[*Character]
	Event                                   Hook[Event]
}

// Event is something that has happened to a character, apart from its steps.
type Event struct {
	*Character
	Kind EventKind
	By   world.Actor
	// At is the character's tick at which it takes effect.
	At            int64
	Index, Detail int
}

// EventKind says what has happened.
type EventKind uint8

// The kinds of event.
const (
	// InputFilled says that the next step has a neutral input, for want of the player's.
	InputFilled EventKind = iota
	// Estimated says that the next step starts far from where the character's client has it.
	Estimated
	// Ordered is an order that was carried out at once. Its Index is the order's, and its Detail the world.OrderKind.
	Ordered
	// WasCut has the world.CutKind as its Index.
	WasCut
	// SolidSent has the SolidChange as its Detail, and a door's platform as its Index.
	SolidSent
	// CallLate and CallRefused have the command as their Index, and the second the refusal's code as its Detail.
	// By is set if the command's own predicted code or limits refused it.
	CallLate
	CallRefused
)
