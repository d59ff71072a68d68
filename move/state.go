package move

import (
	"strconv"

	"github.com/gaitnet/gait/geom"
)

// Buttons is the set of buttons held during a step.
type Buttons uint16

// The buttons that the step reads. The other bits are free for the game.
const (
	Run Buttons = 1 << iota
	Jump
	Crouch
)

// Input is what a player does during one step. Its tags say how it is rounded
// for the wire; both ends step with the rounded value.
type Input struct {
	// Move is the direction to go in, as world X and Z. Lengths over 1 count as 1.
	Move    geom.Vec2 `gait:"-1..1,step=1/1000"`
	Yaw     float64   `gait:"angle=65536"`
	Pitch   float64   `gait:"angle=65536"` // up is positive
	Buttons Buttons
}

// Locomotion says which animation suits a character.
type Locomotion uint8

// The locomotion states.
const (
	Idle Locomotion = iota
	Walking
	Running
	Crouching
	Airborne
)

// String returns idle, walk, run, crouch or air.
func (l Locomotion) String() string {
	if names := [...]string{"idle", "walk", "run", "crouch", "air"}; int(l) < len(names) {
		return names[l]
	}
	return "locomotion(" + strconv.Itoa(int(l)) + ")"
}

// State is everything that a step reads and writes about a character.
type State struct {
	Pos      geom.Vec3 `gait:"step=1/4096"` // the feet
	Vel      geom.Vec3 `gait:"step=1/4096"`
	Yaw      float64   `gait:"angle=65536"`
	Pitch    float64   `gait:"angle=65536"`
	Grounded bool
	Crouched bool
	// JumpHeld records that Jump was down in the last step, so that holding it gives only one jump.
	JumpHeld   bool
	Locomotion Locomotion `gait:"0..4"`

	Pace `wire:"group"`
	Ride `wire:"group"`
	// Moves are the layered moves in progress, by [Slot].
	Moves [slots]Layer `wire:"group"`

	Jumping Jumping `wire:"group" since:"2"`
	Bump    Bump    `wire:"group" since:"2"`
}

// Jumping is what [Params.CoyoteTime], [Params.JumpBuffer] and [Params.JumpCut] remember. Without them it is zero.
type Jumping struct {
	// Coyote is how many more steps the character may jump in, though it has left the ground.
	Coyote uint16 `gait:"0..1000"`
	// Buffered is how many more steps a press of Jump will wait for the ground.
	Buffered uint16 `gait:"0..1000"`
	// Rising says that letting go of Jump would cut a jump short.
	Rising bool
}

// Bump says whether the last move ran into a wall or a ceiling, which it may since have left.
// Game code reads the details from its step.
type Bump struct {
	Hit bool
	// At is where the feet were when it first did, from where they ended.
	At geom.Vec3 `gait:"-64..64,step=1/256"`
}

// Pace is how fast input moves a character.
type Pace struct {
	// Walk and Run, unless zero, replace the speeds in [Params].
	Walk, Run float64 `gait:"0..1000,step=1/4096"`
	// Haste is a share added to every speed: 1 doubles them, and -0.5 halves them.
	Haste float64 `gait:"-1..15,step=1/4096"`
}

// Ride is what the world has done to a character, apart from its input.
type Ride struct {
	// Platform is the level's platform that it stands on, counted from 1, or 0 for none. On one,
	// Local is its position there, and its velocity is relative to the platform.
	Platform uint16    `gait:"0..1023"`
	Local    geom.Vec3 `gait:"step=1/4096"`
	// Drift is the part of its velocity in the air that steering cannot cancel. It comes from a
	// launch, or from the platform that it left.
	Drift geom.Vec2 `gait:"step=1/4096"`
	// Turn is added to the input's yaw. Turntables, root motion and teleports change it.
	Turn float64 `gait:"angle=65536"`
	// Nudge is a horizontal distance that it is still to be pushed, gradually, on top of its own movement.
	Nudge geom.Vec2 `gait:"-100..100,step=1/4096"`
	// Warps counts the jumps in position that steps have made, such as to escape being crushed.
	Warps uint8
}
