// Package move is the character step: a capsule that walks, runs, jumps and
// crouches through a level, with the same bits on every processor.
package move

import (
	"errors"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/fmt"
	"github.com/gaitnet/gait/level"
)

const (
	// grid is how many positions, and velocities, there are to the metre.
	grid = 4096
	// maxStrides bounds the work of a step at any speed.
	maxStrides = 8
)

// Controller steps any number of characters that share a level and parameters.
// It remembers nothing of them between calls, but holds scratch space, so it
// serves one goroutine at a time.
type Controller struct {
	params Params
	dt     float64
	// minGroundY is the least upward part of the normal of walkable ground.
	minGroundY float64
	// lowest is the height below which there is nothing, not even a platform.
	lowest  float64
	world   world
	motions []motion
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
	lowest := l.Bounds().Min.Y
	for _, platform := range l.Platforms() {
		lowest = min(lowest, platform.Reach.Min.Y)
	}
	return &Controller{
		params: p, dt: 1 / float64(tickHz), minGroundY: cos - slack, lowest: lowest,
		world:   world{level: l, limits: limits(p.Bounds), platforms: platforms{all: l.Platforms(), hz: tickHz}},
		motions: []motion{straight},
	}, nil
}

// Fallen reports whether a character has fallen out of the level.
func (c *Controller) Fallen(s State) bool {
	return !s.Pos.Finite() || s.Pos.Y < c.lowest-c.params.FallMargin
}

// wish returns the velocity that an input asks for.
func (c *Controller) wish(s *State, in Input) geom.Vec2 {
	if !in.Move.Finite() || in.Move.Len() <= c.params.DeadZone {
		return geom.Vec2{}
	}
	return in.Move.Limit(1).Scale(c.params.Speed(s, in.Buttons))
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
	case speed <= c.params.Speed(s, 0)+roundingError:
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

// limited holds a velocity to a speed, over the ground and up or down.
func limited(v geom.Vec3, speed float64) geom.Vec3 {
	return v.Ground().Limit(speed).AtHeight(geom.Clamp(v.Y, -speed, speed))
}
