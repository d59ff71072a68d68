package vision

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

const (
	// A predicted teleport of up to longestBlink metres may start anywhere. A longer one is taken to have a fixed exit.
	longestBlink = 16
	// A command that nobody has used, and that could not be tried out, is taken for this dash.
	dashDistance, dashSpeed = 4, 20
)

// fixture is a trigger's volume that has a stunt, such as a pad or a portal.
type fixture struct {
	stunt
	box geom.Box
}

// repertoire is what a game's predicted code can do to a character before the room hears of it. It comes from trying out
// each command and each trigger on a made-up character, and from watching every player's steps.
type repertoire struct {
	w *authority.World
	// free can be done in any place. With late set, nothing is added to it.
	free stunt
	late bool
	// untried is the commands that may be a dash, for all that is known.
	untried []*world.Command
	dash    stunt
	// builds says that a player has built a solid.
	builds bool
	// fixtures are those of the level, and byVolume has the same.
	level    *level.Level
	fixtures []*fixture
	byVolume map[level.Marker]*fixture

	// These are about the step in hand: the body that it began with, and whether the room had an order for it.
	before   world.Body
	ordered  bool
	occupied []world.Occupied // scratch space
}

func newRepertoire(w *authority.World, d *Declared) *repertoire {
	s := &repertoire{w: w, late: d.LateDashes}
	for i := range s.free.extra {
		s.free.extra[i] = travel{out: d.Dash, up: d.Leap}
	}
	w.On.Stepping.Add(func(*authority.Character) {
		s.before, s.ordered = w.Step.Body, len(w.Step.Orders.Due(w.Step.Tick)) > 0
	})
	w.On.Stepped.Add(s.watch)
	return s
}

// anyTime returns the most that a stunt that needs no fixture adds to a character's travel.
func (s *repertoire) anyTime(seconds float64) travel {
	if len(s.untried) > 0 {
		return s.free.within(seconds).or(s.dash.within(seconds))
	}
	return s.free.within(seconds)
}

// update tries out all that has not been.
func (s *repertoire) update() {
	w := s.w
	if s.level == w.Stage.Level {
		return
	}
	if s.level == nil && !s.late {
		s.tryCommands()
	}
	s.level, s.fixtures, s.byVolume, s.free.exits = w.Stage.Level, nil, map[level.Marker]*fixture{}, nil
	for trigger, volumes := range w.Step.Volumes() {
		for i, volume := range volumes {
			body := standingAt(volume.World(volume.Box.Center()))
			for _, hook := range [...]world.PartKind{world.EnterHook, world.StayHook, world.LeaveHook} {
				if step := w.Step.Rehearse(body, world.Part{Kind: hook, Index: trigger, Volume: i}, nil); step.Body != body {
					s.learnAt(volume, &body, step)
				}
			}
		}
	}
}

func standingAt(pos geom.Vec3) world.Body {
	return world.Body{State: move.State{Pos: pos, Grounded: true}}
}

func (s *repertoire) tryCommands() {
	w := s.w
	body := standingAt(w.Stage.Level.Bounds().Max)
	dashing := body
	motor.Impulse(&dashing.State, geom.Vec2{X: 1}, dashDistance, dashSpeed)
	s.dash.learn(&s.w.Stage, &body, &dashing, 0)

	for i, command := range w.Rules.Commands {
		if !command.Predicted || command.Aim != nil || command.FromEye {
			continue // a weapon
		}
		call := &world.Call{Index: i, Command: command, Payload: slices.Clone(command.Payload.Zero)}
		switch step := w.Step.Rehearse(body, world.Part{Kind: world.Handler, Index: i}, call); {
		case call.Refusal == "" && step.Body != body && !step.Teleported:
			s.free.learn(&s.w.Stage, &body, &step.Body, command.Cooldown.Seconds())
		case call.Refusal != "" || len(call.Payload) > 0 || step.Teleported:
			s.untried = append(s.untried, command)
		}
	}
}

// watch learns from the step that a character has just taken.
func (s *repertoire) watch(c *authority.Character) {
	step := s.w.Step
	if c.Player == nil || step.Bare || s.level != s.w.Stage.Level {
		return
	}
	if step.Accepted != nil {
		s.builds = s.builds || len(step.Built) > 0
		s.untried = slices.DeleteFunc(s.untried, func(command *world.Command) bool { return command == step.Accepted })
	}
	// What the room does is no stunt, as it knows first.
	if s.ordered || !isStunt(&s.before, step) {
		return
	}
	s.occupied = step.AppendOccupied(s.occupied[:0], c.ID, step.Row)
	switch {
	case len(step.Entered) > 0:
		s.learnAt(*step.Entered[0].Volume, &s.before, step)
	case step.Shoved:
		s.learnFree(step, step.Accepted.Cooldown.Seconds())
	case len(s.occupied) > 0:
		s.learnAt(s.occupied[0].Volume, &s.before, step)
	default:
		s.learnFree(step, 0)
	}
}

func (s *repertoire) learnAt(volume level.Marker, before *world.Body, step *world.Step) {
	f := s.byVolume[volume]
	if f == nil {
		f = &fixture{box: geom.Frame{Placement: volume.Placement}.WorldBox(volume.Box)}
		s.byVolume[volume], s.fixtures = f, append(s.fixtures, f)
	}
	if step.Teleported {
		f.addExit(step.Body.Pos, f.box.Size().Len()/2)
	} else {
		f.learn(&s.w.Stage, before, &step.Body, 0)
	}
}

func (s *repertoire) learnFree(step *world.Step, cooldown float64) {
	to, before := &s.free, &s.before
	if s.late {
		return
	}
	if step.Teleported && step.Body.Pos.Sub(before.Pos).Len() > longestBlink {
		to.addExit(step.Body.Pos, 1)
		return
	}
	if middle := (geom.Vec3{Y: step.Params.Radius}); step.Teleported {
		_, crossed := s.w.Stage.Level.Ray(before.Pos.Add(middle), step.Body.Pos.Add(middle))
		to.throughWalls = to.throughWalls || crossed
	}
	to.learn(&s.w.Stage, before, &step.Body, cooldown)
}
