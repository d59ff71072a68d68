package gait

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/aiming"
	"github.com/gaitnet/gait/internal/sim/world"
)

// HandlingRules describes a weapon's spread and recoil. Its angles are in radians, from 0 to 1.
type HandlingRules struct {
	// Spread is how far a shot from rest may stray. Each shot adds Bloom to that for the next.
	Spread, Bloom float64
	// ScaleSpread, if set, is predicted code that multiplies a shot's spread, as for running or crouching.
	ScaleSpread func(*Step) float64
	// SecretSpread keeps the spread's seed in the room, so that no cheat can cancel it.
	// The shooter's own tracer then has no spread, and only the reply says where the shot went.
	SecretSpread bool
	// Each shot raises the next by Kick, and turns it by up to Sway to either side.
	Kick, Sway float64
	// Recovery is how long after a shot the recoil and the bloom are gone; 400 ms if zero, and a minute at most.
	Recovery time.Duration
}

// Recoil is what a character's latest shots do to its next.
type Recoil struct {
	// Yaw and Pitch are added to the aim. Add them to the camera too, and not to the input or to the aim that is fired.
	Yaw   float64 `gait:"-1..1,step=1/65536"`
	Pitch float64 `gait:"-1..1,step=1/65536"`
	// Bloom is added to the spread.
	Bloom float64 `gait:"0..1,step=1/65536"`
	// Settling is how many more steps those last.
	Settling uint16
	// Shots counts the character's, and wraps.
	Shots uint32
}

// Handling is spread and recoil, for one weapon or several. It is a predicted trait that its owner
// sees glide from frame to frame, so a page or a C program reads it by its name.
type Handling struct {
	rules  *world.Rules
	recoil *PredictedTrait[Recoil]
	secret bool
	// Weapons call these through values, so that a game that declares no handling links none.
	shoot   func(*Step, Aim) world.Shot
	scatter func(*Room, world.Shot) Aim
}

// NewHandling declares spread and recoil, to be given to a [Weapon] or to [Ballistics].
func NewHandling(g *Game, name string, rules HandlingRules) *Handling {
	r, what := g.rules(), fmt.Sprintf("handling %q", name)
	rules.Recovery = cmp.Or(rules.Recovery, 400*time.Millisecond)
	angles := []float64{rules.Spread, rules.Bloom, rules.Kick, rules.Sway}
	if slices.ContainsFunc(angles, func(a float64) bool { return !(a >= 0 && a <= 1) }) || rules.Recovery < 0 || rules.Recovery > time.Minute {
		r.Fault(what, errors.New("its angles must be from 0 to 1 radian, and its recovery from 0 to a minute"))
	}
	h := &Handling{rules: r, recoil: NewPredictedTrait(g, name, Recoil{}, OwnerOnly(), Interpolated()), secret: rules.SecretSpread, scatter: scatterInSecret}
	h.shoot = func(s *Step, aim Aim) world.Shot { return rules.shoot(s, h.recoil.Edit(s), aim) }
	g.EachStep(BeforeMove, name, func(s *Step) { h.recoil.Edit(s).settle() })
	r.Declare(what, func() {
		spread := world.Use[aiming.Spread](r)
		spread.Secret = spread.Secret || rules.SecretSpread
		r.Share("handling", name, func() []any { return []any{angles, rules.SecretSpread, rules.Recovery} })
	})
	return h
}

// Recoil returns a character's. A client knows only its own player's.
func (h *Handling) Recoil(w World, e Entity) Recoil {
	recoil, _ := h.recoil.Get(w, e)
	return recoil
}

// way returns the way that an accepted shot goes in the room. The handling may be nil.
func (h *Handling) way(r *Room, shot world.Shot) Aim {
	if shot.SecretSpread > 0 {
		return h.scatter(r, shot)
	}
	return Aim(shot.Look)
}

// settle takes a step straight towards rest.
func (r *Recoil) settle() {
	if r.Settling > 0 {
		left := float64(r.Settling-1) / float64(r.Settling)
		r.Yaw, r.Pitch, r.Bloom, r.Settling = float64(r.Yaw*left), float64(r.Pitch*left), float64(r.Bloom*left), r.Settling-1
	}
}

func (rules *HandlingRules) shoot(s *Step, r *Recoil, aim Aim) world.Shot {
	spread := rules.Spread + r.Bloom
	if rules.ScaleSpread != nil {
		spread = float64(spread * rules.ScaleSpread(s))
	}
	// The dice go by the count of shots, and by nothing that a client chooses, such as a tick or a call's number.
	dice := world.ShotDice(int64(s.Entity()), r.Shots)
	random, shot := Random{&dice}, world.Shot{Look: world.Look{Yaw: aim.Yaw + r.Yaw, Pitch: aim.Pitch + r.Pitch}}
	r.Yaw, r.Pitch, r.Bloom = r.Yaw+random.Between(-rules.Sway, rules.Sway), r.Pitch+rules.Kick, r.Bloom+rules.Bloom
	r.Settling, r.Shots = uint16(s.Ticks(rules.Recovery)+1), r.Shots+1

	switch {
	case !(spread > 0):
	case rules.SecretSpread:
		shot.SecretSpread, shot.Number = spread, dice.Uint64()^uint64(s.Now())
	default:
		shot.Look = world.Look(scatter(shot.Look, spread, random))
	}
	return shot
}

func scatterInSecret(r *Room, shot world.Shot) Aim {
	dice := aiming.SecretDice(r.context(), shot.Number)
	return scatter(shot.Look, shot.SecretSpread, Random{&dice})
}

// scatter returns a direction within a cone, with all parts of the cone alike.
func scatter(about world.Look, spread float64, random Random) Aim {
	off, along := geom.SinCos(float64(min(spread, 1) * math.Sqrt(random.Float64())))
	sin, cos := geom.SinCos(random.Between(-math.Pi, math.Pi))
	side, up := geom.Look(about.Yaw+math.Pi/2, 0), geom.Look(about.Yaw, about.Pitch+math.Pi/2)
	return AimAt(geom.Vec3{}, Aim(about).direction().Scale(along).Add(side.Scale(cos).Add(up.Scale(sin)).Scale(off)))
}
