package rigid

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

const (
	// MaxSpeed is the fastest that a body goes, in metres a second.
	MaxSpeed = 200
	// MaxSpin is the fastest that a body turns, in radians a second.
	MaxSpin = 200
	// RotSteps is the number of steps from 0 to 1 in each part of a rounded rotation.
	RotSteps = 32768

	asleep = math.MaxUint8
)

// State is all that a step changes, and all that it remembers.
type State struct {
	// Pos is the shape's origin.
	Pos geom.Vec3
	Rot geom.Quat
	// Vel is the velocity of the centre of mass. Spin is in the world's axes.
	Vel, Spin geom.Vec3
	// Rest counts the ticks for which the body has been still. It is 255 in one that is asleep.
	Rest uint8
}

// Round puts the state on its grid and within its limits. Doing so again changes nothing.
func (s *State) Round() {
	s.Pos = grid.RoundVec(within(s.Pos))
	s.Vel, s.Spin = roundSpeed(s.Vel, MaxSpeed), roundSpeed(s.Spin, MaxSpin)
	s.Rot = roundRot(s.Rot)
}

// Asleep reports whether steps leave the body alone until something touches it.
func (s *State) Asleep() bool { return s.Rest == asleep }

// Wake makes the body move again, and start its count of still ticks anew.
func (s *State) Wake() { s.Rest = 0 }

// Sleep stops the body.
func (s *State) Sleep() { s.Vel, s.Spin, s.Rest = vec{}, vec{}, asleep }

// within returns the nearest point that a level could have.
func within(p vec) vec {
	const far = level.MaxCoordinate
	return vec{X: convex.Clamp(p.X, -far, far), Y: convex.Clamp(p.Y, -far, far), Z: convex.Clamp(p.Z, -far, far)}
}

func roundSpeed(v vec, most float64) vec {
	if rounded := grid.RoundVec(v); rounded.Dot(rounded) <= most*most {
		return rounded
	}
	return grid.RoundVec(limit(v, most-1.0/grid.PerMetre))
}

// limit shortens a vector that is longer than most. One that is not finite becomes zero.
func limit(v vec, most float64) vec {
	if v.Dot(v) <= most*most {
		return v
	}
	if !v.Finite() {
		return vec{}
	}
	return v.Scale(1 / max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z))).Unit().Scale(most)
}

func roundRot(q geom.Quat) geom.Quat {
	const finer = RotSteps / grid.PerMetre
	round := func(q geom.Quat) geom.Quat {
		v := grid.RoundVec(vec{X: q.X, Y: q.Y, Z: q.Z}.Scale(finer)).Scale(1.0 / finer)
		return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float64(grid.Round(q.W*finer) / finer)}
	}
	// Rounding a unit quaternion leaves its square within 2/RotSteps of 1, which a part over 1 cannot.
	if r := round(q); math.Abs(quatSquare(r)-1) < 2.0/RotSteps {
		return r
	}
	if square := quatSquare(q); !(square > 1e-100 && square < 1e100) {
		return geom.Quat{W: 1}
	}
	return round(q.Unit())
}

func quatSquare(q geom.Quat) float64 {
	return float64(q.X*q.X) + float64(q.Y*q.Y) + float64(q.Z*q.Z) + float64(q.W*q.W)
}

// turned returns q after a further turn about a vector, by its length.
func turned(q geom.Quat, by vec) geom.Quat {
	var scale, w float64
	if square := by.Dot(by); square < 0.01 {
		scale, w = 0.5-square/48, 1-float64(square/8)+square*square/384
	} else {
		angle := math.Sqrt(square)
		scale, w = geom.SinCos(angle / 2)
		scale /= angle
	}
	a, b := by.Scale(scale), vec{X: q.X, Y: q.Y, Z: q.Z}
	v := b.Scale(w).Add(a.Scale(q.W)).Add(a.Cross(b))
	return geom.Quat{X: v.X, Y: v.Y, Z: v.Z, W: float64(w*q.W) - a.Dot(b)}
}
