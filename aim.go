package gait

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/aiming"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Aim is the direction of a shot from the shooter's eye.
type Aim struct {
	Yaw   float64 `gait:"angle=1048576"`
	Pitch float64 `gait:"angle=1048576"`
}

// AimAt returns the aim from an eye to a point.
func AimAt(eye, point geom.Vec3) Aim {
	way := point.Sub(eye)
	return Aim{Yaw: way.Ground().Yaw(), Pitch: geom.Atan2(way.Y, way.Ground().Len())}
}

func (a Aim) direction() geom.Vec3 { return geom.Look(a.Yaw, a.Pitch) }

// Aim returns, in a weapon's Spend, the aim that was given to Fire. Elsewhere it returns the player's look.
func (s *Step) Aim() Aim {
	step := s.open()
	if step.Call != nil && step.Call.Command.Aim != nil {
		return Aim(step.Call.Aimed)
	}
	return Aim{step.Facing(), step.Input.Pitch}
}

const (
	// CannotFire refuses a shot from a character that is frozen or dead, or for which the weapon's Spend could not pay.
	CannotFire Refusal = "cannot fire"
	// NotLooking refuses a shot that is further from the player's look than its weapon's AimWithin.
	NotLooking = aiming.NotLooking
)

// firing is what both kinds of weapon do as they are fired.
type firing struct {
	spend     func(*Step) bool
	aimWithin float64
	handling  *Handling
}

// newFireCommand declares a weapon's command. The cooldown is the real limit, and the rate only bounds refusals.
func newFireCommand[R any](g *Game, name string, f firing, cooldown time.Duration, reach float64, options ...CommandOption) *PredictedCommand[Aim, R] {
	r, what, refusals := g.rules(), fmt.Sprintf("weapon %q", name), []Refusal{CannotFire}
	if !(f.aimWithin >= 0 && f.aimWithin < math.Pi) {
		r.Fault(what, errors.New("its AimWithin is in radians, and must be from 0 to less than half a turn"))
	}
	if f.handling != nil && f.handling.rules != r {
		r.Fault(what, errors.New("its handling must come from NewHandling, for the same game"))
	}
	if f.aimWithin > 0 {
		refusals = append(refusals, NotLooking)
	}
	c := NewPredictedCommand[Aim, R](g, name, append(options, Cooldown(cooldown), Rate(128, 16), Refusals(refusals...))...)
	c.decl.Aim = func(payload schema.Row) (geom.Vec3, float64) {
		var aim Aim
		c.payloads.Unpack(payload, &aim)
		return aim.direction(), reach
	}
	if f.aimWithin > 0 {
		r.Declare(what, func() { aiming.Require(r, c.index, f.aimWithin) })
	}
	return c
}

// fire pays for a shot, and returns the way that it goes, as far as both ends know that.
func (f firing) fire(s *Step, aim Aim) (_ Aim, fired bool) {
	step := s.open()
	step.Call.Aimed = world.Look(aim)
	if f.aimWithin > 0 {
		aiming.Turn(step)
	}
	if s.Frozen() || f.spend != nil && !f.spend(s) {
		return aim, false
	}
	step.Call.Shot = world.Shot{Look: world.Look(aim)}
	if f.handling != nil {
		step.Call.Shot = f.handling.shoot(s, aim)
	}
	return Aim(step.Call.Shot.Look), true
}
