package bodies

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/world"
)

// KindNames implements world.BodyKinds.
func (d *Declared) KindNames() (names []string) {
	for _, k := range d.Kinds {
		names = append(names, k.Name)
	}
	return names
}

// Facts implements world.BodyDetail.
func (b *Body) Facts(riders *[]int64) (world.BodyFacts, bool) {
	form, thrown := b.Shape.Form(), b.Spec.Thrown
	facts := world.BodyFacts{
		Model:  world.BodyModel{Name: b.Name, Radius: form.Radius, Height: form.Height, Size: form.Size},
		Sensor: b.Sensor, Holder: b.Ties.Holder.Entity, ThrownBy: thrown.By, ThrownAt: thrown.Tick, ThrownAfter: thrown.Number,
	}
	if form.Kind == rigid.Hull || form.Kind == rigid.Compound {
		facts.Model.Built = b.Shape
	}
	if b.Kind != nil {
		facts.Model.Kind = b.Kind.Name
		for seat := range b.Kind.Seats {
			*riders = append(*riders, b.Ties.Riders[seat].Entity)
		}
	}
	return facts, b.fault == nil
}

var shapeForms = [...]world.ShapeForm{rigid.Sphere: world.SphereForm, rigid.Capsule: world.CapsuleForm, rigid.Box: world.BoxForm, rigid.Hull: world.HullForm}

// Outline implements world.BodyDetail.
func (b *Body) Outline() (outline []world.ShapePart, compound bool) {
	whole := b.Shape.Form()
	parts := whole.Parts
	if whole.Kind != rigid.Compound {
		parts = []rigid.Part{{Form: whole, Rot: geom.Quat{W: 1}}}
	}
	for i, p := range parts {
		f := p.Form
		part := world.ShapePart{Form: shapeForms[f.Kind], Pos: p.Pos, Rotation: p.Rot.Unit(), Radius: f.Radius, Height: f.Height, Size: f.Size, Points: f.Points}
		if f.Kind == rigid.Hull {
			for _, t := range b.Shape.Triangles(i) {
				part.Triangles = append(part.Triangles, t[:]...)
			}
		}
		outline = append(outline, part)
	}
	return outline, whole.Kind == rigid.Compound
}
