package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/move"
)

// Part is one piece of a game's predicted code: a handler, a hook, a system and so on.
type Part struct {
	Kind PartKind
	// Index counts among the parts of its kind. Volume is the index of the volume that a trigger's hook is given.
	Index, Volume int
	// Name is the kind of body, for BodyForces.
	Name string
}

// PartKind says what a part is.
type PartKind uint8

// The kinds of part, in the order of a step. StepStart and Moved run no game code: they are points that a step reaches.
const (
	StepStart PartKind = iota
	Handler
	LeaveHook
	EnterHook
	StayHook
	BeforeMove
	SpeedsProvider
	ModeVelocity
	Moved
	AfterMove
	// BodyForces is the one part of a rigid body's step.
	BodyForces
)

// Answer is what a part returns. A handler returns its call's refusal instead.
type Answer struct {
	Velocity  geom.Vec3
	Walk, Run float64
}

// Watcher sees every part of every step.
type Watcher interface {
	// Before is called before the game's code runs.
	Before(*Step, Part)
	// After is called when it has, and at each point that a step reaches.
	After(*Step, Part)
	// Restart is called when the room's stage has changed its level.
	Restart(*Stage)
}

// RunPart runs some of the game's code, and stores what it has edited.
func RunPart(o *Opaque[Step], p Part) {
	s := Open(o)
	if s.Watcher != nil {
		s.Answer = Answer{}
		s.Watcher.Before(s, p)
	}
	switch r := s.Rules; p.Kind {
	case Handler:
		s.Call.Conclude(s.Call.Command.Predict(o, s.Call))
	case BeforeMove:
		r.StepSystems[0][p.Index].Run(o)
	case AfterMove:
		r.StepSystems[1][p.Index].Run(o)
	case BodyForces:
		s.Around.(Pusher).Push()
	case SpeedsProvider:
		s.Answer.Walk, s.Answer.Run = r.Speeds(o)
	case ModeVelocity:
		s.Answer.Velocity = r.Modes[p.Index].Velocity(o)
	default:
		r.Triggers[p.Index].hook(p.Kind)(o, s.volumes[p.Index][p.Volume])
	}
	s.flush()
	s.queries = nil
	if s.Watcher != nil {
		s.Watcher.After(s, p)
	}
}

// notify tells the watcher that the step has reached a point.
func (s *Step) notify(point PartKind) {
	if s.Watcher != nil {
		s.Answer = Answer{}
		s.Watcher.After(s, Part{Kind: point})
	}
}

// PartName returns a part as a game's author knows it, such as: system "dash".
func (r *Rules) PartName(p Part) string {
	named := func(kind, name string) string { return kind + ` "` + name + `"` }
	switch p.Kind {
	case StepStart:
		return "what came before the step"
	case Moved:
		return "the move"
	case Handler:
		return named("command", r.Commands[p.Index].Name)
	case BeforeMove:
		return named("system", r.StepSystems[0][p.Index].Name)
	case AfterMove:
		return named("system", r.StepSystems[1][p.Index].Name)
	case BodyForces:
		return named("forces of body", p.Name)
	case SpeedsProvider:
		return "the speeds function"
	case ModeVelocity:
		return named("mode", r.Modes[p.Index].Name)
	}
	return named([...]string{LeaveHook: "Leave", EnterHook: "Enter", StayHook: "Stay"}[p.Kind]+" of trigger", r.Triggers[p.Index].Name)
}

// Saved is all that a part can read from its step.
type Saved struct {
	Entity, Tick int64

	body          Body
	row, controls schema.Row
	input         move.Input
	factor        float64
	dice          Dice
	mover         Mover
	adjusted      motor.Adjustment
	queries       []query
	call          Call
	platforms     collide.Platforms
	built         []SolidEdit
	// The rest of the world is too large to copy. It is that of stage, as long as that keeps its revision.
	stage    *Stage
	revision uint64
	around   Kept
}

// Save copies the step's state, reusing the memory that to has.
func (s *Step) Save(to *Saved) {
	to.Entity, to.Tick, to.body, to.input, to.factor, to.dice = s.Entity, s.Tick, s.Body, s.Input, s.Factor, s.Dice
	to.row, to.controls = append(to.row[:0], s.Row...), append(to.controls[:0], s.Controls...)
	to.mover, to.adjusted, to.queries, s.queries = s.mover, s.Adjusted, to.queries[:0], &to.queries
	payload := to.call.Payload[:0]
	to.call = Call{}
	if s.Call != nil {
		to.call = *s.Call
		to.call.Claim.Seen, to.call.Claim.Timed = nil, nil // only the room reads them
	}
	to.call.Payload = append(payload, to.call.Payload...)
	to.platforms.CopyFrom(&s.Solids.Platforms)
	to.built, to.stage, to.revision = append(to.built[:0], s.Built...), s.Stage, s.Solids.Revision
	if s.Around == nil {
		to.around = nil
	} else {
		to.around = s.Around.Keep(to.around)
	}
}

// Stale reports that solids have changed since, so that the part can no longer be run as it was.
func (s *Saved) Stale() bool { return s.stage.Solids.Revision != s.revision }

// Load sets the step and its stage, which must be its alone, to a saved state.
func (s *Step) Load(from *Saved) {
	s.Entity, s.Tick, s.Body, s.Input, s.Factor, s.Dice = from.Entity, from.Tick, from.body, from.input, from.factor, from.dice
	s.Row, s.Controls = append(s.Row[:0], from.row...), from.controls
	s.Solids.Platforms.CopyFrom(&from.platforms)
	s.Solids.ShareSources(from.stage.Solids)
	s.Building, s.Built = from.stage.Building, append(s.Built[:0], from.built...)
	s.Effects, s.payloads, s.Answer, s.editing = s.Effects[:0], s.payloads[:0], Answer{}, 0
	s.Call, s.Around = nil, nil
	if from.around != nil {
		s.Around = from.around.Restore(s.Stage)
	}
	if from.call.Command != nil {
		s.Call = &from.call
		s.Call.Refusal = ""
	}
	s.Controller.SetTick(s.Tick)
	s.mover, s.Adjusted, s.queries = from.mover, from.adjusted, &from.queries
	s.useParams()
}
