package describe

import (
	"cmp"
	"strconv"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/rigid"
)

// Body is a rigid body.
type Body struct {
	Entity int64
	// Shape is shared, and must not be changed. It is nil if the body is in footage that has one of an unknown kind.
	Shape     *Shape
	Pos       geom.Vec3
	Rot       geom.Quat
	Vel, Spin geom.Vec3
	Cut       uint8
	// A Sensor is not solid.
	Asleep, Sensor bool
}

// Trait describes the body as one more trait.
func (b Body) Trait() Trait {
	shape := "unknown"
	if b.Shape != nil {
		shape = b.Shape.String()
	}
	return Trait{"rigid body", []Field{
		{"Shape", shape}, {"Pos", vector(b.Pos)}, {"Rot", vector(geom.Vec3{X: b.Rot.X, Y: b.Rot.Y, Z: b.Rot.Z}) + ", " + number(b.Rot.W)},
		{"Vel", vector(b.Vel)}, {"Spin", vector(b.Spin)}, {"Asleep", Text(b.Asleep)}, {"Cut", strconv.Itoa(int(b.Cut))},
	}}
}

// physics is the mechanic that has bodies. It is an interface so that a game without it links no solver.
type physics interface {
	Describe(*authority.Entity) (body *rigid.Body, kind string, cuts uint8)
}

// HasBodies reports whether the game may have rigid bodies.
func (r Room) HasBodies() bool { return r.physics != nil }

// Body returns an entity that is a rigid body.
func (r Room) Body(id int64) (Body, bool) {
	if r.physics == nil {
		return Body{}, false
	}
	e := r.sim.Entities.Find(id)
	if e == nil || e.Body == nil {
		return Body{}, false
	}
	b, _, cuts := r.physics.Describe(e)
	return Body{id, r.shapeOf(b.Shape), b.Pos, b.Rot.Unit(), b.Vel, b.Spin, cuts, b.Asleep(), b.Sensor}, true
}

// kindOf returns the name of a rigid body's kind, or else of its form.
func (r Room) kindOf(id int64) string {
	b, kind, _ := r.physics.Describe(r.sim.Entities.Find(id))
	return cmp.Or(kind, formNames[b.Shape.Form().Kind])
}

// maxShapes bounds the cache of a room that is open for long, and keeps making bodies of new sizes.
const maxShapes = 1 << 14

func (r Room) shapeOf(solid *rigid.Shape) *Shape {
	if r.shapes[solid] == nil {
		if len(r.shapes) == maxShapes {
			clear(r.shapes)
		}
		r.shapes[solid] = new(shapeOf(solid, solid.Form(), 0))
	}
	return r.shapes[solid]
}

var formNames = [...]string{rigid.Sphere: "sphere", rigid.Capsule: "capsule", rigid.Box: "box", rigid.Hull: "hull", rigid.Compound: "compound"}

// shapeOf describes the form of a shape, or of one of its parts.
func shapeOf(solid *rigid.Shape, form rigid.Form, part int) Shape {
	rounded := func(v geom.Vec3) Vector { return Vector{Round(v.X), Round(v.Y), Round(v.Z)} }
	s := Shape{Kind: formNames[form.Kind], Radius: Round(form.Radius), Height: Round(form.Height), Size: rounded(form.Size)}
	if form.Kind == rigid.Hull {
		s.Triangles = solid.Triangles(part)
	}
	for _, p := range form.Points {
		s.Points = append(s.Points, rounded(p))
	}
	for i, p := range form.Parts {
		q := p.Rot.Unit()
		s.Parts = append(s.Parts, Part{shapeOf(solid, p.Form, i), rounded(p.Pos), Rotation{rounded(geom.Vec3{X: q.X, Y: q.Y, Z: q.Z}), Round(q.W)}})
	}
	return s
}
