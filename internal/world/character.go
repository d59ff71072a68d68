package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/move"
)

// Body is a character's exact movement state, which its owner predicts.
type Body struct {
	move.State
	// Cut counts the moves that must not be smoothed. Being state, it
	// cannot be lost with a packet.
	Cut uint8
	// Teleported tells the last cut from a spawn.
	Teleported bool
}

// Pose is the coarser state that everyone else is sent.
type Pose struct {
	Pos        geom.Vec3       `gait:"step=1/100"`
	Yaw        float64         `gait:"angle=512"`
	Pitch      float64         `gait:"angle=512"`
	Locomotion move.Locomotion `gait:"0..4"`
	Crouched   bool
	Cut        uint8
}

// Pose returns how the body looks, before rounding.
func (b *Body) Pose() Pose { return Pose{b.Pos, b.Yaw, b.Pitch, b.Locomotion, b.Crouched, b.Cut} }

// The built-in traits come first in every layout, in this order.
const (
	bodyTrait Traits = 1 << iota
	poseTrait

	// Character is the traits that every character has.
	Character = bodyTrait | poseTrait
)

var (
	// Inputs is the codec of one tick's input.
	Inputs = schema.Must[move.Input]()

	bodies = schema.Must[Body]()
	poses  = schema.Must[Pose]()
)

// BodyOf returns the body in a character's row.
func BodyOf(row schema.Row) (b Body) {
	bodies.Unpack(row, &b)
	return b
}

// PoseOf returns the best pose in a row that holds the given traits.
func PoseOf(traits Traits, row schema.Row) (p Pose) {
	if traits&bodyTrait != 0 {
		b := BodyOf(row)
		return b.Pose()
	}
	poses.Unpack(row[bodies.Len():], &p)
	return p
}

// ShowBody brings the pose in a row up to date with its body.
func ShowBody(row schema.Row) {
	p := PoseOf(bodyTrait, row)
	poses.Pack(&p, row[bodies.Len():])
}

// Step advances the character in row by one input, and returns its new body.
func Step(c *move.Controller, row, input schema.Row) Body {
	var in move.Input
	Inputs.Unpack(input, &in)
	b := BodyOf(row)
	c.Step(&b.State, in)
	bodies.Pack(&b, row)
	return b
}

// Cut gives the character in row a new state that nobody may smooth towards.
func Cut(row schema.Row, to move.State, teleport bool) {
	b := Body{State: to, Cut: BodyOf(row).Cut + 1, Teleported: teleport}
	bodies.Pack(&b, row)
}

// Neutral fills input with what stands in for a missing one: the character
// keeps its look and its crouch, and goes nowhere. A held jump stays held, or
// the key would jump again when the inputs return.
func Neutral(row, input schema.Row) {
	b := BodyOf(row)
	in := move.Input{Yaw: b.Yaw, Pitch: b.Pitch}
	if b.Crouched {
		in.Buttons |= move.Crouch
	}
	if b.JumpHeld {
		in.Buttons |= move.Jump
	}
	Inputs.Pack(&in, input)
}
