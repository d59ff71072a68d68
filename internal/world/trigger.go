package world

import (
	"math"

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

// Entry is a character's going into a trigger's volume.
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

// runTriggers runs the hooks of the volumes that the last step left the character in or out of.
// The one that it is in, for each trigger, is predicted state, so a replay enters it just once.
func runTriggers(o *Opaque[Step]) {
	s := Open(o)
	for i, t := range s.Rules.Triggers {
		inside, volumes := &s.Rules.inside.In(s.Row)[i], s.volumes[i]
		run := func(hook func(*Opaque[Step], level.Marker)) {
			if hook != nil {
				hook(o, volumes[*inside-1])
				s.flush()
			}
		}
		if *inside > int64(len(volumes)) {
			*inside = 0
		} else if *inside != 0 && !s.touches(&volumes[*inside-1]) {
			run(t.Leave)
			*inside = 0
		}
		for v := 0; v < len(volumes) && *inside == 0; v++ {
			if s.touches(&volumes[v]) {
				*inside, s.Entered = int64(v+1), append(s.Entered, Entry{t, &volumes[v]})
				run(t.Enter)
			}
		}
		if *inside != 0 {
			run(t.Stay)
		}
	}
}

// touches also looks back along the last step of a character that is fast enough to have passed right through.
func (s *Step) touches(volume *level.Marker) bool {
	const mostProbes = 64
	c := level.Capsule{Feet: s.Body.Pos, Radius: s.Params.Radius, Height: s.Params.Height}
	if s.Body.Crouched {
		c.Height = s.Params.CrouchHeight
	}
	back := s.Body.Vel.Scale(-1 / float64(s.Hz))
	probes := min(math.Floor(back.Len()/c.Radius)+1, mostProbes)
	for range int(probes) {
		if volume.Touches(c) {
			return true
		}
		c.Feet = c.Feet.Add(back.Scale(1 / probes))
	}
	return false
}
