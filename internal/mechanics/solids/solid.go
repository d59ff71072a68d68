// Package solids is all that changes the solid world in play: solids that are added, moved and removed, the level's
// parts, and its doors. Each change is stamped with a tick, and sent to the players whom it concerns, nearest first.
//
// Every game has [Declared], for its doors. The rest needs [Building].
package solids

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/grid"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// The limits of solids.
const (
	// Most is how many a room may have.
	Most = 60_000
	// minSize and maxSize bound each side of a box or a ramp, in metres.
	minSize, maxSize = 0.01, 10_000
	// MaxKind is the most bytes in a kind.
	MaxKind = 32

	// memory is how many seconds back a solid's past is known: further than a step, a replay or a rewound shot reads.
	memory = 5
	// mostKept counts those that have gone, and are still remembered, too.
	mostKept = 2 * Most
)

// The reasons for which a change is refused.
const (
	Invalid  world.Refusal = "bad solid"
	TooMany  world.Refusal = "too many solids"
	Occupied world.Refusal = "occupied"
	Missing  world.Refusal = "no such solid"
)

// Sizes are rounded to twice the grid's step, so that the faces of a box are on the grid too.
const (
	sizeSteps = grid.PerMetre / 2
	yawSteps  = 1 << 16
)

func yawOf(steps int64) float64 { return float64(steps) * (2 * math.Pi / yawSteps) }

func stepsOf(yaw float64) int64 {
	return int64(math.Round(geom.WrapAngle(yaw)/(2*math.Pi/yawSteps))+yawSteps/2)&(yawSteps-1) - yawSteps/2
}

// rounded returns a placement as both ends will have it.
func rounded(p geom.Placement) geom.Placement {
	return geom.Placement{Pos: grid.RoundVec(p.Pos), Yaw: yawOf(stepsOf(p.Yaw))}
}

func checkPlacement(p geom.Placement) error {
	if !(max(math.Abs(p.Pos.X), math.Abs(p.Pos.Y), math.Abs(p.Pos.Z)) <= level.MaxCoordinate) || !geom.Finite(p.Yaw) {
		return invalid(errors.New("its place must be finite, and within 1,000 km of the origin"))
	}
	return nil
}

func invalid(why error) error { return fmt.Errorf("%w: %w", Invalid, why) }

// normalize checks a solid for a level, and rounds it as both ends will have it.
func normalize(s *world.Solid, l *level.Level) error {
	size := s.Size
	switch {
	case len(s.Kind) > MaxKind || !utf8.ValidString(s.Kind):
		return invalid(errors.New("its kind must be text of at most 32 bytes"))
	case s.Prefab == "":
		if !(min(size.X, size.Y, size.Z) >= minSize-0.5/sizeSteps && max(size.X, size.Y, size.Z) <= maxSize) {
			return invalid(errors.New("each side must be from 1 cm to 10 km"))
		}
	case size != geom.Vec3{} || s.Ramp:
		return invalid(errors.New("a prefab has no Size, and is no Ramp"))
	case prefabOf(l, s.Prefab) == nil:
		return invalid(fmt.Errorf("the level has no prefab named %q", s.Prefab))
	}
	if s.Prefab != "" && s.Surface == (level.Surface{}) {
		s.Surface = prefabOf(l, s.Prefab).Surface
	}
	if err := checkPlacement(s.Placement); err != nil {
		return err
	}
	s.Placement, s.Size = rounded(s.Placement), grid.RoundVec(size.Scale(0.5)).Scale(2)
	if err := s.Surface.Validate(); err != nil {
		return invalid(err)
	}
	s.Surface.Slippery, s.Surface.Conveyor = grid.Round(s.Surface.Slippery), grid.RoundVec(s.Surface.Conveyor)
	return nil
}

func prefabOf(l *level.Level, name string) *level.BakedPiece {
	if i, ok := l.PieceNamed(name); ok && l.Pieces()[i].Prefab {
		return &l.Pieces()[i]
	}
	return nil
}

// Triangles returns those of a solid, in its own frame. The slice may be shared: do not change it.
func Triangles(f *world.SolidForm, l *level.Level) []level.Triangle {
	if f.Prefab != "" {
		if prefab := prefabOf(l, f.Prefab); prefab != nil {
			return prefab.Shape.Triangles()
		}
		return nil
	}
	box := boundsOf(f, l)
	if !f.Ramp {
		return level.Cuboid(box)
	}
	// A ramp rises towards +Z. The corners are left and right of its toe, its heel and its top.
	lo, hi := box.Min, box.Max
	toeL, heelL, topL := lo, geom.Vec3{X: lo.X, Y: lo.Y, Z: hi.Z}, geom.Vec3{X: lo.X, Y: hi.Y, Z: hi.Z}
	toeR, heelR, topR := geom.Vec3{X: hi.X, Y: lo.Y, Z: lo.Z}, geom.Vec3{X: hi.X, Y: lo.Y, Z: hi.Z}, hi
	return []level.Triangle{
		{toeL, topL, topR}, {toeL, topR, toeR}, {toeL, toeR, heelR}, {toeL, heelR, heelL},
		{heelL, heelR, topR}, {heelL, topR, topL}, {toeL, heelL, topL}, {toeR, topR, heelR},
	}
}

// boundsOf returns the box around a solid, in its own frame.
func boundsOf(f *world.SolidForm, l *level.Level) geom.Box {
	if f.Prefab != "" {
		return prefabOf(l, f.Prefab).Shape.Bounds()
	}
	return geom.Box{Min: f.Size.Scale(-0.5), Max: f.Size.Scale(0.5)}
}

// shapes shares the baked triangles of boxes and ramps that are alike.
type shapes map[shapeKey]*level.Level

type shapeKey struct {
	size geom.Vec3
	ramp bool
}

func (all shapes) of(f *world.SolidForm, l *level.Level) *level.Level {
	const most = 1024
	if f.Prefab != "" {
		return prefabOf(l, f.Prefab).Shape
	}
	key := shapeKey{f.Size, f.Ramp}
	if all[key] == nil {
		if len(all) == most {
			clear(all)
		}
		all[key] = level.Simple(Triangles(f, l))
	}
	return all[key]
}
