package world

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Volumes returns those of each trigger, in the level.
func (s *Step) Volumes() [][]level.Marker { return s.volumes }

// Rehearse runs a command's handler or a trigger's hook on a made-up character that is walking ahead, and returns
// the step as that leaves it. Nothing else is changed or told. The call is nil for a hook.
//
// It returns nil if the code panics. That need be no fault, as a game may count on what it gives every real character.
func (s *Step) Rehearse(body Body, p Part, c *Call) (double *Step) {
	defer func(w Watcher) {
		s.Watcher = w
		if recover() != nil {
			double = nil
		}
	}(s.Watcher)
	s.Watcher = nil
	o, input := s.Fork(), slices.Clone(s.Rules.Input.Zero)
	Inputs.Pack(&move.Input{Move: geom.Heading(0)}, input)
	double = Open(o)
	double.Tick, double.Body, double.Row, double.Call = s.Tick, body, slices.Clone(s.Rules.Layout.Initial), c
	double.begin(input)
	if c != nil || s.Rules.Triggers[p.Index].hook(p.Kind) != nil {
		RunPart(o, p)
	}
	return double
}
