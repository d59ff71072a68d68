package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gaitnet/gait/level"
)

type levelBody struct {
	Name     string     `json:"name"`
	Kind     string     `json:"kind,omitempty"`
	Pos      levelPoint `json:"pos"`
	Rotation [4]float64 `json:"rotation"`
	Shapes   []string   `json:"shapes"` // of its parts

	Mass         *float64 `json:"mass,omitempty"`
	Friction     *float64 `json:"friction,omitempty"`
	Bounce       *float64 `json:"bounce,omitempty"`
	Damping      *float64 `json:"damping,omitempty"`
	SpinDamping  *float64 `json:"spin_damping,omitempty"`
	GravityScale *float64 `json:"gravity_scale,omitempty"`
	Layer        *int     `json:"layer,omitempty"`
	Sensor       *bool    `json:"sensor,omitempty"`
	Fixed        *bool    `json:"fixed,omitempty"`
}

func newLevelBody(b level.Body) levelBody {
	parts := b.Shape.Parts
	if b.Shape.Kind != 0 && b.Shape.Kind != level.CompoundShape {
		parts = []level.Part{{Shape: b.Shape}}
	}
	return levelBody{
		Name: b.Name, Kind: b.Kind, Pos: newLevelPoint(b.Pos), Rotation: [4]float64{b.Rot.X, b.Rot.Y, b.Rot.Z, b.Rot.W},
		Shapes: convert(parts, func(p level.Part) string { return p.Shape.Kind.String() }),
		Mass:   b.Mass, Friction: b.Friction, Bounce: b.Bounce, Damping: b.Damping, SpinDamping: b.SpinDamping, GravityScale: b.GravityScale,
		Layer: b.Layer, Sensor: b.Sensor, Fixed: b.Fixed,
	}
}

func (b levelBody) String() string {
	text := fmt.Sprintf("%q at %v: %s", b.Name, b.Pos, cmp.Or(strings.Join(b.Shapes, " + "), "its kind's shape"))
	if b.Kind != "" {
		text += fmt.Sprintf(", kind %q", b.Kind)
	}
	return text + optional("mass", b.Mass) + optional("friction", b.Friction) + optional("bounce", b.Bounce) +
		optional("damping", b.Damping) + optional("spin_damping", b.SpinDamping) + optional("gravity_scale", b.GravityScale) +
		optional("layer", b.Layer) + optional("sensor", b.Sensor) + optional("fixed", b.Fixed)
}

func optional[T any](key string, value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf(", %s %v", key, *value)
}
