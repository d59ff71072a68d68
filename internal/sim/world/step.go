package world

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Step is one character's step, as predicted code sees it. Each end has one,
// and uses it for every step.
type Step struct {
	*Stage
	Controller *motor.Controller
	// Params are those of the character in hand, and hide the stage's.
	Params move.Params

	// The caller sets these, and finds Body and Row changed afterwards.
	Entity, Tick, Joined int64
	Body                 Body
	Row                  schema.Row
	// Orders are carried out if their tick has come.
	Orders timeline.Line[Order]
	// Pilot may replace the input. It may be nil.
	Pilot Pilot
	// Bare skips the game's systems and triggers, for a prop or a spectator.
	Bare bool
	// Around is the bodies near the character. It is nil in a game that has none.
	Around Surroundings

	// Controls is the whole input, and Input the part that the controller gets.
	Controls schema.Row
	Input    move.Input
	// Factor multiplies the speeds of this step alone.
	Factor float64
	// Adjusted is what game code has changed about this step's move.
	Adjusted motor.Adjustment
	// Call is the command that is running, if any.
	Call *Call
	// Answer is what the code that ran last returned.
	Answer Answer
	Dice   Dice

	// These say what happened in the step.
	Effects []Effect
	Entered []Entry
	Built   []SolidEdit
	Crush   motor.Crush
	// Accepted is the last command that was, if any. Shoved says that one has changed how the character moves.
	Accepted *Command
	Shoved   bool
	// Teleported says that game code has put the character somewhere else.
	Teleported bool
	// Slid is the impulse that began in the step, if any.
	Slid move.Layer
	// SawBody says that game code may have read the body. The two ends need not agree on the body
	// of a character that its owner moves, so they may then disagree on the traits too.
	SawBody bool

	mover Mover
	// arrived says that the character is where it is as of Tick, and no longer where the last tick left it.
	arrived bool
	// queries, unless nil, keeps those of the running part.
	queries *[]query
	// using is where Params was copied from.
	using *move.Params
	// volumes holds each trigger's volumes in the level.
	volumes [][]level.Marker

	// edits holds a typed copy of each trait that game code has asked for.
	edits []any
	// editing is the set of those that have yet to be written back.
	editing Traits
	// payloads is the memory of the effects' payloads.
	payloads schema.Row
	// undo is the row as it was before the running command.
	undo schema.Row
}

// Effect is a cosmetic event that a step has played.
type Effect struct {
	Index   int
	Payload schema.Row
	// Call is the command that played it, if any.
	Call *Call
}

// NewStep returns the step for one end.
func NewStep(stage *Stage) (*Opaque[Step], error) {
	controller, err := motor.NewControllerIn(stage.Solids, stage.Params)
	if err != nil {
		return nil, err
	}
	var curves []geom.Curve
	for _, m := range stage.Rules.Motions {
		curves = append(curves, m.Curve)
	}
	controller.SetMotions(curves)
	l := &stage.Rules.Layout
	return &Opaque[Step]{Step{
		Stage: stage, Controller: controller, Params: stage.Params, volumes: stage.volumes(),
		edits: make([]any, len(l.Traits)), undo: make(schema.Row, l.Words),
	}}, nil
}

// Fork returns another step with the same controller, for a character whose results must outlast the next one's step.
func (s *Step) Fork() *Opaque[Step] {
	return &Opaque[Step]{Step{Stage: s.Stage, Controller: s.Controller, Params: s.Stage.Params, volumes: s.volumes, edits: make([]any, len(s.edits)), undo: s.undo}}
}

// At returns the controller, set to see the world as of a tick, with the room's parameters.
func (s *Step) At(tick int64) *motor.Controller {
	s.Controller.SetTick(tick)
	s.Controller.Use(&s.Stage.Params)
	return s.Controller
}

// SeeBody returns the body for game code to read, and notes that it has.
func (s *Step) SeeBody() *Body {
	s.SawBody = true
	return &s.Body
}

// RunStep runs one step: the room's orders, the calls, the triggers, and the
// predicted systems around the character's move.
func RunStep(o *Opaque[Step], input schema.Row, calls []*Call, mover Mover) {
	s := Open(o)
	s.begin(input)
	for _, order := range s.Orders.Due(s.Tick) {
		s.Apply(&order, &s.Body, s.Row)
	}
	s.mover = mover
	if s.Body.Overrides.Any {
		s.resize()
	}
	if s.Pilot != nil {
		s.Pilot.Steer(s)
	}
	if s.Frozen() {
		s.holdStill()
		s.Body.Jumping.Buffered = 0
	}
	s.notify(StepStart)
	for _, c := range calls {
		runCall(o, c)
	}
	if !s.Bare {
		runTriggers(o)
		runSystems(o, BeforeMove, 0)
	}
	if slide := s.Body.Moves[move.Sliding]; slide.Playing() && slide.Steps == 0 {
		s.Slid = slide
	}
	moveBody(o, mover)
	s.arrived = true
	if !s.Bare {
		runSystems(o, AfterMove, 1)
	}
	if s.Building != nil {
		s.Building.Commit(s)
	}
}

func runSystems(o *Opaque[Step], kind PartKind, phase int) {
	for i := range Open(o).Rules.StepSystems[phase] {
		RunPart(o, Part{Kind: kind, Index: i})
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
	c.Refusal = command.Admit(limits, tick, s.Hz)
	if c.Refusal != "" {
		return
	}
	body, input, effects, factor, dice := s.Body, s.Input, len(s.Effects), s.Factor, s.Dice
	adjusted, arrived, teleported := s.Adjusted, s.arrived, s.Teleported
	copy(s.undo, s.Row)
	changes := 0
	if s.Around != nil {
		changes = s.Around.Changes()
	}

	s.Call = c
	RunPart(o, Part{Kind: Handler, Index: c.Index})
	s.Call = nil

	if c.Refusal == "" {
		command.CoolDown(limits, tick, s.Hz)
		s.Accepted, s.Shoved = command, s.Shoved || s.Body.State != body.State
		return
	}
	s.Body, s.Input, s.Effects, s.Factor, s.Dice = body, input, s.Effects[:effects], factor, dice
	s.Adjusted, s.arrived, s.Teleported = adjusted, arrived, teleported
	copy(s.Row, s.undo)
	s.useParams()
	if s.Around != nil {
		s.Around.Undo(changes)
	}
}

// Edit returns the place for a trait's typed copy, and whether that is up to date.
// The copy is rounded back into the row when the running system or handler returns.
func (s *Step) Edit(trait int) (value *any, current bool) {
	current = s.editing.Has(trait)
	s.editing |= 1 << trait
	return &s.edits[trait], current
}

// begin readies the step for the game's code.
func (s *Step) begin(input schema.Row) {
	s.Controller.SetTick(s.Tick)
	s.useParams()
	Inputs.Unpack(input, &s.Input)
	s.Controls, s.Factor, s.Crush, s.SawBody = input, 1, motor.Crush{}, false
	s.Effects, s.Entered, s.payloads, s.Slid = s.Effects[:0], s.Entered[:0], s.payloads[:0], move.Layer{}
	s.Built, s.Accepted, s.Shoved, s.Teleported = s.Built[:0], nil, false, false
	s.Dice, s.Adjusted, s.arrived = diceFor(s.Entity, s.Tick), motor.Adjustment{}, false
}

// flush rounds the edited traits back into the row.
func (s *Step) flush() {
	for i := range s.editing.All() {
		t := s.Rules.Layout.Traits[i]
		t.Flush(s.edits[i], t.In(s.Row))
	}
	s.editing = 0
}

// Play adds an effect to the step, and returns its payload to be filled in.
func (s *Step) Play(event int) schema.Row {
	start := len(s.payloads)
	s.payloads = append(s.payloads, s.Rules.Events[event].Payload.Zero...)
	payload := slices.Clip(s.payloads[start:])
	s.Effects = append(s.Effects, Effect{event, payload, s.Call})
	return payload
}
