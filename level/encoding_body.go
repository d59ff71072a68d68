package level

import "github.com/gaitnet/gait/geom"

// A level with bodies or sections goes on after its markers. A pose is x, y, z and then a quaternion's x, y, z, w.
//
//	bodies  a count, then for each: its name, kind, pose and shape; for each of its numbers
//	        0, or 1 and the number; and its layer, sensor and fixed, each 0 or 1 more than its value
//	shape   its kind, and then a sphere's radius, a capsule's radius and height, a box's size,
//	        a hull's count and points, or a compound's count and the pose and shape of each part
func appendBodies(data []byte, bodies []Body) []byte {
	data = appendCount(data, len(bodies))
	for _, b := range bodies {
		data = appendPart(appendText(appendText(data, b.Name), b.Kind), Part{b.Shape, b.Pos, b.Rot})
		for _, n := range b.numbers() {
			if *n.value == nil {
				data = append(data, 0)
			} else {
				data = appendFloats(append(data, 1), 8, **n.value)
			}
		}
		layer := 0
		if b.Layer != nil {
			layer = 1 + *b.Layer
		}
		data = append(data, byte(layer), flagByte(b.Sensor), flagByte(b.Fixed))
	}
	return data
}

func flagByte(flag *bool) byte {
	switch {
	case flag == nil:
		return 0
	case *flag:
		return 2
	}
	return 1
}

func appendPart(data []byte, p Part) []byte {
	s := p.Shape
	data = append(appendFloats(data, 8, p.Pos.X, p.Pos.Y, p.Pos.Z, p.Rot.X, p.Rot.Y, p.Rot.Z, p.Rot.W), byte(s.Kind))
	switch s.Kind {
	case SphereShape:
		data = appendFloats(data, 8, s.Radius)
	case CapsuleShape:
		data = appendFloats(data, 8, s.Radius, s.Height)
	case BoxShape:
		data = appendFloats(data, 8, s.Size.X, s.Size.Y, s.Size.Z)
	case HullShape:
		data = appendCount(data, len(s.Points))
		for _, v := range s.Points {
			data = appendFloats(data, 8, v.X, v.Y, v.Z)
		}
	case CompoundShape:
		data = appendCount(data, len(s.Parts))
		for _, part := range s.Parts {
			data = appendPart(data, part)
		}
	}
	return data
}

// partSize is the fewest bytes in a pose and a shape.
const partSize = 7*8 + 1

func (d *decoder) bodies() {
	bodies := make([]Body, d.count("the body count", 0, MaxBodies, partSize))
	if len(bodies) == 0 {
		if d.at == len(d.data) {
			d.failf("the body count is 0, and nothing follows")
		}
		return
	}
	for i := range bodies {
		b := &bodies[i]
		b.Name, b.Kind = string(d.text("a name's length")), string(d.text("a kind's length"))
		whole := d.part(CompoundShape)
		b.Shape, b.Pos, b.Rot = whole.Shape, whole.Pos, whole.Rot
		for _, n := range b.numbers() {
			if d.number(n.name, 0, 1) == 1 {
				x := d.float(8)
				*n.value = &x
			}
		}
		if layer := d.number("a layer", 0, maxLayer+1) - 1; layer >= 0 {
			b.Layer = &layer
		}
		b.Sensor, b.Fixed = d.flag("the sensor flag"), d.flag("the fixed flag")
	}
	if err := checkBodies(bodies); err != nil {
		d.failf("%w", err)
	}
	d.level.bodies = bodies
}

func (d *decoder) flag(what string) *bool {
	n := d.number(what, 0, 2)
	if n == 0 {
		return nil
	}
	set := n == 2
	return &set
}

// part reads a pose, and a shape of any kind up to last.
func (d *decoder) part(last ShapeKind) Part {
	p := Part{Pos: d.point(8), Rot: geom.Quat{X: d.float(8), Y: d.float(8), Z: d.float(8), W: d.float(8)}}
	s := &p.Shape
	s.Kind = ShapeKind(d.number("a shape's kind", 0, int(last)))
	switch s.Kind {
	case SphereShape:
		s.Radius = d.float(8)
	case CapsuleShape:
		s.Radius, s.Height = d.float(8), d.float(8)
	case BoxShape:
		s.Size = d.point(8)
	case HullShape:
		s.Points = make([]geom.Vec3, d.count("the point count", 0, MaxHullPoints, 24))
		for i := range s.Points {
			s.Points[i] = d.point(8)
		}
	case CompoundShape:
		s.Parts = make([]Part, d.count("the part count", 0, MaxParts, partSize))
		for i := range s.Parts {
			s.Parts[i] = d.part(HullShape)
		}
	}
	return p
}
