package rewind_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/physics"
)

// depot is a carriage with crates.
type depot struct {
	*carriage
	crate *physics.Kind
}

func newDepot(seed int64) depot {
	c := newCarriage(seed)
	c.scenario.Players[runner].Spawn, c.scenario.Players[shooter].Spawn = &geom.Vec3{X: -90}, Origin
	return depot{c, physics.NewKind(c.options.Game, "crate", physics.Box(1, 1, 1), physics.Mass(10), physics.Bounce(0.3))}
}

func (c *carriage) put(k *physics.Kind, pos geom.Vec3, options ...physics.Option) physics.Body {
	b, err := k.Spawn(c.World(), physics.State{Pos: pos}, options...)
	Must(c.T, err)
	return b
}

func (c *carriage) drawn(b physics.Body) physics.Picture {
	all := slices.Collect(physics.Drawn(c.View(shooter)))
	return all[slices.IndexFunc(all, func(p physics.Picture) bool { return p.Entity == b.Entity() })]
}

// shootAt returns what a shot at a point hits on the shooter's screen, in the room, and with a rocket.
func (c *carriage) shootAt(point geom.Vec3) (hit [3]gait.Entity) {
	sight := c.View(shooter).Sight()
	aim := gait.AimAt(sight.Eye(), point)
	seen, _ := sight.Ray(sight.Eye(), geom.Look(aim.Yaw, aim.Pitch), 100)
	hit[0] = seen.Entity
	c.gun.Fire(c.View(shooter), aim).Then(func(s gait.Shot, _ error) { hit[1] = s.Hit.Entity })
	c.rocket.Fire(c.View(shooter), aim)
	c.Wait(3.5)
	hit[2] = c.blasts[len(c.blasts)-1].Entity
	return hit
}

// newBoarding returns a function that has the runner take a vehicle's first seat, and the shooter its second.
func newBoarding(g *gait.Game, kind *physics.Kind) func(*carriage, physics.Body) {
	board := gait.NewPredictedCommand[gait.None, gait.None](g, "board")
	board.Handle(func(s *gait.Step, _ gait.None) error {
		b, _ := kind.Nearest(s, physics.MaxReach)
		_ = b.Board(s.Entity(), 0) || b.Board(s.Entity(), 1)
		return nil
	})
	return func(c *carriage, vehicle physics.Body) {
		for _, player := range []int{runner, shooter} {
			c.Wait(0.6)
			board.Send(c.View(player), gait.None{})
		}
		c.Wait(1.5)
		if vehicle.Rider(1) != c.Entity(shooter) {
			c.T.Fatal("they have not boarded")
		}
	}
}

func thrice(e gait.Entity) [3]gait.Entity { return [3]gait.Entity{e, e, e} }

func TestShotsHitTumblingCratesAsDrawn(t *testing.T) {
	t.Parallel()
	for name, away := range map[string]float64{"predicted": 6, "interpolated": 40} {
		t.Run(name, func(t *testing.T) {
			var got tally
			for seed := range sweep.Size[int64](1, 10) {
				d, dice := newDepot(seed), rand.New(rand.NewPCG(uint64(seed), 2))
				d.crate.Forces(func(f physics.Forces) {
					// Both ends can foresee this, and it keeps them jumping about one place.
					if f.Now()%70 == 0 {
						f.PushAt(XYZ(0, 3, away).Sub(f.State().Pos).Unit().Scale(3000), f.World(XYZ(0.1, 0.1, 0)))
					}
					f.Turn(XYZ(0, 40, 0))
				})
				d.scenario.Players[quarry].Spawn = &geom.Vec3{X: 90}
				d.play(t, func() {
					var crates []physics.Body
					for i := range 6 {
						crates = append(crates, d.put(d.crate, XYZ(float64(i)*1.5-4, 2, away)))
					}
					d.Wait(1.5)
					for i := range sweep.Size(60, 100) {
						p := d.drawn(crates[i%len(crates)])
						if p.Predicted != (name == "predicted") || p.Asleep {
							t.Fatalf("it is drawn as %+v", p)
						}
						got.fire(d.gun, d.View(shooter), dice, p.Pos, 1)
						d.Wait(0.083)
					}
					d.Wait(1)
				})
			}
			got.want(t, sweep.Size(0.98, 0.995))
		})
	}
}

func TestACrateIsCoverAndASensorIsNot(t *testing.T) {
	t.Parallel()
	d := newDepot(1)
	d.play(t, func() {
		sensor, wall := d.put(d.crate, XYZ(0, 1.5, 5), physics.Sensor(), physics.Fixed()), d.put(d.crate, XYZ(0, 1, 18), physics.Fixed())
		d.Wait(1)
		target := chest(d.View(shooter), d.Entity(quarry))
		if got := d.shootAt(target); got != thrice(wall.Entity()) {
			t.Errorf("with a sensor %d and a crate %d in the way, the shots hit %v", sensor.Entity(), wall.Entity(), got)
		}
		// A blast from where the rocket ended finds the crate alone, and one from inside that finds the player too.
		for _, sight := range []*gait.Sight{d.View(shooter).Sight(), d.World().Sight(0)} {
			outside, inside := sight.Overlap(d.blasts[0].Point, 4), sight.Overlap(XYZ(0, 1, 18), 4)
			if len(outside) != 1 || outside[0].Entity != wall.Entity() || outside[0].Distance == 0 || math.Abs(outside[0].Point.Z-17.5) > 0.01 {
				t.Errorf("from outside the crate, a blast finds %+v", outside)
			}
			if len(inside) != 2 || inside[0].Entity != d.Entity(quarry) || inside[1].Distance != 0 {
				t.Errorf("from inside the crate, a blast finds %+v", inside)
			}
			if all := sight.Overlap(XYZ(0, 9, 5), math.Inf(1)); all[len(all)-1].Entity != wall.Entity() || len(sight.Overlap(XYZ(0, 1, 18), math.NaN())) != 0 {
				t.Errorf("a ball of no end finds %+v", all)
			}
		}
		d.World().Despawn(wall.Entity())
		d.Wait(1)
		if got := d.shootAt(target); got != thrice(d.Entity(quarry)) {
			t.Errorf("with only a sensor in the way, the shots hit %v", got)
		}
	})
}

func TestAGameCanPushOrDestroyWhatARewoundQueryFinds(t *testing.T) {
	t.Parallel()
	d := newDepot(1)
	push := func(r *gait.Room, _ gait.Entity, hit gait.Hit) {
		if b, ok := physics.Find(r, hit.Entity); ok {
			b.ImpulseAt(XYZ(0, 0, 40), hit.Point)
		}
	}
	gun := gait.NewHitscan(d.options.Game, "pusher", gait.Weapon{OnHit: push})
	trusted := gait.NewHitscan(d.options.Game, "trusted", gait.Weapon{OnHit: push, TrustClient: true})
	smash := gait.NewCommand[gait.None, Count](d.options.Game, "smash", gait.Rewound())
	smash.Handle(func(r *gait.Room, c gait.Call[gait.None]) (found Count, _ error) {
		sight := c.Sight()
		for range 2 {
			for _, hit := range sight.Overlap(sight.Eye(), 12) {
				r.Despawn(hit.Entity)
				found.N++
			}
		}
		return found, nil
	})
	d.play(t, func() {
		crate := d.put(d.crate, XYZ(0, 0.5, 4))
		for _, gun := range []*gait.Hitscan{gun, trusted} {
			d.Wait(1.5)
			from := crate.State().Pos
			gun.Fire(d.View(shooter), gait.AimAt(d.Client(shooter).Eye(), from))
			d.Wait(1)
			if to := crate.State().Pos; to.Z < from.Z+0.5 {
				t.Errorf("the crate went from %v to %v", from, to)
			}
		}
		var got Results
		Collect(&got, smash.Send(d.View(shooter), gait.None{}))
		d.Wait(1)
		got.Want(t, "{2}")
	})
}

func TestAShootersOwnVehicleOrLoadDoesNotStopItsShots(t *testing.T) {
	t.Parallel()
	d := newDepot(1)
	van := physics.NewKind(d.options.Game, "van", physics.Box(2, 2.4, 4), physics.Mass(500))
	van.Seats(XYZ(0, -1, 1), XYZ(0, -1, -1))
	board := newBoarding(d.options.Game, van)
	d.scenario.Players[runner].Spawn = &geom.Vec3{X: 5}
	d.play(t, func() {
		load := d.put(d.crate, XYZ(0, 0.5, 1.5))
		target := chest(d.View(shooter), d.Entity(quarry))
		if !load.Grab(d.Entity(shooter)) {
			t.Fatal("it cannot grab the crate")
		}
		d.Wait(1)
		if got := d.shootAt(target); got != thrice(d.Entity(quarry)) || d.World().Sight(0).Overlap(XYZ(0, 1.55, 1.4), 0)[0].Entity != load.Entity() {
			t.Errorf("past its load, the shots hit %v", got)
		}
		d.World().Despawn(load.Entity())
		board(d.carriage, d.put(van, XYZ(2.5, 1.2, 0)))
		if got := d.shootAt(target); got != thrice(d.Entity(quarry)) {
			t.Errorf("from inside a van and behind its driver, the shots hit %v", got)
		}
	})
}

func TestARocketIsNotDrawnPastACrateAtRest(t *testing.T) {
	t.Parallel()
	d := newDepot(1)
	d.play(t, func() {
		d.put(d.crate, XYZ(0, 1.5, 2), physics.Fixed())
		d.Wait(1)
		d.rocket.Fire(d.View(shooter), gait.Aim{})
		furthest := 0.0
		d.EveryFrame(1, func() {
			for flight := range d.rocket.Flying(d.View(shooter)) {
				furthest = max(furthest, flight.Pos.Z)
			}
		})
		if furthest < 1 || furthest > 1.5 {
			t.Errorf("it was drawn %.2f m out", furthest)
		}
	})
}
