package rigid

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid/convex"
	"github.com/gaitnet/gait/level"
)

// The limits of a shape.
const (
	// MinSize is the least width, in metres, of a shape or a part, and MaxSize the most.
	// No point or part is further than MaxSize from the origin on any axis.
	MinSize = level.MinShapeSize
	MaxSize = level.MaxShapeSize
	// MaxPoints is the most points from which a hull is built, and MaxVertices the most that may be its corners.
	MaxPoints   = 4096
	MaxVertices = convex.MaxVertices
	// MaxParts is the most parts in a compound.
	MaxParts = level.MaxParts
)

// FormKind says which fields of a [Form] count.
type FormKind uint8

// The kinds of form.
const (
	Sphere   FormKind = iota + 1 // Radius
	Capsule                      // Radius, and the whole Height along Y
	Box                          // Size, the whole sides
	Hull                         // Points
	Compound                     // Parts, none of them a compound
)

// Form describes a shape, as plain data.
type Form struct {
	Kind           FormKind
	Radius, Height float64
	Size           geom.Vec3
	Points         []geom.Vec3
	Parts          []Part
}

// Part is a form at a place in a compound.
type Part struct {
	Form Form
	Pos  geom.Vec3
	Rot  geom.Quat
}

// FormOf returns the form of a level's shape.
func FormOf(s level.Shape) Form {
	f := Form{Kind: FormKind(s.Kind), Radius: s.Radius, Height: s.Height, Size: s.Size, Points: s.Points}
	for _, p := range s.Parts {
		f.Parts = append(f.Parts, Part{FormOf(p.Shape), p.Pos, p.Rot})
	}
	return f
}

// Shape is a checked [Form] of even density. It never changes, so goroutines may share it.
type Shape struct {
	form   Form
	pieces []convex.Convex
	centre vec
	volume float64
	// inverseInertia is for one kilogram.
	inverseInertia convex.Matrix
	// radius is measured from the origin, and reach from the centre of mass.
	radius, reach float64
	// swing is the furthest that a turn of one radian moves the surface. It is 0 for a ball.
	swing float64
	// inner is the radius of a ball that fits in the thinnest piece.
	inner float64
}

// NewShape checks a form and builds its shape.
func NewShape(f Form) (*Shape, error) {
	s := &Shape{inner: MaxSize}
	var err error
	if f.Kind == Compound {
		s.form, err = s.addParts(f.Parts)
	} else {
		s.form, err = s.add(Part{Form: f})
	}
	if err != nil {
		return nil, err
	}
	var moments convex.Moments
	for i := range s.pieces {
		moments.Add(&s.pieces[i])
	}
	s.volume, s.inverseInertia = moments.Volume, moments.Inertia()
	s.inverseInertia.Invert()
	if f.Kind >= Hull {
		s.centre = moments.Centre()
	}
	for _, piece := range s.pieces {
		s.inner = min(s.inner, piece.Inner)
		for _, p := range piece.Points {
			arm := p.Sub(s.centre).Len()
			s.radius, s.reach, s.swing = max(s.radius, p.Len()+piece.Radius), max(s.reach, arm+piece.Radius), max(s.swing, arm)
		}
	}
	return s, nil
}

func (s *Shape) addParts(parts []Part) (Form, error) {
	if len(parts) < 1 || len(parts) > MaxParts {
		return Form{}, fmt.Errorf("a compound needs 1 to %d parts, and has %d", MaxParts, len(parts))
	}
	parts = slices.Clone(parts)
	for i, p := range parts {
		var err error
		parts[i].Form, err = s.add(p)
		if err != nil {
			return Form{}, fmt.Errorf("part %d: %w", i, err)
		}
	}
	return Form{Kind: Compound, Parts: parts}, nil
}

// add adds a piece, and returns its form with only what counts.
func (s *Shape) add(p Part) (Form, error) {
	piece, form, err := newPiece(p.Form)
	if err == nil {
		err = checkPoint("the position", p.Pos)
	}
	if q := p.Rot; err == nil && !geom.Finite(quatSquare(q)) {
		err = errors.New("the rotation is not finite")
	}
	if err != nil {
		return Form{}, err
	}
	var turn convex.Matrix
	var placed convex.Convex
	turn.SetRotation(p.Rot)
	placed.Place(&piece, &turn, p.Pos, nil)
	s.pieces = append(s.pieces, placed)
	return form, nil
}

func newPiece(f Form) (convex.Convex, Form, error) {
	switch f.Kind {
	case Sphere:
		return convex.Round(f.Radius, vec{}), Form{Kind: Sphere, Radius: f.Radius}, checkRange("a sphere's radius", MinSize/2, MaxSize/2, f.Radius)
	case Capsule:
		err := checkRange("a capsule's radius", MinSize/2, MaxSize/2, f.Radius)
		if err == nil {
			err = checkRange("a capsule's height, with both ends,", 2*f.Radius, MaxSize, f.Height)
		}
		ends := []vec{{}}
		if half := float64(f.Height/2) - f.Radius; half > 1e-6 {
			ends = []vec{{Y: -half}, {Y: half}}
		}
		return convex.Round(f.Radius, ends...), Form{Kind: Capsule, Radius: f.Radius, Height: f.Height}, err
	case Box:
		return convex.Box(f.Size.Scale(0.5)), Form{Kind: Box, Size: f.Size}, checkRange("a box's side", MinSize, MaxSize, f.Size.X, f.Size.Y, f.Size.Z)
	case Hull:
		hull, err := newHull(f.Points)
		return hull, Form{Kind: Hull, Points: hull.Points}, err
	case Compound:
		return convex.Convex{}, f, errors.New("a compound cannot hold another compound")
	}
	return convex.Convex{}, f, fmt.Errorf("%d is not a kind of shape", f.Kind)
}

func newHull(points []vec) (convex.Convex, error) {
	if len(points) < 4 || len(points) > MaxPoints {
		return convex.Convex{}, fmt.Errorf("a hull needs 4 to %d points, and has %d", MaxPoints, len(points))
	}
	for _, p := range points {
		if err := checkPoint("a hull's point", p); err != nil {
			return convex.Convex{}, err
		}
	}
	hull, err := convex.Hull(points)
	// The centre of mass is at least a quarter of the width from any face.
	if err == nil && !(hull.Inner >= MinSize/4) {
		err = fmt.Errorf("the hull is flat: it must be at least %g m thick", MinSize)
	}
	return hull, err
}

func checkPoint(what string, p vec) error {
	return checkRange("each coordinate of "+what, -MaxSize, MaxSize, p.X, p.Y, p.Z)
}

func checkRange(what string, lo, hi float64, values ...float64) error {
	for _, x := range values {
		if !(x >= lo && x <= hi) {
			return fmt.Errorf("%s must be from %g to %g m, and is %g", what, lo, hi, x)
		}
	}
	return nil
}

// Form returns the shape's form, from which [NewShape] builds the very same shape.
// A hull's Points are its vertices. The slices are shared: do not change them.
func (s *Shape) Form() Form { return s.form }

// Triangles returns the surface of a hull, or of a compound's part that is one, as indices
// of its form's Points, anticlockwise from outside. Part is 0 unless the shape is a compound.
func (s *Shape) Triangles(part int) [][3]int { return s.pieces[part].Triangles() }

// Inner returns the radius of a ball that fits in its thinnest piece.
func (s *Shape) Inner() float64 { return s.inner }

// Radius returns the radius of a ball round the origin that holds the shape.
func (s *Shape) Radius() float64 { return s.radius }

// Centre returns the centre of mass.
func (s *Shape) Centre() geom.Vec3 { return s.centre }

// Volume returns the volume. Where parts overlap, each counts.
func (s *Shape) Volume() float64 { return s.volume }

var emptyBox = geom.Box{Min: cube(math.MaxFloat64), Max: cube(-math.MaxFloat64)}

func cube(x float64) vec { return vec{X: x, Y: x, Z: x} }
