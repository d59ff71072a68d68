package world

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/level"
)

// Trigger is a set of volumes, and what happens in them.
type Trigger struct {
	Name string
	// Its volumes are those given, and the level's markers that go by a name.
	Volumes []level.Marker
	Markers string

	Enter, Stay, Leave func(*Opaque[Step], level.Marker)
	Outcome            func(r *Room, entity int64, m level.Marker)
}

func (t *Trigger) hook(kind PartKind) func(*Opaque[Step], level.Marker) {
	switch kind {
	case EnterHook:
		return t.Enter
	case StayHook:
		return t.Stay
	}
	return t.Leave
}

// Entry says that a character has entered one of a trigger's volumes.
type Entry struct {
	*Trigger
	Volume *level.Marker
}

// volumes returns each trigger's volumes in a level.
func (s *Stage) volumes() (all [][]level.Marker) {
	for _, t := range s.Rules.Triggers {
		volumes := append([]level.Marker(nil), t.Volumes...)
		for _, m := range s.Level.Markers() {
			if t.Markers != "" && m.Is(t.Markers) {
				volumes = append(volumes, m)
			}
		}
		all = append(all, volumes)
	}
	return all
}

// Each trigger has two words of predicted state, so that a replay enters it just once. The first is the volume that
// the character is in, counting from 1. The second is the crossing of one that its last move passed right through.
const triggerWords = 2

func (s *Step) triggerState(trigger int) (inside, crossed *int64) {
	words := s.Rules.inside.In(s.Row)[trigger*triggerWords:]
	return &words[0], &words[1]
}

// LeaveTriggers takes a character out of every volume, with no hook, as the level is about to go.
func (r *Rules) LeaveTriggers(row schema.Row) {
	if r.inside != nil {
		clear(r.inside.In(row))
	}
}

// crossing packs a volume with the character's count of cuts, so that a teleport cancels it.
func crossing(volume int, cuts uint8) int64 { return int64(volume+1)<<8 | int64(cuts) }

// runTriggers runs the hooks of the volumes that the last step took the character into or out of.
func runTriggers(o *Opaque[Step]) {
	// Every trigger goes by where the character was before any hook, which may move it.
	s := Open(o)
	capsule, cuts, absent := s.capsule(), s.Body.Cuts(), s.Body.Dead || s.Body.Attached
	for i, t := range s.Rules.Triggers {
		inside, crossed := s.triggerState(i)
		volumes := s.volumes[i]
		s.SawBody = s.SawBody || s.Body.Owned && (*inside != 0 || near(volumes, capsule))
		run := func(kind PartKind) {
			if t.hook(kind) != nil {
				RunPart(o, Part{Kind: kind, Index: i, Volume: int(*inside - 1)})
			}
		}
		if *inside < 0 || *inside > int64(len(volumes)) {
			*inside = 0
		} else if *inside != 0 && (absent || !volumes[*inside-1].Touches(capsule)) {
			run(LeaveHook)
			*inside = 0
		}
		for v := 0; v < len(volumes) && *inside == 0 && !absent; v++ {
			if *crossed == crossing(v, cuts) || volumes[v].Touches(capsule) {
				*inside, s.Entered = int64(v+1), append(s.Entered, Entry{t, &volumes[v]})
				run(EnterHook)
			}
		}
		*crossed = 0
		if *inside != 0 && s.Body.Cuts() == cuts {
			run(StayHook)
		}
	}
}

// near reports whether the room's estimate of an owner's place could be in one of the volumes.
func near(volumes []level.Marker, c level.Capsule) bool {
	const slack = 1 // metre
	c.Feet.Y, c.Radius, c.Height = c.Feet.Y-slack, c.Radius+slack, c.Height+2*slack
	return slices.ContainsFunc(volumes, func(m level.Marker) bool { return m.Touches(c) })
}

// noteCrossings finds the volumes on the way from where a move began, if that was far enough to have skipped one.
func (s *Step) noteCrossings(from geom.Vec3) {
	const maxProbes = 128
	c, way := s.capsule(), s.Body.Pos.Sub(from)
	probes := min(math.Ceil(way.Len()/c.Radius), maxProbes)
	for i, volumes := range s.volumes {
		inside, crossed := s.triggerState(i)
		for probe := 1.0; probe < probes && *crossed == 0; probe++ {
			c.Feet = from.Add(way.Scale(probe / probes))
			for v := range volumes {
				if int64(v+1) != *inside && volumes[v].Touches(c) {
					*crossed = crossing(v, s.Body.Cuts())
				}
			}
		}
	}
}

func (s *Step) capsule() level.Capsule { return motor.Capsule(&s.Params, &s.Body.State) }
