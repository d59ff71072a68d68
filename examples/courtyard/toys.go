package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// These refuse a kick or a lift.
const (
	NothingNear gait.Refusal = "nothing near"
	CannotLift  gait.Refusal = "cannot lift that"
)

const (
	toyReach              = 1.2 // from the character's side
	ballRadius, crateSide = 0.35, 0.7
)

// The ball and the crates are at the foot of the stairs, in sight of the spawns. They are
// not nearer, as players who are near the same body share a tick, and then can be corrected.
var (
	ballPlaces  = []geom.Vec3{v(1.5, ballRadius, 6.5)}
	cratePlaces = []geom.Vec3{v(4.6, 0.5*crateSide, 6.6), v(3.8, 0.5*crateSide, 6.6), v(4.2, 1.5*crateSide, 6.6)}
)

// Toys are rigid bodies. What a player does to one is predicted, so it moves at once on any link.
type Toys struct {
	Ball, Crate    *physics.Kind
	Bounces, Thuds *physics.Impacts
	// Carry picks up the nearest body, or throws the one that is held.
	Kick, Carry *gait.PredictedCommand[gait.None, gait.None]
}

func (t *Toys) add(g *gait.Game) {
	t.Ball = physics.NewKind(g, "ball", physics.Sphere(ballRadius), physics.Bounce(0.65), physics.Damping(0.15, 0.8))
	t.Crate = physics.NewKind(g, "crate", physics.Box(crateSide, crateSide, crateSide), physics.Mass(8))
	t.Bounces, t.Thuds = t.Ball.Impacts(), t.Crate.Impacts()

	t.Kick = gait.NewPredictedCommand[gait.None, gait.None](g, "kick", gait.Cooldown(300*time.Millisecond), gait.Refusals(NothingNear))
	t.Kick.Handle(func(s *gait.Step, _ gait.None) error {
		b, near := nearestToy(s)
		if !near {
			return NothingNear
		}
		b.Release()
		shove(b, lob(s), 11)
		return nil
	})
	t.Carry = gait.NewPredictedCommand[gait.None, gait.None](g, "carry", gait.Refusals(NothingNear, CannotLift))
	t.Carry.Handle(func(s *gait.Step, _ gait.None) error {
		if b, held := physics.Held(s); held {
			b.Release()
			shove(b, lob(s), 9)
		} else if b, near := nearestToy(s); !near {
			return NothingNear
		} else if !b.Grab(s.Entity()) {
			return CannotLift
		}
		return nil
	})

	g.OnLevel(t.restock)
	g.EachTick(gait.BeforeSteps, "restock", func(r *gait.Room) {
		if r.Now()%r.Ticks(time.Second) == 0 {
			t.restock(r)
		}
	})
}

// nearestToy finds a body of any kind, so that a level's own can be played with too. It leaves out what another player holds.
func nearestToy(s *gait.Step) (physics.Body, bool) {
	for _, b := range physics.Near(s, toyReach) {
		if holder := b.Holder(); holder == 0 || holder == s.Entity() {
			return b, true
		}
	}
	return physics.Body{}, false
}

// lob is a little above the way that the player looks.
func lob(s *gait.Step) geom.Vec3 {
	return geom.Look(s.Input().Yaw, geom.Clamp(s.Input().Pitch+0.55, 0, 1.3))
}

// shove adds a speed to a light body, and less to a heavier one.
func shove(b physics.Body, way geom.Vec3, speed float64) {
	const light = 5 // kilograms
	b.Impulse(way.Scale(float64(speed * min(b.Mass(), light))))
}

// restock replaces the toys that have gone over the houses, or have come to rest where nobody can reach.
func (t *Toys) restock(r *gait.Room) {
	if inCourtyard(r) {
		restock(r, t.Ball, ballPlaces)
		restock(r, t.Crate, cratePlaces)
	}
}

func restock(r *gait.Room, kind *physics.Kind, places []geom.Vec3) {
	for b := range kind.All(r) {
		if at := b.State(); at.Asleep && at.Pos.Y > eaves {
			r.Despawn(b.Entity())
		} else if len(places) > 0 {
			places = places[1:]
		}
	}
	for _, place := range places {
		_, _ = kind.Spawn(r, physics.State{Pos: place}) // A room that is full gets it later.
	}
}
