package world

import (
	"slices"

	"github.com/gaitnet/gait/level"
)

// Volumes returns those of each trigger, in the level.
func (s *Step) Volumes() [][]level.Marker { return s.volumes }

// Rehearse runs a command's handler or a trigger's hook on a made-up character, and returns the step as that leaves it.
// Nothing else is changed or told. The call is nil for a hook.
func (s *Step) Rehearse(body Body, p Part, c *Call) *Step {
	defer func(w Watcher) { s.Watcher = w }(s.Watcher)
	s.Watcher = nil
	o := s.Fork()
	double := Open(o)
	double.Tick, double.Body, double.Row = s.Tick, body, slices.Clone(s.Rules.Layout.Initial)
	double.begin(s.Rules.Input.Zero)
	if double.Call = c; c != nil || s.Rules.Triggers[p.Index].hook(p.Kind) != nil {
		RunPart(o, p)
	}
	return double
}
