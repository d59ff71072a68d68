package world

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Look is a direction from a character's eye, in the world's frame.
type Look struct{ Yaw, Pitch float64 }

// Apart returns the larger of the turns in yaw and in pitch between two looks.
func (l Look) Apart(other Look) float64 {
	return max(math.Abs(geom.WrapAngle(l.Yaw-other.Yaw)), math.Abs(l.Pitch-other.Pitch))
}

// Shot is the way that a weapon's step has sent a shot.
type Shot struct {
	Look
	// SecretSpread is the spread that the room has yet to add, and Number tells the shot from all others.
	SecretSpread float64
	Number       uint64
}
