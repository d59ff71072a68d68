package world

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
)

// query is one that game code has made of the world, and what it found. A watcher that runs the code
// again has neither the obstacles nor the solids of the time, so it is given the same results.
type query struct {
	question
	found []motor.Touch
}

type question struct {
	kind    queryKind
	capsule level.Capsule
	delta   geom.Vec3
}

type queryKind uint8

const (
	castQuery queryKind = iota
	groundQuery
	touchesQuery
)

// Cast returns the first thing, if any, in the way of a capsule or a ray, as of the step's tick.
func (s *Step) Cast(c level.Capsule, delta geom.Vec3) []motor.Touch {
	return s.ask(question{castQuery, c, delta})
}

// Ground returns what the character stands on, if anything.
func (s *Step) Ground() []motor.Touch {
	return s.ask(question{groundQuery, motor.Capsule(&s.Params, &s.SeeBody().State), geom.Vec3{}})
}

// Touches returns the walls and ceilings that the character's last move touched.
func (s *Step) Touches() []motor.Touch {
	return s.ask(question{touchesQuery, motor.Capsule(&s.Params, &s.SeeBody().State), s.Body.Bump.At})
}

func (s *Step) ask(q question) []motor.Touch {
	if s.queries == nil {
		return s.answer(q)
	}
	if i := slices.IndexFunc(*s.queries, func(old query) bool { return old.question == q }); i >= 0 {
		return (*s.queries)[i].found
	}
	found := s.answer(q)
	*s.queries = append(*s.queries, query{q, found})
	return found
}

func (s *Step) answer(q question) []motor.Touch {
	if q.kind != castQuery && !s.arrived {
		// The character is still where the last tick left it, among the solids of that tick.
		s.Controller.SetTick(s.Tick - 1)
		defer s.Controller.SetTick(s.Tick)
	}
	sensor := s.Controller.Sensor()
	var touch motor.Touch
	var ok bool
	switch q.kind {
	case castQuery:
		touch, ok = sensor.Cast(q.capsule, q.delta)
	case groundQuery:
		touch, ok = sensor.Ground(&s.Body.State)
	case touchesQuery:
		return s.Identified(sensor.Touches(&s.Body.State)...)
	}
	if !ok {
		return nil
	}
	return s.Identified(touch)
}

// Identified names those of some touches that are on solids that were added in play.
func (s *Stage) Identified(all ...motor.Touch) []motor.Touch {
	for i := range all {
		if s.Building != nil {
			all[i].Built = s.Building.Identify(all[i].Solid)
		}
	}
	return all
}
