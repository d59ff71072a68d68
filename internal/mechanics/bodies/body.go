package bodies

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Body is one body, on either end: a [contact.Body].
type Body struct {
	rigid.Body
	Relations
	Spec Spec
	// Kind is nil for a body of no kind.
	Kind *Kind
	// Name is that of its node in the level, if it has one.
	Name string

	declared *Declared
	stage    *world.Stage
	// fault says why it has a stand-in for a shape.
	fault error
	past  contact.Past[saved]
	// bounds is its box as of the place and rotation in boundedAt.
	bounds    geom.Box
	boundedAt struct {
		Pos geom.Vec3
		Rot geom.Quat
	}
}

// Relations is the part of a body's state that the solver knows nothing of.
type Relations struct {
	// Cuts counts its teleports.
	Cuts uint8
	Ties Ties `wire:"group"`
	// Touching holds what it is known to touch, so that a contact is reported once. The level is world.TheRoom.
	Touching [MaxTouching]int64 `gait:"0..1e15" wire:"group"`
}

type saved struct {
	state     rigid.State
	ignore    int64
	relations Relations
}

// exact is a body's whole state, as it is sent, stored and hashed.
type exact struct {
	Pos       geom.Vec3 `gait:"step=1/4096"`
	Vel, Spin geom.Vec3 `gait:"-256..256,step=1/4096"`
	// A geom.Quat would be stored too coarsely for a stack to stand.
	Rot    [4]float64 `gait:"-1..1,step=1/32768"`
	Rest   uint8
	Ignore int64 `gait:"0..1e15"`
	Relations
	Spec Spec `wire:"group"`
}

var exacts = schema.Must[exact]()

// New returns a body that is in no scene yet, with its numbers rounded as both ends will have them.
func (d *Declared) New(stage *world.Stage, spec Spec, state rigid.State) (*Body, error) {
	b := &Body{declared: d, stage: stage}
	row := make(schema.Row, specs.Len())
	specs.Pack(&spec, row)
	specs.Unpack(row, &spec)
	b.setSpec(&spec)
	b.State = state
	b.Changed()
	if state.Asleep() {
		b.Sleep()
	}
	return b, b.fault
}

func (b *Body) setSpec(spec *Spec) {
	b.Spec, b.Kind, b.Properties = *spec, b.declared.kind(spec.Kind), spec.properties()
	b.Report = b.Kind != nil && b.Kind.Reports
	b.boundedAt.Rot = geom.Quat{}
	node := spec.Node.in(b.stage.Level)
	if node != nil {
		b.Name = node.Name
	}
	b.Shape, b.fault = spec.shape(b.Kind, node)
	if b.fault != nil {
		// A client can be sent a body before the level that has its shape.
		b.Shape, _ = rigid.NewShape(rigid.Form{Kind: rigid.Sphere, Radius: rigid.MinSize})
	}
}

// Changed must follow any change that game code makes to a body.
func (b *Body) Changed() {
	b.Wake()
	b.Round()
	if b.Fixed {
		b.Sleep()
	}
}

// Pack implements contact.State.
func (b *Body) Pack(row schema.Row) {
	exacts.Pack(&exact{b.Pos, b.Vel, b.Spin, [4]float64{b.Rot.X, b.Rot.Y, b.Rot.Z, b.Rot.W}, b.Rest, b.Ignore, b.Relations, b.Spec}, row)
}

// Unpack implements contact.State.
func (b *Body) Unpack(row schema.Row) {
	var e exact
	exacts.Unpack(row, &e)
	b.State = rigid.State{Pos: e.Pos, Rot: geom.Quat{X: e.Rot[0], Y: e.Rot[1], Z: e.Rot[2], W: e.Rot[3]}, Vel: e.Vel, Spin: e.Spin, Rest: e.Rest}
	b.Round() // which changes nothing that a room has packed
	b.Ignore, b.Relations = e.Ignore, e.Relations
	if b.Shape == nil || b.fault != nil || e.Spec != b.Spec {
		b.setSpec(&e.Spec)
	}
}

// Save implements contact.State.
func (b *Body) Save(tick int64) {
	if b.fault != nil {
		b.setSpec(&b.Spec) // its level may have come, and one that never moves is not sent again
	}
	to := b.past.At(tick)
	to.state, to.ignore, to.relations = b.State, b.Ignore, b.Relations
}

// Load implements contact.State.
func (b *Body) Load(tick int64) {
	from := b.past.At(tick)
	b.State, b.Ignore, b.Relations = from.state, from.ignore, from.relations
}

// Figure implements contact.State.
func (b *Body) Figure(tick int64) world.Figure {
	from := b.past.At(tick)
	return world.Figure{Pose: poseOf(&from.state, from.relations.Cuts), Rot: from.state.Rot, Asleep: from.state.Asleep()}
}

func poseOf(s *rigid.State, cuts uint8) world.Pose {
	return world.Pose{Pos: s.Pos, Yaw: world.Heading(s.Rot), Cut: cuts, Kind: world.Rigid, Velocity: s.Vel}
}

// Bounds implements contact.Body.
func (b *Body) Bounds() geom.Box {
	if at := &b.boundedAt; at.Pos != b.Pos || at.Rot != b.Rot {
		at.Pos, at.Rot, b.bounds = b.Pos, b.Rot, b.Body.Bounds()
		if b.Kind != nil && b.Kind.Wheels != nil {
			b.bounds = b.Kind.Wheels.Include(b, b.bounds)
		}
	}
	return b.bounds
}

// Speed implements contact.Body.
func (b *Body) Speed() float64 { return b.Vel.Len() }

// Stops implements contact.Body. A character kicks a light body along, and does not climb it.
func (b *Body) Stops(character int64) (solid, step bool) {
	return !b.Sensor && b.Mask>>CharacterLayer != 0 && b.Ignore != character && !b.Seats(character), b.heavy()
}

// Walls implements contact.Body.
func (b *Body) Walls(character int64) bool {
	solid, _ := b.Stops(character)
	return solid && b.Fixed
}

func (b *Body) heavy() bool { return b.Fixed || b.Mass >= b.declared.Mass/4 }

// Origin implements contact.Body.
func (b *Body) Origin() contact.Origin { return b.Spec.Thrown }

// World takes a point from the body's frame into the world's.
func (b *Body) World(local geom.Vec3) geom.Vec3 { return b.Pos.Add(b.Rot.Rotate(local)) }

// Local is the inverse of World.
func (b *Body) Local(point geom.Vec3) geom.Vec3 {
	return geom.Quat{X: -b.Rot.X, Y: -b.Rot.Y, Z: -b.Rot.Z, W: b.Rot.W}.Rotate(point.Sub(b.Pos))
}

// Centre returns its centre of mass.
func (b *Body) Centre() geom.Vec3 { return b.World(b.Shape.Centre()) }

func bodyOf(m *contact.Member) *Body {
	b, _ := m.Body.(*Body)
	return b
}
