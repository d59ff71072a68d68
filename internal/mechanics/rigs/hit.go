package rigs

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Capsule is a part as it is placed in the world.
type Capsule struct {
	Part     string
	Head     bool
	From, To geom.Vec3
	Radius   float64
}

// figure is a clip on one target.
type figure struct {
	*Clip
	target *world.Target
	scale  float64
	// right and ahead are the target's axes, times its scale.
	right, ahead geom.Vec3
}

func (d *Declared) figureOf(s *world.Stage, t *world.Target) figure {
	scale := s.RigScale(t.Size)
	ahead := geom.Heading(t.Yaw).AtHeight(0).Scale(scale)
	return figure{d.clips[t.Clip-1], t, scale, geom.Vec3{X: ahead.Z, Z: -ahead.X}, ahead}
}

func (f *figure) place(local geom.Vec3) geom.Vec3 {
	return f.target.Feet.Add(f.right.Scale(local.X)).Add(f.ahead.Scale(local.Z)).Add(geom.Vec3{Y: float64(local.Y * f.scale)})
}

func (f *figure) capsule(i int) Capsule {
	p, at := &f.parts[i], f.target.Time
	return Capsule{p.Name, p.Head, f.place(f.ends[2*i].At(at)), f.place(f.ends[2*i+1].At(at)), float64(p.Radius * f.scale)}
}

func (f *figure) hit(i int, point geom.Vec3, distance float64) world.Hit {
	return world.Hit{Entity: f.target.Entity, Head: f.parts[i].Head, Part: f.parts[i].Name, Capsule: i + 1, Point: point, Distance: distance}
}

func (f *figure) ball() (centre geom.Vec3, radius float64) {
	b := f.bounds
	return f.place(b.Min.Lerp(b.Max, 0.5)), float64(b.Max.Sub(b.Min).Len() * (f.scale / 2))
}

// Capsules returns those of a target that is playing a clip.
func (d *Declared) Capsules(s *world.Stage, t *world.Target) (all []Capsule) {
	f := d.figureOf(s, t)
	for i := range f.parts {
		all = append(all, f.capsule(i))
	}
	return all
}

// Bounds implements world.Rigs.
func (d *Declared) Bounds(s *world.Stage, t *world.Target) (centre geom.Vec3, radius float64) {
	f := d.figureOf(s, t)
	return f.ball()
}

// Enter implements world.Rigs.
func (d *Declared) Enter(s *world.Stage, t *world.Target, from, dir geom.Vec3) world.Hit {
	f, best := d.figureOf(s, t), world.Hit{Distance: math.Inf(1)}
	if centre, radius := f.ball(); math.IsInf(world.EnterBall(from, dir, centre, radius), 1) {
		return best
	}
	for i := range f.parts {
		if distance := f.capsule(i).enter(from, dir); distance < best.Distance {
			best = f.hit(i, geom.Vec3{}, distance)
		}
	}
	return best
}

// Nearest implements world.Rigs.
func (d *Declared) Nearest(s *world.Stage, t *world.Target, point geom.Vec3) world.Hit {
	f, best := d.figureOf(s, t), world.Hit{Distance: math.Inf(1)}
	for i := range f.parts {
		c := f.capsule(i)
		axis := c.To.Sub(c.From)
		inner := c.From.Lerp(c.To, geom.Clamp(point.Sub(c.From).Dot(axis)/max(axis.Dot(axis), 1e-12), 0, 1))
		if gap := inner.Sub(point).Len() - c.Radius; gap < best.Distance {
			best = f.hit(i, inner, gap)
		}
	}
	return best
}

// Middle implements world.Rigs. A claim that names no part of the rig gets the first that is not a head.
func (d *Declared) Middle(s *world.Stage, t *world.Target, claim world.Hit) world.Hit {
	f, i := d.figureOf(s, t), claim.Capsule-1
	if i < 0 || i >= len(f.parts) {
		for i = 0; i < len(f.parts)-1 && f.parts[i].Head; {
			i++
		}
	}
	c := f.capsule(i)
	return f.hit(i, c.From.Lerp(c.To, 0.5), 0)
}

// enter returns how far along a ray the capsule begins, or infinity.
func (c Capsule) enter(from, dir geom.Vec3) float64 {
	ends := min(world.EnterBall(from, dir, c.From, c.Radius), world.EnterBall(from, dir, c.To, c.Radius))
	axis, off := c.To.Sub(c.From), from.Sub(c.From)
	along := axis.Unit()
	across := func(v geom.Vec3) geom.Vec3 { return v.Sub(along.Scale(v.Dot(along))) }
	start, way := across(off), across(dir)
	side := world.FirstRoot(way.Dot(way), start.Dot(way), start.Dot(start)-float64(c.Radius*c.Radius))
	if side < ends {
		if at := off.Add(dir.Scale(side)).Dot(along); at >= 0 && at <= axis.Len() {
			return side
		}
	}
	return ends
}
