package level

import "github.com/gaitnet/gait/geom"

// Placed is a shape that stands at a frame. Its queries are those of a [Level], but in the world's frame, where capsules are upright.
type Placed struct {
	Shape *Level
	geom.Frame
}

// Ray is [Level.Ray].
func (p *Placed) Ray(from, to geom.Vec3) (Hit, bool) {
	return p.inWorld(p.Shape.Ray(p.Local(from), p.Local(to)))
}

// Sweep is [Level.Sweep].
func (p *Placed) Sweep(c Capsule, delta geom.Vec3) (Hit, bool) {
	if !p.Tilted() {
		c.Feet = p.Local(c.Feet)
		return p.inWorld(p.Shape.Sweep(c, p.Unrotate(delta)))
	}
	// A capsule is not upright in a tilted frame, so the triangles come to it.
	q := sweepQuery{earliest: nothingYet, axis: c.axis(), radius: c.Radius, delta: delta}
	if c.finite() && delta.Finite() {
		axes := p.axes()
		p.Shape.along(p.boxOf(&c), p.Unrotate(delta), func(i int32) float64 {
			t, normal := p.triangle(&axes, i)
			return q.test(&t, normal, i)
		})
	}
	return q.result()
}

// Overlap is [Level.Overlap].
func (p *Placed) Overlap(c Capsule) (Contact, bool) {
	if !p.Tilted() {
		c.Feet = p.Local(c.Feet)
		at, sunk := p.Shape.Overlap(c)
		if sunk {
			at.Point, at.Normal = p.World(at.Point), p.Rotate(at.Normal)
		}
		return at, sunk
	}
	q := overlapQuery{axis: c.axis(), radius: c.Radius}
	if box := p.boxOf(&c); c.finite() {
		axes := p.axes()
		p.Shape.within(&box, func(i int32) bool {
			t, normal := p.triangle(&axes, i)
			q.test(&t, normal)
			return true
		})
	}
	return q.contact, q.contact.Depth > 0
}

func (p *Placed) inWorld(h Hit, ok bool) (Hit, bool) {
	if ok {
		h.Point, h.Normal, h.Face = p.World(h.Point), p.Rotate(h.Normal), p.Rotate(h.Face)
	}
	return h, ok
}

// boxOf returns the box around a capsule, in the shape's frame.
func (p *Placed) boxOf(c *Capsule) geom.Box {
	a, r := c.axis(), c.Radius+padding.X
	return geom.BoxAt(p.Local(a.base)).Include(p.Local(a.base.Add(geom.Vec3{Y: a.length}))).Grow(geom.Vec3{X: r, Y: r, Z: r})
}

// basis is where a frame's X, Y and Z point.
type basis [3]geom.Vec3

func (p *Placed) axes() basis {
	q := p.Quat()
	return basis{q.Rotate(geom.Vec3{X: 1}), q.Rotate(geom.Vec3{Y: 1}), q.Rotate(geom.Vec3{Z: 1})}
}

func (b *basis) rotate(v geom.Vec3) geom.Vec3 {
	return b[0].Scale(v.X).Add(b[1].Scale(v.Y)).Add(b[2].Scale(v.Z))
}

// triangle returns one of the shape's triangles and its normal, in the world.
func (p *Placed) triangle(axes *basis, i int32) (t Triangle, normal geom.Vec3) {
	own, normal := p.Shape.triangle(i, &t)
	for corner, at := range own {
		t[corner] = p.Pos.Add(axes.rotate(at))
	}
	return t, axes.rotate(normal)
}
