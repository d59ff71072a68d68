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
	Why CutKind `gait:"0..3"`
	// Owned says that the owner moves the character. The body that it is sent
	// is then only the room's last word: where the last cut put it.
	Owned bool
}

// CutKind is the reason for a cut.
type CutKind uint8

// The reasons for a cut.
const (
	Spawned CutKind = iota
	Teleported
	Refused
	HandedOver
)

// Pose is the coarser state that everyone else is sent.
type Pose struct {
	Pos        geom.Vec3       `gait:"step=1/100"`
	Yaw        float64         `gait:"angle=512"`
	Pitch      float64         `gait:"angle=512"`
	Locomotion move.Locomotion `gait:"0..4"`
	Crouched   bool
	Cut        uint8
}

// ownerPose is what an owner says of a character that it moves.
type ownerPose struct {
	Pos        geom.Vec3       `gait:"-1e7..1e7,step=1/4096"`
	Yaw        float64         `gait:"angle=65536"`
	Pitch      float64         `gait:"angle=65536"`
	Locomotion move.Locomotion `gait:"0..4"`
	Crouched   bool
}

// PoseHz is how often an owner's pose is sampled.
const PoseHz = 20

// Pose returns how the body looks, before rounding.
func (b *Body) Pose() Pose { return Pose{b.Pos, b.Yaw, b.Pitch, b.Locomotion, b.Crouched, b.Cut} }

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
	// Inputs is the codec of one tick's input.
	Inputs = schema.Must[move.Input]()

	bodies     = schema.Must[Body]()
	poses      = schema.Must[Pose]()
	ownerPoses = schema.Must[ownerPose]()
)

// BodyOf returns the body in a character's row.
func BodyOf(row schema.Row) (b Body) {
	bodies.Unpack(row, &b)
	return b
}

// SetBody rounds a body into a character's row.
func SetBody(row schema.Row, b *Body) { bodies.Pack(b, row) }

// PoseOf returns the best pose in a row that holds the given traits.
func PoseOf(traits Traits, row schema.Row) (p Pose) {
	if traits&PoseTrait == 0 {
		b := BodyOf(row)
		return b.Pose()
	}
	poses.Unpack(row[bodies.Len():], &p)
	return p
}

// Show rounds a pose into a character's row.
func Show(row schema.Row, p Pose) { poses.Pack(&p, row[bodies.Len():]) }

// PackPose fills a row of Rules.PoseFields from a pose and a character's row.
func (r *Rules) PackPose(fields schema.Row, p Pose, row schema.Row) {
	ownerPoses.Pack(&ownerPose{p.Pos, p.Yaw, p.Pitch, p.Locomotion, p.Crouched}, fields)
	fields = fields[ownerPoses.Len():]
	for i := range r.Layout.WithPose.All() {
		fields = fields[copy(fields, r.Layout.Traits[i].In(row)):]
	}
}

// UnpackPose is the inverse of PackPose.
func (r *Rules) UnpackPose(fields, row schema.Row) Pose {
	var p ownerPose
	ownerPoses.Unpack(fields, &p)
	fields = fields[ownerPoses.Len():]
	for i := range r.Layout.WithPose.All() {
		fields = fields[copy(r.Layout.Traits[i].In(row), fields):]
	}
	return Pose{Pos: p.Pos, Yaw: p.Yaw, Pitch: p.Pitch, Locomotion: p.Locomotion, Crouched: p.Crouched}
}

// Neutral fills input with what stands in for a missing one: the character
// keeps its look and its crouch, and goes nowhere. A held jump stays held, or
// the key would jump again when the inputs return.
func Neutral(b *Body, input schema.Row) {
	in := move.Input{Yaw: b.Yaw, Pitch: b.Pitch}
	if b.Crouched {
		in.Buttons |= move.Crouch
	}
	if b.JumpHeld {
		in.Buttons |= move.Jump
	}
	Inputs.Pack(&in, input)
}
