package level

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
)

// The limits of a body's shape.
const (
	// MinShapeSize is the least width, in metres, of a shape or a part.
	MinShapeSize = 0.01
	// MaxShapeSize is the most.
	MaxShapeSize = 200.0
	// MaxHullPoints is the most points in a hull.
	MaxHullPoints = 64
	// MaxParts is the most parts in a compound.
	MaxParts = 32
)

// ShapeKind says which fields of a [Shape] count.
type ShapeKind uint8

// The kinds of shape. Their numbers are stored in baked levels.
const (
	SphereShape   ShapeKind = iota + 1 // Radius
	CapsuleShape                       // Radius, and the whole Height along Y
	BoxShape                           // Size, the whole sides
	HullShape                          // Points, which must not lie in one plane
	CompoundShape                      // Parts, none of them a compound
)

// String returns "sphere", "capsule", "box", "hull" or "compound", or else "".
func (k ShapeKind) String() string {
	if k > CompoundShape {
		return ""
	}
	return [...]string{"", "sphere", "capsule", "box", "hull", "compound"}[k]
}

// Shape is the solid of a [Body]. A sphere, capsule or box is centred on the origin.
type Shape struct {
	Kind           ShapeKind
	Radius, Height float64
	Size           geom.Vec3
	Points         []geom.Vec3
	Parts          []Part
}

// Part is a shape at a place in a compound.
type Part struct {
	Shape Shape
	Pos   geom.Vec3
	Rot   geom.Quat
}

func (s *Shape) check() error {
	switch s.Kind {
	case SphereShape:
		return checkRange("a sphere's radius", MinShapeSize/2, MaxShapeSize/2, s.Radius)
	case CapsuleShape:
		return cmp.Or(checkRange("a capsule's radius", MinShapeSize/2, MaxShapeSize/2, s.Radius),
			checkRange("a capsule's height", 2*s.Radius, MaxShapeSize, s.Height))
	case BoxShape:
		return checkRange("a box's side", MinShapeSize, MaxShapeSize, s.Size.X, s.Size.Y, s.Size.Z)
	case HullShape:
		err := checkRange("the count of a hull's points", 4, MaxHullPoints, float64(len(s.Points)))
		for _, p := range s.Points {
			err = cmp.Or(err, checkOffset(p))
		}
		return err
	case CompoundShape:
		for i := range s.Parts {
			if err := s.Parts[i].check(); err != nil {
				return fmt.Errorf("part %d: %w", i, err)
			}
		}
		return checkRange("the count of a compound's parts", 1, MaxParts, float64(len(s.Parts)))
	}
	return fmt.Errorf("%d is not a kind of shape", s.Kind)
}

func (p *Part) check() error {
	if p.Shape.Kind == CompoundShape {
		return errors.New("a compound cannot hold another compound")
	}
	return cmp.Or(p.Shape.check(), checkOffset(p.Pos), checkRotation(p.Rot))
}

func checkOffset(p geom.Vec3) error {
	return checkRange("each coordinate in a shape", -MaxShapeSize, MaxShapeSize, p.X, p.Y, p.Z)
}
