package world

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// Kind says what an entity with a pose is.
type Kind uint8

// The kinds.
const (
	Player Kind = iota
	NPC
	Prop
	// Rigid is a rigid body, which has a pose and no character.
	Rigid
)

// Pose is gait.Pose: how a character looks, in the world's frame.
type Pose struct {
	Pos          geom.Vec3
	Yaw, Pitch   float64
	Locomotion   move.Locomotion
	Crouched     bool
	Cut          uint8
	Kind         Kind
	Mode, Motion string
	Platform     int
	Dead         bool
	Size         move.Size
	Velocity     geom.Vec3
}

// The precision of a NetPose: steps to the metre, to the turn, to a full platform blend, and to a metre of size.
const (
	PoseSteps  = 100
	AngleSteps = 512
	blendSteps = 128
	sizeSteps  = 500
)

// NetPose is the coarse pose that everyone but the owner is sent. Its place and
// yaw are relative to its platform, if it has one.
type NetPose struct {
	X, Y, Z int32
	// Only a rigid body has a Roll. Its three angles together are a code for its [NetPose.Rotation].
	Yaw, Pitch, Roll int16
	PoseDetails
}

// PoseDetails is the part of a NetPose that seldom changes.
type PoseDetails struct {
	Platform     uint16          `gait:"0..1023"`
	Blend        uint8           `gait:"0..128"`
	Locomotion   move.Locomotion `gait:"0..4"`
	Crouched     bool
	Cut          uint8
	Kind         Kind `gait:"0..3"`
	Mode, Motion uint8
	Condition    `wire:"group"`
}

// Condition is the details that hardly ever change.
type Condition struct {
	Dead bool
	// Hidden says that the rest of the pose is withheld from the client that has it, but for its Kind.
	Hidden bool
	// Size is a radius and two heights, in sizeSteps. It is zero for the room's size.
	Size [3]uint16 `wire:"group"`
}

// PlatformBlend ties a NetPose to a platform. A client draws platforms at a later tick than
// it draws other characters, so a rider has to be drawn ahead of where it was.
type PlatformBlend struct {
	Platform uint16
	// Weight is how much of that lead the rider gets, from 0 to 1. It rises after boarding and falls
	// after leaving. It is sent with the pose, so that a rewound shot sees what the shooter saw.
	Weight float64
}

// motion returns the root motion that a body is playing, or 0.
func (b *Body) motion() uint8 {
	for _, slot := range [...]move.Slot{move.Overriding, move.Adding} {
		if b.Moves[slot].Playing() {
			return b.Moves[slot].Motion
		}
	}
	return 0
}

// Pose returns how a body looks, before rounding.
func (s *Stage) Pose(b *Body, kind Kind) Pose {
	r := s.Rules
	return Pose{b.Pos, b.Yaw, b.Pitch, b.Locomotion, b.Crouched, b.Cuts(), kind, r.modeName(b.Mode), r.motionName(b.motion()), s.LevelsPlatform(b.Platform), b.Dead, s.SizeOf(b), b.Vel}
}

// NetPose returns the pose of a body at a tick as it is sent, and its place before rounding.
func (s *Stage) NetPose(b *Body, kind Kind, tick int64, blend PlatformBlend) (NetPose, geom.Vec3) {
	pos, yaw := b.Pos, b.Yaw
	if blend.Platform != 0 {
		frame := s.Frame(int(blend.Platform), tick)
		pos, yaw = b.Local, geom.WrapAngle(b.Yaw-frame.Yaw)
		if b.Platform != blend.Platform {
			pos = frame.Local(b.Pos)
		}
	}
	condition := Condition{Dead: b.Dead}
	if own := &b.Overrides.Size; own.Radius != 0 {
		condition.Size = [...]uint16{uint16(round(own.Radius, sizeSteps)), uint16(round(own.Height, sizeSteps)), uint16(round(own.CrouchHeight, sizeSteps))}
	}
	angle := func(a float64) int16 { return int16((round(a, perRadian)+AngleSteps/2)&(AngleSteps-1) - AngleSteps/2) }
	return NetPose{
		round(pos.X, PoseSteps), round(pos.Y, PoseSteps), round(pos.Z, PoseSteps), angle(yaw), angle(b.Pitch), 0,
		PoseDetails{blend.Platform, uint8(round(blend.Weight, blendSteps)), b.Locomotion, b.Crouched, b.Cuts(), kind, b.Mode, b.motion(), condition},
	}, pos
}

const perRadian = AngleSteps / (2 * math.Pi)

// round returns x in steps, with halves rounded up.
func round(x, steps float64) int32 {
	return int32(math.Floor(geom.Clamp(float64(x*steps), -math.MaxInt32, math.MaxInt32-1) + 0.5))
}

// Pos returns the place, which is in its platform's frame if it has one.
func (p *NetPose) Pos() geom.Vec3 {
	return geom.Vec3{X: float64(p.X) / PoseSteps, Y: float64(p.Y) / PoseSteps, Z: float64(p.Z) / PoseSteps}
}

// SentSize returns the size in a pose that was sent.
func (s *Stage) SentSize(p *NetPose) move.Size {
	if p.Size[0] == 0 {
		return s.sizeOr(move.Size{})
	}
	return move.Size{Radius: float64(p.Size[0]) / sizeSteps, Height: float64(p.Size[1]) / sizeSteps, CrouchHeight: float64(p.Size[2]) / sizeSteps}
}

// PoseOf returns a pose that was sent as of a tick, for a picture that has the platforms at some moment.
func (s *Stage) PoseOf(p *NetPose, tick int64, platforms timeline.Moment) Pose {
	if p.Kind == Rigid {
		return Pose{Pos: p.Pos(), Yaw: Heading(p.Rotation()), Cut: p.Cut, Kind: Rigid}
	}
	pos, yaw := p.Pos(), float64(p.Yaw)/perRadian
	platform := 0
	if p.Platform != 0 {
		// The platform is missing if the pose is from the level before this one.
		if then, ok := s.Solids.Find(collide.ID(p.Platform), timeline.Moment{Tick: tick}); ok {
			platform = s.LevelsPlatform(p.Platform)
			drawn, weight := s.FrameAt(int(p.Platform), platforms), float64(float64(p.Blend)/blendSteps)
			pos, yaw = then.World(pos).Lerp(drawn.World(motor.KeepUpright(pos, s.SentSize(p).Radius, then.Frame, drawn)), weight), geom.WrapAngle(yaw+geom.LerpAngle(then.Yaw, drawn.Yaw, weight))
		}
	}
	return Pose{pos, yaw, float64(p.Pitch) / perRadian, p.Locomotion, p.Crouched, p.Cut, p.Kind, s.Rules.modeName(p.Mode), s.Rules.motionName(p.Motion), platform, p.Dead, s.SentSize(p), geom.Vec3{}}
}
