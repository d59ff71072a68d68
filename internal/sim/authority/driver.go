package authority

import (
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Driver moves a character. Each has exactly one: a client that predicts, a thin client, a
// spectator, the game's code, or one that a mechanic puts in place of those.
type Driver interface {
	Role() Role
	// Advance takes the steps that are due in this tick, for a character that steps alone.
	Advance()
	// TakeInput sets the character's Input for one more step. Advanced follows a tick's last step.
	TakeInput(mayWait bool) Intake
	Advanced()
	// Latest returns the body as it is, but for what carries it, and the tick as of which that is known.
	Latest() (body *world.Body, tick int64)
	// Start returns the body that the next step starts from.
	Start() *world.Body
	// ShownTick returns the tick to give the character's pose in a snapshot.
	ShownTick() int64

	// Each step calls these four in order. Prepare comes before its commands are picked, Mover says what
	// moves the body, Store keeps the result, and Stepped comes once observers have seen that.
	Prepare()
	Mover() world.Mover
	Store(result *world.Body)
	Stepped(from *world.Body)

	// Shoved returns a body that is ready for an order that starts a move.
	Shoved(body world.Body, kind world.OrderKind) world.Body
	// Put returns the state for a character that was told to be somewhere, given the nearest place where it fits.
	Put(told, fitted move.State) move.State
	// Release lets the controller move a character that is Held.
	Release()
	Respawn()
}

// Intake says where the input for a step has come from.
type Intake uint8

// The intakes.
const (
	Taken   Intake = iota
	Filled         // it is neutral, for want of the player's
	Waiting        // there is none yet
)

// Role is what the rest of the room needs to know of a driver.
type Role struct {
	// Plays is false for one who only watches: the game never hears of it, and nobody sees it.
	Plays bool
	// Predicts says that a client runs its steps too.
	Predicts bool
	// Uncorrected says that its client takes no correction to its body, so it must hear of each change beforehand.
	Uncorrected bool
	// Follows says that its place comes from elsewhere, and that its steps only estimate that.
	Follows bool
	// Held says that it stays exactly where game code puts it.
	Held bool
}

// stepper is what most drivers have in common: the controller moves the character, and its row is the truth.
type stepper struct{ c *Character }

func (s stepper) Latest() (*world.Body, int64)                       { return &s.c.State, s.c.Tick }
func (s stepper) Start() *world.Body                                 { return &s.c.State }
func (s stepper) ShownTick() int64                                   { return s.c.Tick }
func (stepper) Advanced()                                            {}
func (stepper) Prepare()                                             {}
func (stepper) Mover() world.Mover                                   { return world.Controlled }
func (s stepper) Store(result *world.Body)                           { s.c.SetBody(result) }
func (s stepper) Stepped(*world.Body)                                { s.c.Moved() }
func (stepper) Shoved(body world.Body, _ world.OrderKind) world.Body { return body }
func (stepper) Put(_, fitted move.State) move.State                  { return fitted }
func (stepper) Release()                                             {}
