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

// thrust is how hard game code lifted a character in a step, in metres a second squared.
type thrust struct {
	tick int64
	up   float64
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
	// thrusts has each character's latest.
	thrusts authority.Slot[thrust]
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
	s := &repertoire{w: w, late: d.LateDashes, thrusts: authority.NewSlot[thrust](w)}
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

// update tries out the commands and triggers on each new level.
func (s *repertoire) update() {
	w := s.w
	if s.level == w.Stage.Level {
		return
	}
	if s.level == nil && !s.late {
		s.untried = slices.Clone(w.Rules.Commands)
	}
	s.level, s.fixtures, s.byVolume, s.free.exits = w.Stage.Level, nil, map[level.Marker]*fixture{}, nil
	if !s.late {
		s.tryCommands()
	}
	for trigger, volumes := range w.Step.Volumes() {
		for i, volume := range volumes {
			body := standingAt(volume.World(volume.Box.Center()))
			for _, hook := range [...]world.PartKind{world.EnterHook, world.StayHook, world.LeaveHook} {
				step := w.Step.Rehearse(body, world.Part{Kind: hook, Index: trigger, Volume: i}, nil)
				if step != nil && step.Body != body {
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
	s.dash.learn(&w.Stage, &body, &dashing, once)

	falling := body
	falling.Grounded = false
	for i, command := range w.Rules.Commands {
		if !command.Predicted || command.Aim != nil || command.FromEye { // a weapon
			s.tried(command)
			continue
		}
		onGround, inAir := s.try(i, body), s.try(i, falling)
		if (onGround || inAir) && len(command.Payload.Zero) == 0 {
			s.tried(command)
		}
	}
}

// try learns from a command on a made-up character, and reports whether it was accepted.
func (s *repertoire) try(index int, body world.Body) bool {
	command := s.w.Rules.Commands[index]
	call := &world.Call{Index: index, Command: command, Payload: slices.Clone(command.Payload.Zero)}
	step := s.w.Step.Rehearse(body, world.Part{Kind: world.Handler, Index: index}, call)
	if step == nil || call.Refusal != "" {
		return false
	}
	// Where a teleport with a payload goes says nothing of where it can.
	if step.Body != body && (!step.Teleported || len(call.Payload) == 0) {
		s.learnFree(&body, step, command.Cooldown.Seconds())
		s.free.throughWalls = s.free.throughWalls || isBlink(&body, step) // it met none to stop it
	}
	return true
}

func (s *repertoire) tried(command *world.Command) {
	s.untried = slices.DeleteFunc(s.untried, func(c *world.Command) bool { return c == command })
}

// watch learns from the step that a character has just taken.
func (s *repertoire) watch(c *authority.Character) {
	step := s.w.Step
	if c.Player == nil || step.Bare || s.level != s.w.Stage.Level {
		return
	}
	if step.Accepted != nil {
		s.builds = s.builds || len(step.Built) > 0
		s.tried(step.Accepted)
	}
	if s.ordered { // what the room does is no stunt, as it knows first
		return
	}
	s.watchThrust(c, step)
	if !isStunt(&s.before, step) {
		return
	}
	s.occupied = step.AppendOccupied(s.occupied[:0], c.ID, step.Row)
	switch {
	case len(step.Entered) > 0:
		s.learnAt(*step.Entered[0].Volume, &s.before, step)
	case step.Shoved:
		s.learnFree(&s.before, step, step.Accepted.Cooldown.Seconds())
	case len(s.occupied) > 0:
		s.learnAt(s.occupied[0].Volume, &s.before, step)
	default:
		s.learnFree(&s.before, step, 0)
	}
}

// watchThrust learns from code that lifts a character step after step, as a jetpack or an updraught does.
func (s *repertoire) watchThrust(c *authority.Character, step *world.Step) {
	if !step.Adjusted.Lifts() || step.Body.Grounded {
		return
	}
	now, last := thrust{step.Tick, float64((step.Body.Vel.Y-s.before.Vel.Y)*float64(step.Hz)) + step.Params.Gravity}, s.thrusts.Of(c)
	lasting := min(now.up, last.up) // a jump is no thrust, as it is over in one step
	follows := last.tick == now.tick-1
	*last = now
	if !follows {
		return
	}
	s.occupied = step.AppendOccupied(s.occupied[:0], c.ID, step.Row)
	if len(s.occupied) > 0 {
		s.fixtureAt(s.occupied[0].Volume).learnThrust(lasting)
	} else if !s.late {
		s.free.learnThrust(lasting)
	}
}

func (s *repertoire) fixtureAt(volume level.Marker) *fixture {
	f := s.byVolume[volume]
	if f == nil {
		f = &fixture{box: geom.Frame{Placement: volume.Placement}.WorldBox(volume.Box)}
		s.byVolume[volume], s.fixtures = f, append(s.fixtures, f)
	}
	return f
}

func (s *repertoire) learnAt(volume level.Marker, before *world.Body, step *world.Step) {
	f := s.fixtureAt(volume)
	if step.Teleported {
		f.addExit(step.Body.Pos, f.box.Size().Len()/2)
	} else {
		f.learn(&s.w.Stage, before, &step.Body, once)
	}
}

func isBlink(before *world.Body, step *world.Step) bool {
	return step.Teleported && step.Body.Pos.Sub(before.Pos).Len() <= longestBlink
}

func (s *repertoire) learnFree(before *world.Body, step *world.Step, cooldown float64) {
	to := &s.free
	if s.late {
		return
	}
	if step.Teleported && !isBlink(before, step) {
		to.addExit(step.Body.Pos, 1)
		return
	}
	if middle := (geom.Vec3{Y: step.Params.Radius}); step.Teleported {
		_, crossed := s.w.Stage.Level.Ray(before.Pos.Add(middle), step.Body.Pos.Add(middle))
		to.throughWalls = to.throughWalls || crossed
	}
	to.learn(&s.w.Stage, before, &step.Body, cooldown)
}
