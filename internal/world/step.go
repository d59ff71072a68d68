package world

import (
	"slices"

	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Stage is what does not change while a room runs.
type Stage struct {
	Rules  *Rules
	Level  *level.Level
	Params move.Params
	Hz     int
}

// Step is one character's step, as predicted code sees it. Each end has one,
// and uses it for every step.
type Step struct {
	*Stage
	Controller *move.Controller

	// The caller sets these, and finds Body and Row changed afterwards.
	Entity, Tick, Joined int64
	Body                 Body
	Row                  schema.Row

	Input move.Input
	// Call is the command that is running, if any.
	Call *Call
	// Effects is what the step played, and Slid its last impulse.
	Effects []Effect
	Slid    Slide

	// edits holds a typed copy of each trait that game code has asked for.
	edits   []any
	editing Traits
	words   schema.Row // of the effects' payloads
	undo    schema.Row
}

// Slide is the size of an impulse.
type Slide struct{ Metres, Speed float64 }

// Effect is a cosmetic event that a step has played.
type Effect struct {
	Index   int
	Payload schema.Row
	// Call is the command that played it, if any.
	Call *Call
}

// NewStep returns the step for one end.
func NewStep(stage *Stage) (*Opaque[Step], error) {
	controller, err := move.NewController(stage.Level, stage.Params, stage.Hz)
	l := &stage.Rules.Layout
	return &Opaque[Step]{Step{Stage: stage, Controller: controller, edits: make([]any, len(l.Traits)), undo: make(schema.Row, l.Words)}}, err
}

// RunStep runs the calls and the predicted systems around the character's move.
// It leaves the move out for a character that is moved in some other way.
func RunStep(o *Opaque[Step], input schema.Row, calls []*Call, moves bool) {
	s := Open(o)
	Inputs.Unpack(input, &s.Input)
	s.Effects, s.words, s.Slid = s.Effects[:0], s.words[:0], Slide{}
	for _, c := range calls {
		runCall(o, c)
	}
	for phase, systems := range s.Rules.StepSystems {
		if phase == 1 && moves {
			s.Controller.Step(&s.Body.State, s.Input)
		}
		for _, system := range systems {
			system.Run(o)
			s.flush()
		}
	}
}

// runCall runs a predicted command. If its handler refuses, nothing that it did stays.
func runCall(o *Opaque[Step], c *Call) {
	s, command := Open(o), c.Command
	if c.Displaced(s.Body) {
		c.Refusal = Late
		return
	}
	limits, tick := s.Rules.limits.In(s.Row), s.Tick-s.Joined
	if c.Refusal = command.Admit(limits, tick, s.Hz); c.Refusal != "" {
		return
	}
	body, effects, slid := s.Body, len(s.Effects), s.Slid
	copy(s.undo, s.Row)

	s.Call = c
	c.Conclude(command.Predict(o, c))
	s.Call = nil
	s.flush()

	if c.Refusal == "" {
		command.CoolDown(limits, tick, s.Hz)
		return
	}
	s.Body, s.Effects, s.Slid = body, s.Effects[:effects], slid
	copy(s.Row, s.undo)
}

// Edit returns the place for a trait's typed copy, and whether that is up to date.
// The copy is rounded back into the row when the running system or handler returns.
func (s *Step) Edit(trait int) (value *any, current bool) {
	current = s.editing.Has(trait)
	s.editing |= 1 << trait
	return &s.edits[trait], current
}

func (s *Step) flush() {
	for i := range s.editing.All() {
		t := s.Rules.Layout.Traits[i]
		t.Flush(s.edits[i], t.In(s.Row))
	}
	s.editing = 0
}

// Play adds an effect to the step, and returns its payload to be filled in.
func (s *Step) Play(event int) schema.Row {
	start := len(s.words)
	s.words = append(s.words, s.Rules.Events[event].Payload.Zero...)
	payload := slices.Clip(s.words[start:])
	s.Effects = append(s.Effects, Effect{event, payload, s.Call})
	return payload
}
