package occlusion

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// Cylinder is an upright one.
type Cylinder struct {
	Centre              geom.Vec2
	Radius, Bottom, Top float64
}

// Holds reports whether another lies wholly inside it.
func (c *Cylinder) Holds(d *Cylinder) bool {
	apart, spare := d.Centre.Sub(c.Centre), c.Radius-d.Radius
	return spare >= 0 && d.Bottom >= c.Bottom && d.Top <= c.Top && apart.Dot(apart) <= float64(spare*spare)
}

// Box returns the box around it.
func (c *Cylinder) Box() geom.Box {
	return geom.Box{Min: c.Centre.AtHeight(c.Bottom), Max: c.Centre.AtHeight(c.Top)}.Grow(geom.Vec3{X: c.Radius, Z: c.Radius})
}

// Meets reports whether it shares a point with a box.
func (c *Cylinder) Meets(box *geom.Box) bool {
	if box.Min.Y > c.Top || box.Max.Y < c.Bottom {
		return false
	}
	apart := geom.Vec2{X: max(box.Min.X-c.Centre.X, c.Centre.X-box.Max.X, 0), Y: max(box.Min.Z-c.Centre.Y, c.Centre.Y-box.Max.Z, 0)}
	return apart.Dot(apart) <= float64(c.Radius*c.Radius)
}

func (c *Cylinder) meetsPortal(p *portal) bool {
	centre, half := p.box()
	if centre.Y-half.Y > c.Top || centre.Y+half.Y < c.Bottom {
		return false
	}
	apart := geom.Vec2{X: max(math.Abs(centre.X-c.Centre.X)-half.X, 0), Y: max(math.Abs(centre.Z-c.Centre.Y)-half.Z, 0)}
	return apart.Dot(apart) <= float64(c.Radius*c.Radius)
}

// Reach is the part of a cylinder to which something can get without passing a wall, or leaving the cylinder.
type Reach struct {
	Cylinder
	// regions is empty if there was no time to find them all.
	regions []*region
}

// Mover is something whose reach is wanted.
type Mover struct {
	// Player is not stopped by the walls that it has built.
	Player int64
	// Small is set if its radius is under LeastRadius.
	Small bool
	// Starts are points in its middle. With none, it may be anywhere in the cylinder.
	Starts []geom.Vec3
}

// Fill works out a mover's reach in a cylinder.
func (s *Space) Fill(r *Reach, in Cylinder, m Mover) {
	r.Cylinder, r.regions = in, r.regions[:0]
	s.search++
	if !s.seed(r, m.Starts) || !s.spread(r, &m) {
		r.regions = r.regions[:0]
	}
}

func (s *Space) add(r *Reach, found *region) {
	if found.search != s.search {
		found.search, r.regions = s.search, append(r.regions, found)
	}
}

func (s *Space) seed(r *Reach, points []geom.Vec3) bool {
	for _, p := range points {
		start := s.regionAt(p)
		if start == nil {
			return false
		}
		s.add(r, start)
	}
	if len(points) > 0 {
		return true
	}
	if countIn(r.Box()) > mostRegions {
		return false
	}
	for k := range keysIn(r.Box()) {
		c := s.cell(k)
		if c == nil {
			return false
		}
		for i := range c.regions {
			if r.Meets(c.regions[i].box) {
				s.add(r, &c.regions[i])
			}
		}
	}
	return true
}

func (s *Space) spread(r *Reach, m *Mover) bool {
	for next := 0; next < len(r.regions); next++ { //nolint:intrange // the list grows meanwhile
		from := r.regions[next]
		if next == mostRegions || !s.enter(from) {
			return false
		}
		for i := range from.portals {
			if p := &from.portals[i]; (m.Small || p.only != narrowOnly) && p.admits(m.Player) && r.meetsPortal(p) && p.to.search != s.search {
				s.add(r, p.to)
			}
		}
	}
	return true
}
