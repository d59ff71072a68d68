package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/move"
)

// Rigs is the mechanic that gives characters animated hit shapes.
type Rigs interface {
	// Prepare is called before the rules are checked.
	Prepare(*Rules)
	// Playback returns what a character with a row is playing at a moment of its own timeline.
	Playback(s *Stage, row schema.Row, at timeline.Moment) Playback
	// Clips counts those of all the rigs.
	Clips() int
	// Names returns those of a clip that is playing, and of its rig.
	Names(clip int) (rig, name string)
	// Bounds returns a ball that holds all of a target that is playing a clip.
	Bounds(s *Stage, t *Target) (centre geom.Vec3, radius float64)
	// Enter, Nearest and Middle answer for such a target what the Stage's enter, nearest and middle do.
	Enter(s *Stage, t *Target, from, dir geom.Vec3) Hit
	Nearest(s *Stage, t *Target, point geom.Vec3) Hit
	Middle(s *Stage, t *Target, claim Hit) Hit
	// Declared lists the names of the rigs, the clips and the parts.
	Declared() (rigs, clips, parts []string)
}

// Playback is a moment of a clip.
type Playback struct {
	// Clip counts those of all the game's rigs from 1. It is 0 for none.
	Clip int
	Time float64
}

// Limbs bounds a character of the room's size throughout every clip. It is zero in a game with no rigs.
type Limbs struct {
	// Reach is from the character's axis. Top and Bottom are heights over its feet, and Bottom is never positive.
	Reach, Top, Bottom float64
}

// RigScale returns how much larger than it was baked a rig is on a character of some size.
func (s *Stage) RigScale(size move.Size) float64 { return s.sizeOr(size).Height / s.Params.Height }

// Playback returns what a character with a row is playing at a moment of its own timeline.
func (s *Stage) Playback(row schema.Row, at timeline.Moment) Playback {
	if s.Rules.Rigs == nil || row == nil {
		return Playback{}
	}
	return s.Rules.Rigs.Playback(s, row, at)
}
