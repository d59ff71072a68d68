package predict

import (
	"errors"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// savedSeconds is how long a history is kept, at least. It bounds the round trip.
	savedSeconds = 4
	// MaxOrders bounds the room's orders that a replay may still reach.
	MaxOrders = 4096
)

// ErrTooManyOrders is returned past MaxOrders.
var ErrTooManyOrders = errors.New("the room has scheduled far too many changes")

// Character is the player's own character.
type Character struct {
	*History
	Entity int64
	// Started says that it has had a state from the room, on this level.
	Started bool
	// Acked is the tick of the newest such state.
	Acked  int64
	Orders timeline.Line[world.Order]

	step  *world.Opaque[world.Step]
	notes []Note
}

// Note is what is remembered of a step in order to explain a correction.
type Note struct {
	// Heard counts the reliable messages that had come when the step was last run.
	Heard  uint64
	Intake wire.Intake
	// Replaced says that the tick had another input before the clock restarted.
	Replaced bool
	// SawBody is that of world.Step.
	SawBody bool
}

// NewCharacter returns the character of a player who joined at a tick.
func NewCharacter(stage *world.Stage, entity, joined int64) (*Character, error) {
	step, err := world.NewStep(stage)
	if err != nil {
		return nil, err
	}
	history := NewHistory(savedSeconds*stage.Hz, stage.Rules.Layout.Words, stage.Rules.Input.Len())
	c := &Character{History: history, Entity: entity, step: step, notes: make([]Note, history.Len())}
	c.Step().Entity, c.Step().Joined = entity, joined
	return c, nil
}

// Step returns what the character is stepped with, which a change of level replaces.
func (c *Character) Step() *world.Step { return world.Open(c.step) }

// ChangeLevel is called once the stage has another level.
func (c *Character) ChangeLevel() error {
	old := c.Step()
	step, err := world.NewStep(old.Stage)
	if err != nil {
		return err
	}
	c.step = step
	c.Step().Entity, c.Step().Joined, c.Step().Pilot = old.Entity, old.Joined, old.Pilot
	return nil
}

// StartAt forgets the history, and carries on from the room's state at a tick.
func (c *Character) StartAt(tick int64, state schema.Row) {
	c.Jump(tick)
	c.Correct(tick, state)
	c.Started = true
}

// Body returns the newest body.
func (c *Character) Body() world.Body { return world.BodyOf(c.State(c.Newest())) }

// Note returns the note of a tick.
func (c *Character) Note(tick int64) *Note { return &c.notes[tick&int64(len(c.notes)-1)] }

// SawBody reports whether any saved step from one tick to another depended on the body.
func (c *Character) SawBody(from, to int64) bool {
	for tick := max(from, c.Oldest()); tick <= min(to, c.Newest()); tick++ {
		if c.Note(tick).SawBody {
			return true
		}
	}
	return false
}

// Run works out a tick's state from its input and the state before it. The caller stores the body, which it finds in the step.
func (c *Character) Run(tick int64, calls []*world.Call, mover world.Mover) *world.Step {
	step, state, note := c.Step(), c.State(tick), c.Note(tick)
	copy(state, c.State(tick-1))
	step.Tick, step.Row, step.Body = tick, state, world.BodyOf(state)
	step.Orders, step.Bare = c.Orders, mover == world.Spectating
	world.RunStep(c.step, c.Input(tick), calls, mover)
	note.Intake, note.SawBody = wire.CountIntake(tick, calls, c.Orders), step.SawBody
	return step
}

// PoseAt returns the pose at a moment between the last two ticks, and how far the world has turned the character.
func (c *Character) PoseAt(at timeline.Moment) (pose world.Pose, turn float64) {
	stage, before, now := c.Step().Stage, world.BodyOf(c.State(at.Tick)), c.Body()
	pose = stage.Pose(&now, world.Player)
	if before.Cuts() != now.Cuts() {
		return pose, now.Turn
	}
	pose.Pos = before.Pos.Lerp(now.Pos, at.Fraction)
	pose.Yaw, pose.Pitch = geom.LerpAngle(before.Yaw, now.Yaw, at.Fraction), geom.LerpAngle(before.Pitch, now.Pitch, at.Fraction)
	return pose, geom.LerpAngle(before.Turn, now.Turn, at.Fraction)
}

// AddOrder keeps an order for the step of its tick.
func (c *Character) AddOrder(o world.Order) error {
	if len(c.Orders) == MaxOrders {
		return ErrTooManyOrders
	}
	c.Orders.Add(o)
	return nil
}

// ForgetOrders drops the orders that the room's newest state includes.
func (c *Character) ForgetOrders(roomTick int64) {
	// A client that runs no frames checks no state, but will need nothing older than its history.
	past := max(c.Acked, roomTick-c.Len())
	if c.Body().Owned {
		past = min(past, c.Newest()) // no state from the room will stand in for them
	}
	c.Orders.Forget(past)
}
