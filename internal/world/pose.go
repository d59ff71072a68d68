package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/move"
)

// Kind says what an entity with a pose is.
type Kind uint8

// The kinds.
const (
	Player Kind = iota
	NPC
	Prop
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
}

// shown is the coarse pose that everyone but the owner is sent.
type shown struct {
	// Pos and Yaw are relative to the anchor's platform, if there is one.
	Pos        geom.Vec3       `gait:"step=1/100"`
	Yaw        float64         `gait:"angle=512"`
	Pitch      float64         `gait:"angle=512"`
	Locomotion move.Locomotion `gait:"0..4"`
	Manner     `wire:"group"`
}

// Manner is the part of a shown pose that seldom changes.
type Manner struct {
	Crouched     bool
	Cut          uint8
	Kind         Kind `gait:"0..2"`
	Mode, Motion uint8
	Anchor
}

// Anchor ties a shown pose to a platform. Viewers draw platforms at a later tick
// than other characters, so a rider has to be drawn ahead of where it was.
type Anchor struct {
	Platform uint16 `gait:"0..1023"`
	// Grip is how much of that lead it gets. It rises after boarding and falls after
	// leaving, and being part of the pose, it gives a rewound shot the same picture.
	Grip float64 `gait:"0..1,step=1/128"`
}

var poses = schema.Must[shown]()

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
func (r *Rules) Pose(b *Body, kind Kind) Pose {
	return Pose{b.Pos, b.Yaw, b.Pitch, b.Locomotion, b.Crouched, b.Cuts(), kind, r.modeName(b.Mode), r.motionName(b.motion()), int(b.Platform)}
}

// Show rounds the pose of a body at a tick into its row.
func (s *Stage) Show(row schema.Row, b *Body, kind Kind, tick int64, anchor Anchor) {
	p := shown{b.Pos, b.Yaw, b.Pitch, b.Locomotion, Manner{b.Crouched, b.Cuts(), kind, b.Mode, b.motion(), anchor}}
	if anchor.Platform != 0 {
		frame := s.Frame(int(anchor.Platform), tick)
		if p.Pos, p.Yaw = b.Local, b.Yaw-frame.Yaw; b.Platform != anchor.Platform {
			p.Pos = frame.Local(b.Pos)
		}
	}
	poses.Pack(&p, row[bodies.Len():])
}

// PoseOf returns the best pose in a row that holds the given traits as of a
// tick, for a picture that has the platforms at some moment.
func (s *Stage) PoseOf(traits Traits, row schema.Row, tick int64, platforms Moment) Pose {
	if traits&PoseTrait == 0 {
		b := BodyOf(row)
		return s.Rules.Pose(&b, Player)
	}
	var p shown
	poses.Unpack(row[bodies.Len():], &p)
	pose := Pose{p.Pos, p.Yaw, p.Pitch, p.Locomotion, p.Crouched, p.Cut, p.Kind, s.Rules.modeName(p.Mode), s.Rules.motionName(p.Motion), int(p.Platform)}
	if pose.Platform > 0 && pose.Platform <= len(s.drives) {
		then, drawn := s.Frame(pose.Platform, tick), s.FrameAt(pose.Platform, platforms)
		pose.Pos = then.World(p.Pos).Lerp(drawn.World(p.Pos), p.Grip)
		pose.Yaw = geom.WrapAngle(p.Yaw + geom.LerpAngle(then.Yaw, drawn.Yaw, p.Grip))
	}
	return pose
}

// CutOf returns the count of cuts in the pose that a row shows.
func CutOf(row schema.Row) uint8 {
	var p shown
	poses.Unpack(row[bodies.Len():], &p)
	return p.Cut
}
