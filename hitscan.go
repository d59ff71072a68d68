package gait

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait/geom"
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
	// AimWithin, if set, ties the aim to the look. A shot that is more radians than this from all of the player's
	// looks of the last 100 ms gets [NotLooking]. Any other turns its shooter to the aim, in its step and in what others are sent.
	AimWithin float64
	// Handling, if set, gives it spread and recoil.
	Handling *Handling
	// Earshot is how a shooter who is hidden behind a wall is heard. Whatever its Range, a player whom a shot hits or passes gets it.
	Earshot Earshot
	// Spend, if set, is predicted code that pays for a shot, as in ammunition. If it returns false, the shot is refused.
	// [Step.Aim] gives it the aim.
	Spend func(*Step) bool
	// OnHit, if set, runs on the room for each shot that hits a character or, in a game with physics, a body.
	OnHit func(r *Room, shooter Entity, hit Hit)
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
	if w.TrustClient && w.Handling != nil {
		g.rules().Fault(fmt.Sprintf("weapon %q", name), errors.New("with TrustClient the shooter says what it hit, so it can have no Handling"))
	}
	earshot := w.Earshot.settled()
	checkEarshot(g.rules(), fmt.Sprintf("weapon %q", name), earshot)
	firing := firing{w.Spend, w.AimWithin, w.Handling}
	h := &Hitscan{
		fire:  newFireCommand[Shot](g, name, firing, cooldown, reach, Rewound()),
		shots: &Effect[Shot]{newEvent[Shot](g, &world.Event{Name: name, Lifetime: effectLifetime, Effect: true, Private: true})},
	}
	h.fire.Handle(func(s *Step, aim Aim) error {
		way, fired := firing.fire(s, aim)
		if !fired {
			return CannotFire
		}
		call := s.open().Call
		hit := call.Claim.Hit
		if call.Drawn != nil && way != aim {
			hit, _ = call.Drawn.Ray(call.Claim.Eye, way.direction(), reach)
		}
		h.shots.Play(s, Shot{call.Claim.Eye, hitOf(hit)})
		return nil
	})
	h.fire.Outcome(func(r *Room, c Call[Aim]) Shot {
		c.Payload = w.Handling.way(r, c.call.Shot)
		sight := c.Sight()
		shot := Shot{From: sight.Eye()}
		hit, _ := sight.sight.Ray(shot.From, c.Payload.direction(), reach)
		if w.TrustClient {
			hit = sight.sight.TrustClaim(c.call.Claim.Hit, hit)
		}
		shot.Hit = hitOf(hit)
		h.broadcast(r, c, shot, reach)
		h.overhear(r, c.From, shot, earshot)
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
		miss.Hit, _ = empty.Ray(shot.From, c.Payload.direction(), reach)
		h.shots.emit(r, c.From, blind, &miss)
	}
}

// Fire shoots. The reply is the room's verdict.
func (h *Hitscan) Fire(v *View, aim Aim) *Pending[Shot] { return h.fire.Send(v, aim) }

// Listen calls f with each shot. The player's own come within a tick, with the
// verdict of its own screen; other players' come with the room's.
func (h *Hitscan) Listen(v *View, f func(shooter Entity, shot Shot)) { h.shots.Listen(v, f) }
