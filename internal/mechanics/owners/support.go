package owners

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// support is what lies under a character's feet.
type support struct {
	// ground says that it could stand there, at height.
	ground bool
	height float64
	// normal is that of what it would first touch on its way down, or zero.
	normal geom.Vec3
	// grade is the most that the ground rises in a metre, if it is a face.
	grade float64
}

// supportUnder looks down from feet as far as the height lowest.
func (d *driver) supportUnder(p *move.Params, tick int64, feet geom.Vec3, lowest float64) (s support) {
	who := d.p
	const (
		sunk      = 0.1 // how far into the floor an engine may keep its feet
		ledge     = 0.3 // the least upward part of the normal at an edge on which an engine may stand
		outOfStep = 0.4 // seconds by which an owner may have bodies and characters early or late
	)
	w, from := who.World, feet.Add(geom.Vec3{Y: sunk})
	depth := from.Y - lowest
	solids := w.Stage.Solids.At(timeline.Moment{Tick: tick})
	hit, found := sweepDown(solids, p, from, depth)
	if found && hit.Fraction == 0 && hit.Normal.Y < ledge {
		// A slimmer engine stands closer to walls.
		if slim, ok := solids.Sweep(level.Capsule{Feet: from, Radius: p.Radius / 2}, geom.Vec3{Y: -depth}); ok {
			hit = slim
		}
	}
	if found {
		_, gentle := geom.SinCos(p.MaxSlope)
		s.normal, s.height = hit.Normal, from.Y-float64(depth*hit.Fraction)
		s.ground = hit.Normal.Y >= gentle-probeSlack || onEdge(hit) && hit.Normal.Y >= ledge
		if s.ground && !onEdge(hit) {
			s.grade = hit.Normal.Ground().Len() / hit.Normal.Y
		}
		if s.ground {
			return s
		}
	}
	s.height, s.ground = who.ControllerAt(tick).Support(from, depth)
	if s.ground {
		return s
	}
	scene, b := authority.StateOf[contact.Room](w), &p.Bounds
	s.height, s.ground = feet.Y, (b.Min.Y != 0 || b.Max.Y != 0) && lowest <= b.Min.Y ||
		scene != nil && scene.Underfoot(who.ID, level.Capsule{Feet: from, Radius: p.Radius}, depth, outOfStep)
	return s
}

// reach is how far above the ground a pose may be and still count as on it. A hop can land and leave between two poses.
func reach(p *move.Params, seconds float64) float64 {
	const least, longest = 0.3, 2.0 / PoseHz
	return max(float64(p.JumpSpeed*min(seconds, longest)), least) + float64(5*probeSlack)
}

// steepSlope is the upward part of the normal on a slope of 60°. An engine may rest on that, though it can neither climb nor jump.
const steepSlope = 0.5

// probeSlack keeps a probe off the walls that the character touches.
const probeSlack = 0.01

func sweepDown(solids *collide.View, p *move.Params, feet geom.Vec3, depth float64) (collide.Hit, bool) {
	return solids.Sweep(level.Capsule{Feet: feet, Radius: p.Radius - probeSlack}, geom.Vec3{Y: -depth})
}

func onEdge(hit collide.Hit) bool { return math.Abs(hit.Normal.Dot(hit.Face)) < 1-probeSlack }
