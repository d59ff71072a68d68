package predict

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Mechanic is a value of Rules.Mechanics that has a client's half. It is started afresh for each seat, and adds its hooks.
type Mechanic interface {
	StartClient(*Seat)
}

// Seat is what mechanics are given of a client that the room has welcomed.
type Seat struct {
	// Base counts from the tick at which the seat was taken.
	clock.Base
	SnapshotHz int
	Stage      *world.Stage
	Character  *Character
	Writes     *Writes
	Picture    Picture
	// OwnPhysics is that of the client's Config.
	OwnPhysics bool
	// Neighbours is nil in a room where nothing touches.
	Neighbours Neighbours
	// Play passes an effect on to the game.
	Play func(event int, subject int64, payload schema.Row)
	Hooks
}

// StartMechanics starts each of the game's mechanics that has a client's half.
func (s *Seat) StartMechanics() {
	s.Messages = map[byte]func([]byte) error{}
	for _, declared := range s.Stage.Rules.Mechanics {
		if m, ok := declared.(Mechanic); ok {
			m.StartClient(s)
		}
	}
}

// Hooks is where mechanics take part in a client. A list is called in the order of the game's mechanics.
type Hooks struct {
	// Messages take the room's reliable messages as they arrive, by their first byte. An error ends the session.
	Messages map[byte]func(message []byte) error
	// OnLevel is called when the room changes its level, and again once the stage has that. An error ends the session.
	OnLevel []func(loaded bool) error
	// Ready reports whether the client has what it needs to step on from a body that the room has sent. Until all do, that waits.
	Ready []func(rooms *world.Body) bool
	// Sections are written into each packet of inputs, and OnAck is called when the room has one.
	Sections []wire.Section
	OnAck    []func(seq int64)

	// OnLook is given each look that the game sets, in the world's frame.
	OnLook []func(yaw, pitch float64)
	// LooksHeld says that a snapshot may show a character looking elsewhere than its exact state does.
	LooksHeld bool
	// OnInput adds to a tick's input. Held is what the player holds, or nil if the input is neutral.
	OnInput []func(input schema.Row, held *move.Input)
	// AfterStep follows each step of the character that is not a replay. Before is the body that it started with.
	AfterStep []func(step *world.Step, before *world.Body)

	// OnAim is called as the player makes a rewound call, OnStamp as any call is
	// given its tick, and OnSent once one that is not predicted is on its way.
	OnAim           []func(*Call, Aim)
	OnStamp, OnSent []func(*Call)

	// Played reports whether an event from the room has been predicted, and so must not be passed on again.
	Played func(wire.Event) bool

	// AfterDraw may move what has been drawn.
	AfterDraw []func()
	// OnEye may change where the player stands to shoot.
	OnEye []func(world.Target) world.Target

	// Every game has a mechanic that sets each of these. Path returns the points that the character has yet to walk to.
	Mover           Mover
	StartNeighbours func() Neighbours
	Path            func() []geom.Vec3
}

// Mover is the mechanic that lets a client move its own body, in the room's place.
type Mover interface {
	// SetPose takes a pose from the game.
	SetPose(at time.Duration, pose world.Pose)
	// Controlled reports whether the controller moves a body in a step. A live step has the player's input.
	Controlled(body *world.Body, live bool) bool
	// Move follows a live step, which falls at the given time.
	Move(body *world.Body, at time.Duration)
	// Carried returns the owner-written traits that it is sending.
	Carried() world.Traits

	// Start is called when prediction starts, and SetBack when the clock goes back to a tick.
	Start()
	SetBack(tick int64)
	// KeepsBody is given each body from the room, and reports whether the client's own stands.
	// If so, and the room has cut the character, TakeCut follows.
	KeepsBody(rooms world.Body) bool
	TakeCut(rooms world.Body)
	// Reschedule may put off an order whose tick has passed.
	Reschedule(o *world.Order)
	// Unwanted reports whether the state at a tick may hold a move that the room did not allow.
	Unwanted(tick int64) bool
}

// Call is one of the player's commands.
type Call struct {
	world.Call
	// OthersAt and PlatformsAt are the ticks at which those were drawn when it was aimed, counted from the seat's origin.
	OthersAt, PlatformsAt float64
	// HeardAt is the tick of the last news of solids and doors by then, or 0.
	HeardAt int64
	// Veto, if set, may refuse a predicted call just before it is given its tick.
	Veto func() world.Refusal
}

// Aim is the player's point of view as it makes a rewound call.
type Aim struct {
	Sight *world.Sight
	Look  geom.Vec3
	// Fraction is how far the player is between its last two steps.
	Fraction float64
}

// Picture is what the client has drawn in this frame.
type Picture interface {
	// Drawn points at an entity's pose and velocity, which are nil if it is not drawn.
	Drawn(entity int64) (*world.Pose, *geom.Vec3)
	// Len counts the entities that are drawn, and Entity returns one.
	Len() int
	Entity(i int) int64
	// Known returns what game code can read of an entity that is drawn.
	Known(entity int64) (world.Traits, schema.Row)
	// Between returns the two snapshots between which one is drawn, and how far between them.
	Between(entity int64) (from, to int64, fraction float64)
	Platforms() []geom.Frame
	// Moment returns when those are drawn.
	Moment() timeline.Moment

	// Playhead returns the moment at which an entity is interpolated, and Sampled has it at any moment that its snapshots cover.
	Playhead(entity int64) (timeline.Moment, bool)
	Sampled(entity int64, at timeline.Moment) (world.Figure, bool)
	// Show draws a character or a body otherwise than as it was interpolated. It returns the body's place among Bodies.
	Show(entity int64, as *world.Figure) *world.DrawnBody
	Bodies() []world.DrawnBody
	// Shown returns how a character or a body has been drawn in the end.
	Shown(entity int64) world.Figure
}
