package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Member is a character or a body in a scene.
type Member struct {
	// Tick is the one that it has stepped to.
	ID, Tick int64
	// One of these is set.
	Character *Character
	Body      Body
	// Bounds is kept up by [Scene.Moved].
	Bounds geom.Box

	// Due says that it steps in the tick in hand. One that does not is an obstacle that nothing can move.
	Due bool
	// Dormant says that it is a body that stays as it is until something comes near. It has no
	// tick of its own, and so can join the step of any group. A client's are never dormant.
	Dormant bool
	// Rides says that it is a body that is awake on a platform. Clients draw platforms at their own time, so they must predict it.
	Rides bool

	cells cells
	// record is what the room or the client keeps with it.
	record any
}

// State is a member's exact state, and a client's saved copies of it.
type State interface {
	Pack(schema.Row)
	Unpack(schema.Row)
	Save(tick int64)
	Load(tick int64)
	// Figure returns how it looked at a saved tick.
	Figure(tick int64) world.Figure
}

// Body is a rigid body, as characters meet it.
type Body interface {
	State
	world.Shootable
	// Place returns where it is, and counts its teleports.
	Place() (pos geom.Vec3, rot geom.Quat, cuts uint8)
	Bounds() geom.Box
	Speed() float64
	Ray(from, to geom.Vec3) (level.Hit, bool)
	Sweep(c level.Capsule, delta geom.Vec3) (level.Hit, bool)
	// Stops reports whether it is solid to a character, and whether that steps onto it when it is low.
	Stops(character int64) (solid, step bool)
	// Walls reports whether it is as solid to a character as the level is, being fixed.
	Walls(character int64) bool
	// Holder returns the character that carries it, or 0.
	Holder() int64
	// Origin returns what names a body that a step has thrown, on both ends.
	Origin() Origin
}

// Origin is the character that threw a body, the tick of that step, and how many the step had thrown before.
type Origin struct {
	By, Tick int64 `gait:"0..1e15"`
	Number   uint8 `gait:"0..3"`
}

// pastTicks is how many ticks of a neighbour a client saves. One with a longer round trip replays at every snapshot.
const pastTicks = 128

// Past is the saved copies of a state. It takes no memory until it is used.
type Past[T any] []T

// At returns the place for a tick's copy.
func (p *Past[T]) At(tick int64) *T {
	if *p == nil {
		*p = make([]T, pastTicks)
	}
	return &(*p)[tick&(pastTicks-1)]
}

// Character is a character in a scene.
type Character struct {
	*world.Body
	// Input is what its last step was steered by, and Coast its velocity over the ground before that step.
	Input move.Input
	Coast geom.Vec2
	// Conveyor is the velocity of the surface that its last step left it on.
	Conveyor geom.Vec2
	// Pinned says that nothing in the scene moves it, as its owner or the game does.
	Pinned bool
	// Seated says that it rides in a body, and Carried that it either does or stands on one.
	Seated, Carried bool
}

// Present reports whether it is where its body says, and alive.
func (c *Character) Present() bool { return !c.Dead && !c.Attached }

// Solid reports whether other things can run into it.
func (c *Character) Solid() bool { return c.Present() && !c.Seated }

// Gap returns the distance between two boxes.
func Gap(a, b *geom.Box) float64 {
	return geom.Vec3{
		X: max(a.Min.X-b.Max.X, b.Min.X-a.Max.X, 0), Y: max(a.Min.Y-b.Max.Y, b.Min.Y-a.Max.Y, 0), Z: max(a.Min.Z-b.Max.Z, b.Min.Z-a.Max.Z, 0),
	}.Len()
}

// Grown returns a box that is larger by a margin on every side.
func Grown(b geom.Box, margin float64) geom.Box {
	return b.Grow(geom.Vec3{X: margin, Y: margin, Z: margin})
}
