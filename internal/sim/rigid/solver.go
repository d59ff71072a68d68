// Package rigid moves rigid bodies through a level, with the same bits on every processor.
//
// A step finds contacts by following each pair along its predicted path, solves each island of
// touching bodies in substeps, and then takes back any move that went through something.
//
// All state is in each body's [State]. Where other solvers start from the last step's impulses, this one
// passes weight down through the contacts, and iterates until an island has converged. So a run can be
// restored at any tick, and an island's result does not depend on what else is in the step.
package rigid

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
)

type vec = geom.Vec3

// Solver steps bodies. It serves one goroutine at a time, and keeps only scratch between steps.
type Solver struct {
	// Gravity pulls down, in metres a second squared.
	Gravity float64
	// Hz is the tick rate.
	Hz int

	scene    scene
	finder   finder
	islands  islands
	island   island
	guard    guard
	reporter reporter
}

// clock is the timing of a step, and the distances that follow from it.
type clock struct {
	hz, substeps int
	// dt is the length of the step, and h of a substep.
	dt, h, gravity float64
	// fall is how far gravity takes a body in one step from rest.
	fall float64
	// near is the gap within which things count as touching.
	near float64
}

func newClock(hz int, gravity float64) clock {
	// Substeps are about equally long at every tick rate, so that bodies behave alike.
	const substepHz = 240
	c := clock{hz: max(hz, 1), gravity: gravity}
	c.substeps = (substepHz + c.hz - 1) / c.hz
	c.dt = 1 / float64(c.hz)
	c.h = c.dt / float64(c.substeps)
	c.fall = float64(gravity * c.dt * (c.dt + c.h) / 2)
	c.near = 0.01 + min(math.Abs(c.fall), 0.04)
	return c
}

// Step moves bodies from tick-1 to tick, and leaves them rounded. Both lists must be in order of ID.
// It returns the contacts of the bodies that ask for them, which are valid until the next step.
func (s *Solver) Step(solids *collide.World, tick int64, bodies []*Body, characters []Character) []Contact {
	if len(bodies) == 0 {
		return nil
	}
	scene := &s.scene
	scene.begin(newClock(s.Hz, s.Gravity), solids, tick, bodies, characters)
	s.finder.find(scene)
	s.islands.build(scene, s.finder.pairs)
	for _, root := range s.islands.roots {
		s.island.solve(scene, root, &s.finder)
	}
	s.guard.run(scene, &s.finder)
	contacts := s.reporter.report(scene, &s.finder)
	for _, root := range s.islands.roots {
		finish(scene, root)
	}
	return contacts
}
