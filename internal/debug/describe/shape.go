package describe

import (
	"encoding/json"
	"math"
	"slices"
)

// Shape is a rigid body's. Its JSON is stored in recordings, and is what web/playground/shapes.ts draws.
type Shape struct {
	// Kind is sphere, capsule, box, hull or compound.
	Kind      string   `json:"kind"`
	Radius    float64  `json:"radius,omitempty"`
	Height    float64  `json:"height,omitempty"`
	Size      Vector   `json:"size,omitzero"`
	Points    []Vector `json:"points,omitempty"`
	Triangles [][3]int `json:"triangles,omitempty"`
	Parts     []Part   `json:"parts,omitempty"`
}

// Part is a shape at a place in a compound.
type Part struct {
	Shape    Shape    `json:"shape"`
	Position Vector   `json:"position"`
	Rotation Rotation `json:"rotation"`
}

// Rotation is a quaternion.
type Rotation struct {
	Vector
	W float64 `json:"w"`
}

// Vector is a geom.Vec3 with the names that a page gives its fields.
type Vector struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

// These limit what a file can make a page draw. They are well above what a room allows.
const (
	maxShapeBytes = 1 << 20
	maxParts      = 256
	maxExtent     = 1e6 // metres
)

// ParseShape reads a stored shape. It returns nil for one that this build cannot draw.
func ParseShape(text string) *Shape {
	s := new(Shape)
	if len(text) > maxShapeBytes || json.Unmarshal([]byte(text), s) != nil || !s.drawable() {
		return nil
	}
	return s
}

func (s *Shape) drawable() bool {
	far := func(v Vector) bool { return max(math.Abs(v.X), math.Abs(v.Y), math.Abs(v.Z)) > maxExtent }
	if far(s.Size) || far(Vector{X: s.Radius, Y: s.Height}) || slices.ContainsFunc(s.Points, far) {
		return false
	}
	switch s.Kind {
	case "sphere", "capsule", "box":
		return true
	case "hull":
		missing := func(t [3]int) bool { return slices.Min(t[:]) < 0 || slices.Max(t[:]) >= len(s.Points) }
		return len(s.Triangles) > 0 && !slices.ContainsFunc(s.Triangles, missing)
	case "compound":
		bad := func(p Part) bool { return p.Shape.Kind == s.Kind || far(p.Position) || !p.Shape.drawable() }
		return len(s.Parts) > 0 && len(s.Parts) <= maxParts && !slices.ContainsFunc(s.Parts, bad)
	}
	return false
}

// JSON returns the shape as it is stored.
func (s *Shape) JSON() string {
	text, _ := json.Marshal(s) // Its numbers are finite.
	return string(text)
}

// String gives the shape's kind and its size.
func (s *Shape) String() string {
	switch s.Kind {
	case "sphere":
		return "sphere of radius " + number(s.Radius)
	case "capsule":
		return "capsule of radius " + number(s.Radius) + " and height " + number(s.Height)
	case "box":
		return "box of " + number(s.Size.X) + " × " + number(s.Size.Y) + " × " + number(s.Size.Z)
	case "hull":
		return "hull of " + number(float64(len(s.Points))) + " points"
	}
	return "compound of " + number(float64(len(s.Parts))) + " parts"
}
