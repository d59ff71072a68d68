package gait

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Weapon describes a hitscan weapon. The zero value is a usable one.
type Weapon struct {
	// Reach is in metres; 100 if zero.
	Reach float64
	// Cooldown is the least time between shots; 100 ms if zero.
	Cooldown time.Duration
	// TrustClient takes the shooter's word for whom it hit, through any wall.
	TrustClient bool
	// Spend, if set, is predicted code that pays for a shot, as in ammunition. If it returns false, the shot is refused.
	Spend func(*Step) bool
	// OnHit, if set, runs on the room for each shot that hits a character or, in a game with physics, a body.
	OnHit func(r *Room, shooter Entity, hit Hit)
}

// CannotFire refuses a shot from a character that is frozen or dead, or for which the weapon's Spend could not pay.
const CannotFire Refusal = "cannot fire"

func mayFire(s *Step, spend func(*Step) bool) bool { return !s.Frozen() && (spend == nil || spend(s)) }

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

// Shot is a shot's path and verdict. Its Entity is 0 for a miss.
type Shot struct {
	From geom.Vec3 `gait:"-2e7..2e7,step=0.01"`
	Hit  Hit
}

// Hitscan is a weapon whose shots arrive at once. The room judges each with
// the targets put back where the shooter had drawn them.
//
// It is a predicted command and an effect, both with the weapon's name.
type Hitscan struct {
	fire  *PredictedCommand[Aim, Shot]
	shots *Effect[Shot]
}

// NewHitscan declares a hitscan weapon. It needs no other game code.
func NewHitscan(g *Game, name string, w Weapon) *Hitscan {
	reach, cooldown := cmp.Or(w.Reach, 100), cmp.Or(w.Cooldown, 100*time.Millisecond)
	if !(reach > 0 && reach <= 1e6) {
		g.rules().Fault(fmt.Sprintf("weapon %q", name), errors.New("its reach must be above 0 and at most 1,000 km"))
	}
	h := &Hitscan{
		// The cooldown is the real limit, and the rate only bounds refusals.
		fire:  NewPredictedCommand[Aim, Shot](g, name, Rewound(), Cooldown(cooldown), Rate(128, 16), Refusals(CannotFire)),
		shots: &Effect[Shot]{newEvent[Shot](g, &world.Event{Name: name, Lifetime: effectLifetime, Effect: true, Private: true})},
	}
	h.fire.decl.Aim = func(payload schema.Row) (geom.Vec3, float64) {
		var aim Aim
		h.fire.payloads.Unpack(payload, &aim)
		return geom.Look(aim.Yaw, aim.Pitch), reach
	}
	h.fire.Handle(func(s *Step, _ Aim) error {
		if !mayFire(s, w.Spend) {
			return CannotFire
		}
		claim := &s.open().Call.Claim
		h.shots.Play(s, Shot{claim.Eye, hitOf(claim.Hit)})
		return nil
	})
	h.fire.Outcome(func(r *Room, c Call[Aim]) Shot {
		sight := c.Sight()
		shot := Shot{From: sight.Eye()}
		hit, _ := sight.sight.Ray(shot.From, geom.Look(c.Payload.Yaw, c.Payload.Pitch), reach)
		if w.TrustClient {
			hit = sight.sight.TrustClaim(c.call.Claim.Hit, hit)
		}
		shot.Hit = hitOf(hit)
		h.broadcast(r, c, shot, reach)
		if shot.Hit.Entity != 0 && w.OnHit != nil {
			w.OnHit(r, c.From, shot.Hit)
		}
		return shot
	})
	return h
}

// broadcast sends a shot to the other players. One who may not see its victim gets it as a miss.
func (h *Hitscan) broadcast(r *Room, c Call[Aim], shot Shot, reach float64) {
	anyBlind := false
	blind := func(e Entity) bool { return e != c.From && shot.Hit.Entity != 0 && !r.Sees(e, shot.Hit.Entity) }
	h.shots.emit(r, c.From, func(e Entity) bool {
		anyBlind = anyBlind || blind(e)
		return !blind(e) && (e != c.From || !r.host().Predicts(int64(e)))
	}, &shot)
	if anyBlind {
		empty := sightOf(&world.Sight{Stage: r.host().Stage(), Platforms: r.host().Platforms()})
		miss := Shot{From: shot.From}
		miss.Hit, _ = empty.Ray(shot.From, geom.Look(c.Payload.Yaw, c.Payload.Pitch), reach)
		h.shots.emit(r, c.From, blind, &miss)
	}
}

// Fire shoots. The reply is the room's verdict.
func (h *Hitscan) Fire(v *View, aim Aim) *Pending[Shot] { return h.fire.Send(v, aim) }

// Listen calls f with each shot. The player's own come within a tick, with the
// verdict of its own screen; other players' come with the room's.
func (h *Hitscan) Listen(v *View, f func(shooter Entity, shot Shot)) { h.shots.Listen(v, f) }
