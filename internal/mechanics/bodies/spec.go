package bodies

import (
	"errors"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/level"
)

// CharacterLayer is the layer that characters are in.
const CharacterLayer = 15

// Spec is what a body is, which never changes. Everyone who sees the body is sent it.
type Spec struct {
	// Kind is 0 for a body of no kind.
	Kind uint32
	// Form is a sphere, a capsule or a box, or 0 for its kind's shape. Size is a box's, or else has the radius in X and the height in Y.
	Form rigid.FormKind `gait:"0..3"`
	Size geom.Vec3      `gait:"0..200,step=0.0001"`

	Mass                 float64 `gait:"0..1e9,step=0.0001"`
	Friction             float64 `gait:"0..10,step=0.0001"`
	Bounce               float64 `gait:"0..1,step=0.0001"`
	Damping, SpinDamping float64 `gait:"0..100,step=0.0001"`
	GravityScale         float64 `gait:"-100..100,step=0.0001"`
	Layer                uint8   `gait:"0..15"`
	// Ignores has a bit for each layer that it passes through.
	Ignores       uint16
	Sensor, Fixed bool
	// Thrown is zero unless a step made it.
	Thrown contact.Origin
	// Node's shape, if it has one, comes before any other.
	Node Node
}

// DefaultSpec is a body's numbers before a game's options.
var DefaultSpec = Spec{Mass: 1, Friction: 0.5, GravityScale: 1}

var specs = schema.Must[Spec]()

// SetForm gives the spec a shape of its own.
func (s *Spec) SetForm(f rigid.Form) error {
	if _, err := rigid.NewShape(f); err != nil {
		return err
	}
	s.Form, s.Size = f.Kind, geom.Vec3{X: f.Radius, Y: f.Height}
	switch f.Kind {
	case rigid.Box:
		s.Size = f.Size
	case rigid.Hull, rigid.Compound:
		return errors.New("a hull or a compound must be the shape of a kind, so that clients have it")
	}
	return nil
}

var errNoShape = errors.New("its shape is that of a kind which the game does not have")

// shape returns the shape that a spec names.
func (s *Spec) shape(kind *Kind, node *level.Body) (*rigid.Shape, error) {
	switch {
	case node == nil && s.Node != (Node{}):
		return nil, errOtherLevel
	case node != nil && node.Shape.Kind != 0:
		return nodeShape(node)
	case s.Form == rigid.Box:
		return rigid.NewShape(rigid.Form{Kind: s.Form, Size: s.Size})
	case s.Form != 0:
		return rigid.NewShape(rigid.Form{Kind: s.Form, Radius: s.Size.X, Height: s.Size.Y})
	case kind == nil:
		return nil, errNoShape
	}
	return kind.Shape, nil
}

func (s *Spec) properties() rigid.Properties {
	return rigid.Properties{
		Mass: s.Mass, Friction: s.Friction, Bounce: s.Bounce, Damping: s.Damping, SpinDamping: s.SpinDamping, GravityScale: s.GravityScale,
		Layer: 1 << s.Layer, Mask: ^s.Ignores, Sensor: s.Sensor, Fixed: s.Fixed,
	}
}
