package collide

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Solid is a shape, and where it is at some time. Its queries are in the world's frame.
type Solid struct {
	ID    ID
	Shape *level.Level
	geom.Frame
	Surface level.Surface
	// Filled says that it may have come into being around a character, who must then be put outside.
	Filled bool
	// Reach is a box in the world that holds the solid from the tick before to the tick after, at least.
	Reach geom.Box
}

func (s *Solid) placed() *level.Placed { return &level.Placed{Shape: s.Shape, Frame: s.Frame} }

// Ray returns where the solid stops a ray.
func (s *Solid) Ray(from, to geom.Vec3) (level.Hit, bool) {
	if s.Surface.OneWay {
		return s.rayOntoTop(from, to)
	}
	return s.placed().Ray(from, to)
}

// Sweep returns where the solid stops a capsule that moves by delta.
func (s *Solid) Sweep(c level.Capsule, delta geom.Vec3) (level.Hit, bool) {
	if s.Surface.OneWay {
		return s.sweepOntoTop(c, delta)
	}
	return s.placed().Sweep(c, delta)
}

// Overlap returns the deepest contact with a capsule. Nothing is ever sunk in a one-way solid: it is passing through.
func (s *Solid) Overlap(c level.Capsule) (level.Contact, bool) {
	if s.Surface.OneWay {
		return level.Contact{}, false
	}
	return s.placed().Overlap(c)
}
