package vision

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

const (
	// A stunt's travel is kept for each multiple of an interval, in seconds.
	intervals, interval = 40, 0.05
	mostExits           = 8
	// once is a cooldown so long that nothing is done twice.
	once = 2 * intervals * interval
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

func (s *stunt) addExit(at geom.Vec3, same float64) {
	switch {
	case slices.ContainsFunc(s.exits, func(exit geom.Vec3) bool { return exit.Sub(at).Len() <= same }):
	case len(s.exits) == mostExits:
		s.anywhere = true
	default:
		s.exits = append(s.exits, at)
	}
}

// learnThrust widens the stunt to cover a lasting upward acceleration.
func (s *stunt) learnThrust(up float64) {
	for i := range s.extra {
		seconds := float64(float64(i) * interval)
		s.extra[i].up = max(s.extra[i].up, float64(up*seconds)*seconds/2)
	}
}

// learn widens the stunt to cover a change to a body, which can be made again after a cooldown.
// With none, a dash can follow as soon as the last has ended, and anything else counts once.
func (s *stunt) learn(stage *world.Stage, before, after *world.Body, cooldown float64) {
	p, again := stage.ParamsOf(after), int(cooldown/interval)
	if slide := after.Moves[move.Sliding]; slide.Playing() && slide.Steps <= 1 {
		again = max(again, int(slide.Seconds/interval), 1)
	}
	plain := world.Body{State: move.State{Pace: before.Pace}, Standing: world.Standing{Boost: before.Boost}}
	plain.Haste, plain.Vel.X = 0, topSpeed(p, &plain)
	// A step's usual move is no part of the stunt.
	jump := within(after.Pos.Sub(before.Pos))
	if after.Pos.Sub(before.Pos).Len() < 1 && after.Warps == before.Warps {
		jump = travel{}
	}
	var extra [intervals + 1]travel
	for i := range extra {
		seconds := float64(float64(i) * interval)
		of := func(b *world.Body) travel { return travelOf(stage.Rules, p, b, stage.Hz, seconds) }
		with, without := of(after), of(before).or(of(&plain))
		extra[i] = with.plus(jump).plus(travel{-without.out, -without.up, -without.down})
		if again > 0 && i >= again {
			extra[i].out += max(extra[i-again].out, 0)
		}
		s.extra[i] = s.extra[i].or(extra[i])
	}
}

// isStunt reports whether the game's predicted code has set a character going in a step, as its input alone could not.
func isStunt(before *world.Body, step *world.Step) bool {
	const slack = 1 // metres a second
	after, p := &step.Body, &step.Params
	if step.Teleported || step.Shoved {
		return true
	}
	if before.Platform != after.Platform || before.Route.Stage != 0 {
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
	speed, lift := max(before.Vel.Ground().Len(), topSpeed(p, before)+before.Drift.Len()), max(before.Vel.Y, 0)
	if before.Grounded || before.Jumping.Coyote > 0 {
		lift += p.JumpSpeed + float64(speed*geom.Tan(p.MaxSlope)) // a jump keeps the speed at which it was going uphill
	}
	return !after.Grounded && after.Vel.Y > lift+slack || after.Vel.Ground().Len() > speed+slack || after.Haste > max(before.Haste, after.Boost, 0)
}
