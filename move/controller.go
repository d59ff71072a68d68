// Package move is the character step: a capsule that walks, runs, jumps and
// crouches through a level, with the same bits on every processor.
package move

import (
	"errors"
	"fmt"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

const (
	// grid is how many positions, and velocities, there are to the metre.
	grid = 4096
	// maxStrides bounds the work of a step at any speed.
	maxStrides = 8
)

// Controller steps any number of characters that share a level and parameters.
// It remembers nothing between calls, but holds scratch space, so it serves one
// goroutine at a time.
type Controller struct {
	params Params
	dt     float64
	// minGroundY is the least upward part of the normal of walkable ground.
	minGroundY float64
	world      world
}

// NewController returns a controller whose steps last 1/tickHz seconds.
func NewController(l *level.Level, p Params, tickHz int) (*Controller, error) {
	if l == nil {
		return nil, errors.New("move: no level; use level.Flat() for an empty floor")
	}
	if tickHz < 1 || tickHz > 1000 {
		return nil, fmt.Errorf("move: the tick rate is %d Hz, but must be from 1 to 1000", tickHz)
	}
	if err := p.Validate(); err != nil {
		return nil, err
	}
	// A ramp built at exactly MaxSlope is walkable, even after a trip through float32.
	const slack = 1e-5
	_, cos := geom.SinCos(p.MaxSlope)
	return &Controller{
		params: p, dt: 1 / float64(tickHz), minGroundY: cos - slack,
		world: world{level: l, limits: limits(p.Bounds)},
	}, nil
}

// Step advances a character by one tick. The result depends only on s, in, the
// parameters and the level. Parts of the input that are not finite are ignored.
func (c *Controller) Step(s *State, in Input) {
	if geom.Finite(in.Yaw) {
		s.Yaw = in.Yaw
	}
	if geom.Finite(in.Pitch) {
		s.Pitch = in.Pitch
	}
	jump := in.Buttons&Jump != 0 && !s.JumpHeld
	s.JumpHeld = in.Buttons&Jump != 0

	b := c.body(s)
	b.focus(float64(max(c.params.RunSpeed, b.coast.Len())*c.dt), float64(max(-b.vel.Y, 0)*c.dt))
	jammed := !b.unstick()
	s.Crouched = b.crouch(in.Buttons&Crouch != 0)
	wish, sliding := c.wish(in, s.Crouched).Scale(1+s.Haste), s.SlideLeft > 0
	if sliding {
		b.vel = s.Slide.Limit(s.SlideLeft / c.dt).AtHeight(b.vel.Y)
		s.SlideLeft = round(max(s.SlideLeft-float64(s.Slide.Len()*c.dt), 0))
	} else {
		b.steer(wish)
	}
	if jump && b.grounded && c.params.JumpSpeed > 0 {
		b.vel.Y, b.grounded = c.params.JumpSpeed, false
	}
	b.travel(c.dt)
	if jammed {
		b.sinkNoDeeper(s.Pos)
	}
	if sliding && s.SlideLeft == 0 {
		// The slide's speed ends with it, or it would go further than asked.
		s.Slide, b.vel = geom.Vec2{}, wish.AtHeight(b.vel.Y)
	}
	b.store(s)
}

// Fallen reports whether a character has fallen out of the level.
func (c *Controller) Fallen(s State) bool {
	return !s.Pos.Finite() || s.Pos.Y < c.world.level.Bounds().Min.Y-c.params.FallMargin
}

// wish returns the velocity that an input asks for.
func (c *Controller) wish(in Input, crouched bool) geom.Vec2 {
	if !in.Move.Finite() || in.Move.Len() <= c.params.DeadZone {
		return geom.Vec2{}
	}
	speed := c.params.WalkSpeed
	if crouched {
		speed = c.params.CrouchSpeed
	} else if in.Buttons&Run != 0 {
		speed = c.params.RunSpeed
	}
	return in.Move.Limit(1).Scale(speed)
}

func (c *Controller) locomotion(s *State) Locomotion {
	const roundingError = 2.0 / grid
	switch speed := s.Vel.Ground().Len(); {
	case !s.Grounded:
		return Airborne
	case s.Crouched:
		return Crouching
	case speed <= c.params.IdleSpeed:
		return Idle
	case speed <= float64(c.params.WalkSpeed*(1+s.Haste))+roundingError:
		return Walking
	}
	return Running
}

func (c *Controller) walkable(normal geom.Vec3) bool { return normal.Y >= c.minGroundY }

// round returns the nearest point of the grid, and never -0.
func round(x float64) float64 {
	if x = math.RoundToEven(x * grid); x == 0 {
		return 0
	}
	return float64(x / grid)
}

func roundVec(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: round(v.X), Y: round(v.Y), Z: round(v.Z)} }
