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
	// JumpHeld makes a held button one jump.
	JumpHeld   bool
	Locomotion Locomotion `gait:"0..4"`

	// Haste is a share added to every speed: 1 doubles them, and -0.5 halves them.
	Haste float64 `gait:"-1..15,step=1/256"`
	// Slide is the velocity of an impulse, which has SlideLeft metres to go.
	Slide     geom.Vec2 `gait:"-1000..1000,step=1/4096"`
	SlideLeft float64   `gait:"0..1000,step=1/4096"`
}

// Impulse starts a slide over the ground, in place of input and of any slide
// before it. It reports false, and does nothing, unless the direction is not
// zero and the distance and speed are positive and finite.
func (s *State) Impulse(dir geom.Vec2, distance, speed float64) bool {
	const most = 1000
	if !dir.Finite() || !geom.Finite(distance) || !geom.Finite(speed) {
		return false
	}
	dir = dir.Limit(1)
	if dir.Len() == 0 || round(distance) <= 0 || speed*grid < 2 {
		return false
	}
	dir = dir.Scale(min(speed, most) / dir.Len())
	s.Slide, s.SlideLeft = geom.Vec2{X: round(dir.X), Y: round(dir.Y)}, round(min(distance, most))
	return true
}
