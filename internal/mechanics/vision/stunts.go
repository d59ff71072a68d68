package vision

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

const (
	// A stunt's travel is kept for each multiple of an interval, in seconds.
	intervals, interval = 40, 0.05
	// A predicted teleport of up to longestBlink metres may start anywhere. A longer one is taken to have a fixed exit.
	longestBlink, mostExits = 16, 8
	// A command that nobody has used, and that could not be tried out, is taken for this dash.
	dashDistance, dashSpeed = 4, 20
)

// stunt is the most that some predicted code moves a character, beyond what its input can.
type stunt struct {
	extra [intervals + 1]travel
	exits []geom.Vec3
	// throughWalls is set if it has blinked through one, and anywhere if it has had too many exits.
	throughWalls, anywhere bool
}

func (s *stunt) within(seconds float64) travel {
	at := min(seconds/interval, intervals)
	lo, hi, share := s.extra[int(at)], s.extra[int(math.Ceil(at))], at-math.Floor(at)
	return travel{geom.Lerp(lo.out, hi.out, share), geom.Lerp(lo.up, hi.up, share), geom.Lerp(lo.down, hi.down, share)}
}

// fixture is a trigger's volume that has a stunt, such as a pad or a portal.
type fixture struct {
	stunt
	box geom.Box
}

// stunts is what a game's predicted code can do to a character before the room hears of it. It comes from trying out
// each command and each trigger on a made-up character, and from watching every player's steps.
type stunts struct {
	w *authority.World
	// free can be done in any place.
	free stunt
	// untried is the commands that may be a dash, for all that is known.
	untried []*world.Command
	dash    stunt
	// fixtures are those of the level, and byVolume has the same.
	level    *level.Level
	fixtures []*fixture
	byVolume map[level.Marker]*fixture

	before   world.Body
	occupied []world.Occupied // scratch space
}

func newStunts(w *authority.World, d *Declared) *stunts {
	s := &stunts{w: w}
	for i := range s.free.extra {
		s.free.extra[i] = travel{out: d.Dash, up: d.Leap}
	}
	w.On.Stepping.Add(func(*authority.Character) { s.before = w.Step.Body })
	w.On.Stepped.Add(s.watch)
	return s
}

// anyTime returns the most that a stunt that needs no fixture adds to a character's travel.
func (s *stunts) anyTime(seconds float64) travel {
	if len(s.untried) > 0 {
		return s.free.within(seconds).or(s.dash.within(seconds))
	}
	return s.free.within(seconds)
}

// update tries out all that has not been.
func (s *stunts) update() {
	w := s.w
	if s.level == w.Stage.Level {
		return
	}
	if s.level == nil {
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

func (s *stunts) tryCommands() {
	w := s.w
	body := standingAt(w.Stage.Level.Bounds().Max)
	dashing := body
	motor.Impulse(&dashing.State, geom.Vec2{X: 1}, dashDistance, dashSpeed)
	s.learn(&s.dash, &body, &dashing, 0)

	for i, command := range w.Rules.Commands {
		if !command.Predicted || command.Aim != nil || command.FromEye {
			continue // a weapon
		}
		call := &world.Call{Index: i, Command: command, Payload: slices.Clone(command.Payload.Zero)}
		switch step := w.Step.Rehearse(body, world.Part{Kind: world.Handler, Index: i}, call); {
		case call.Refusal == "" && step.Body != body && !step.Teleported:
			s.learn(&s.free, &body, &step.Body, command.Cooldown.Seconds())
		case call.Refusal != "" || len(call.Payload) > 0 || step.Teleported:
			s.untried = append(s.untried, command)
		}
	}
}

// watch learns from the step that a character has just taken.
func (s *stunts) watch(c *authority.Character) {
	step := s.w.Step
	if c.Player == nil || step.Bare || s.level != s.w.Stage.Level {
		return
	}
	if step.Accepted != nil {
		s.untried = slices.DeleteFunc(s.untried, func(command *world.Command) bool { return command == step.Accepted })
	}
	if !isStunt(&s.before, step) {
		return
	}
	s.occupied = step.AppendOccupied(s.occupied[:0], c.ID, step.Row)
	switch {
	case len(step.Entered) > 0:
		s.learnAt(*step.Entered[0].Volume, &s.before, step)
	case step.Shoved:
		s.learnFrom(&s.free, &s.before, step, step.Accepted.Cooldown.Seconds())
	case len(s.occupied) > 0:
		s.learnAt(s.occupied[0].Volume, &s.before, step)
	default:
		s.learnFrom(&s.free, &s.before, step, 0)
	}
}

// isStunt reports whether the game's predicted code has set a character going in a step, as its input alone could not.
// What the room does is no stunt, as it knows first.
func isStunt(before *world.Body, step *world.Step) bool {
	const slack = 1 // metres a second
	after, p := &step.Body, &step.Params
	if step.Teleported || step.Shoved {
		return true
	}
	if before.Platform != after.Platform || before.Route.Stage != 0 || len(step.Orders.Due(step.Tick)) > 0 {
		return false
	}
	for slot, l := range after.Moves {
		if was := before.Moves[slot]; l.Playing() && l.Steps == 1 && (!was.Playing() || was.Steps > 0) {
			return true
		} else if was.Playing() {
			return false
		}
	}
	if after.Mode != 0 {
		return before.Mode == 0 || after.Vel.Len() > before.Vel.Len()
	}
	lift := max(before.Vel.Y, 0)
	if before.Grounded || before.Jumping.Coyote > 0 {
		lift += p.JumpSpeed
	}
	speed := max(before.Vel.Ground().Len(), topSpeed(p, before)+before.Drift.Len())
	return !after.Grounded && after.Vel.Y > lift+slack || after.Vel.Ground().Len() > speed+slack || after.Haste > max(before.Haste, after.Boost, 0)
}

func (s *stunts) learnAt(volume level.Marker, before *world.Body, step *world.Step) {
	f := s.byVolume[volume]
	if f == nil {
		f = &fixture{box: geom.Frame{Placement: volume.Placement}.WorldBox(volume.Box)}
		s.byVolume[volume], s.fixtures = f, append(s.fixtures, f)
	}
	if step.Teleported {
		f.addExit(step.Body.Pos, f.box.Size().Len()/2)
	} else {
		s.learn(&f.stunt, before, &step.Body, 0)
	}
}

func (s *stunts) learnFrom(to *stunt, before *world.Body, step *world.Step, cooldown float64) {
	if step.Teleported && step.Body.Pos.Sub(before.Pos).Len() > longestBlink {
		to.addExit(step.Body.Pos, 1)
		return
	}
	if middle := (geom.Vec3{Y: step.Params.Radius}); step.Teleported {
		_, crossed := s.w.Stage.Level.Ray(before.Pos.Add(middle), step.Body.Pos.Add(middle))
		to.throughWalls = to.throughWalls || crossed
	}
	s.learn(to, before, &step.Body, cooldown)
}

func (s *stunt) addExit(at geom.Vec3, same float64) {
	switch {
	case slices.ContainsFunc(s.exits, func(exit geom.Vec3) bool { return exit.Sub(at).Len() <= same }):
	case len(s.exits) == mostExits:
		s.anywhere = true
	default:
		s.exits = append(s.exits, at)
	}
}

// learn widens a stunt to cover a change to a body, which can be made again after a cooldown unless that is 0.
func (s *stunts) learn(to *stunt, before, after *world.Body, cooldown float64) {
	stage := &s.w.Stage
	p, again := stage.ParamsOf(after), int(cooldown/interval)
	plain := world.Body{State: move.State{Pace: before.Pace}, Standing: world.Standing{Boost: before.Boost}}
	plain.Haste, plain.Vel.X = 0, topSpeed(p, &plain)
	var extra [intervals + 1]travel
	for i := range extra {
		seconds := float64(float64(i) * interval)
		with, without := travelOf(stage.Rules, p, after, stage.Hz, seconds), travelOf(stage.Rules, p, &plain, stage.Hz, seconds)
		extra[i] = with.plus(within(after.Pos.Sub(before.Pos))).plus(travel{out: -without.out, down: -without.down})
		if again > 0 && i >= again {
			extra[i].out += max(extra[i-again].out, 0)
		}
		to.extra[i] = to.extra[i].or(extra[i])
	}
}
