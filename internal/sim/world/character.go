package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/move"
)

// Body is a character's exact movement state, which its owner predicts.
type Body struct {
	move.State
	Standing `wire:"group"`
	Route    Route `wire:"group"`
}

// Standing is the part of a body that the room and the game set.
type Standing struct {
	// Cut counts the moves by the room that must not be smoothed. Being state, it
	// cannot be lost with a packet.
	Cut uint8
	Why CutKind `gait:"0..5"`
	// Owned says that the owner moves the character. The body that it is sent
	// is then only the room's last word: where the last cut put it.
	Owned bool
	// Boost is the haste that the room has given it.
	Boost float64 `gait:"-1..15,step=1/4096"`
	// Mode counts the game's modes from 1. It is 0 for walking.
	Mode uint8
	// Life counts its spawns.
	Life uint8
	// It is frozen in the steps before FrozenUntil. An attached body stands still, wherever its parent takes it.
	FrozenUntil    int64
	Dead, Attached bool
	Overrides      Overrides `wire:"group" since:"2"`
}

// CutKind is the reason for a cut.
type CutKind uint8

// The reasons for a cut.
const (
	Spawned CutKind = iota
	Teleported
	Refused
	HandedOver
	Killed
	// Mounted is both attaching and detaching.
	Mounted
)

// Cuts counts the room's cuts and those that steps have made.
func (b *Body) Cuts() uint8 { return b.Cut + b.Warps }

// PutAt moves the body to where the controller has placed it. It then faces the
// way that it was placed for as long as its input's yaw is look.
func (b *Body) PutAt(placed move.State, look float64) {
	placed.Pace, placed.Warps, placed.JumpHeld, placed.Turn = b.Pace, b.Warps, b.JumpHeld, geom.WrapAngle(placed.Yaw-look)
	b.State, b.Route = placed, Route{ID: b.Route.ID}
}

// Halt stops the body dead, and ends its layered moves.
func (b *Body) Halt() { b.Vel, b.Drift, b.Moves = geom.Vec3{}, geom.Vec2{}, move.State{}.Moves }

// SetPose moves the body to a pose. Its velocity and cut stay.
func (b *Body) SetPose(p Pose) {
	b.Pos, b.Yaw, b.Pitch, b.Locomotion, b.Crouched = p.Pos, p.Yaw, p.Pitch, p.Locomotion, p.Crouched
	b.Grounded = p.Locomotion != move.Airborne
}

// The built-in traits come first in every layout, in this order.
const (
	BodyTrait Traits = 1 << iota
	PoseTrait

	// Character is the traits that make an entity a character.
	Character = BodyTrait | PoseTrait
)

var (
	bodies         = schema.Must[Body]()
	version1Bodies = bodies.Version1()
)

// BodyOf returns the body in a character's row.
func BodyOf(row schema.Row) (b Body) {
	bodies.Unpack(row, &b)
	return b
}

// SetBody rounds a body into a character's row.
func SetBody(row schema.Row, b *Body) { bodies.Pack(b, row) }
