package aiming_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/aiming"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// skyward is an aim at which nothing is hit.
var skyward = gait.Aim{Yaw: 1, Pitch: 0.5}

// volley fires skyward so many times, and returns the ways that the room sent the shots.
func (g *gallery) volley(shots int, pause float64) (ways []geom.Vec3) {
	g.once(func(now time.Duration, c *client.Client) { look(now, c, skyward) })
	for range shots {
		g.gun.Fire(g.View(shooter), skyward).Then(func(shot gait.Shot, err error) {
			Must(g.T, err)
			ways = append(ways, shot.Hit.Point.Sub(shot.From).Unit())
		})
		g.Wait(pause)
	}
	g.Wait(1)
	return ways
}

func offAim(way geom.Vec3) float64 { return way.Sub(geom.Look(skyward.Yaw, skyward.Pitch)).Len() }

func TestTheShootersTracerAndVerdictAreTheRooms(t *testing.T) {
	t.Parallel()
	for name, player := range map[string]lab.Player{"predicted": {}, "with an input delay": {InputDelay: 0.1}, "an owner": {Authority: "owner"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGallery(&gait.HandlingRules{Spread: 0.02, Bloom: 0.005, Kick: 0.01, Sway: 0.01})
			player.Spawn, player.Bot, player.FPS = Origin, "game", 143
			g.scenario.Players[shooter], g.scenario.Players[victim].Bot, g.scenario.Players[victim].Area = player, "romp", 6
			g.play(t, func() {
				var tracers, verdicts []gait.Shot
				g.gun.Listen(g.View(shooter), func(_ gait.Entity, shot gait.Shot) { tracers = append(tracers, shot) })
				shots := sweep.Size(80, 2000)
				for range shots {
					g.once(func(now time.Duration, c *client.Client) {
						aim, i := g.atVictim(1.1), len(verdicts)
						verdicts = append(verdicts, gait.Shot{})
						look(now, c, aim)
						g.gun.Fire(c.View(), aim).Then(func(shot gait.Shot, _ error) { verdicts[i] = shot })
					})
					g.Wait(0.09)
				}
				g.Wait(1)
				agreed := 0
				for i, drawn := range tracers {
					if judged := verdicts[i].Hit; drawn.Hit.Entity == judged.Entity && drawn.Hit.Head == judged.Head && drawn.Hit.Point.Sub(judged.Point).Len() < 0.05 {
						agreed++
					}
				}
				t.Logf("%d of %d tracers were the room's, with %d hits", agreed, shots, len(g.hits))
				if float64(agreed) < 0.995*float64(shots) || len(g.hits) < shots/5 || len(g.hits) > shots*9/10 {
					t.Fail()
				}
				g.WantNoCorrection(2)
			})
		})
	}
}

func TestSpreadFillsItsConeAndDoesNotDependOnWhenAShotIsSent(t *testing.T) {
	t.Parallel()
	var runs [][]geom.Vec3
	for _, pause := range []float64{0.02, 0.037} {
		g := newGallery(&gait.HandlingRules{Spread: 0.1, ScaleSpread: func(*gait.Step) float64 { return 0.5 }})
		g.scenario.Link = CleanLink
		g.spend = func(s *gait.Step) bool { return s.Aim().Pitch > 0 }
		g.play(t, func() {
			// Shots that are refused use up calls' numbers, and no dice.
			for range 3 * len(runs) {
				g.gun.Fire(g.View(shooter), gait.Aim{})
			}
			g.Wait(0.5)
			runs = append(runs, g.volley(100, pause))
		})
	}
	inner, middle := 0, geom.Vec3{}
	for i, way := range runs[0] {
		if middle = middle.Add(way); offAim(way) < 0.05/math.Sqrt2 {
			inner++
		}
		if way != runs[1][i] || offAim(way) > 0.0502 {
			t.Fatalf("shot %d went %v and then %v", i, way, runs[1][i])
		}
	}
	if inner < 35 || inner > 65 || offAim(middle.Unit()) > 0.008 {
		t.Errorf("%d of 100 were in the inner half, and their middle was off by %.3f", inner, offAim(middle.Unit()))
	}
}

func TestRecoilRaisesShotsAndTheCameraAlikeAndSettles(t *testing.T) {
	t.Parallel()
	g := newGallery(&gait.HandlingRules{Kick: 0.1, Recovery: 500 * time.Millisecond})
	g.play(t, func() {
		pitch := func() float64 { return g.handling.Recoil(g.View(shooter), g.Entity(shooter)).Pitch }
		g.once(func(now time.Duration, c *client.Client) { look(now, c, skyward) })
		g.gun.Fire(g.View(shooter), skyward)
		g.Wait(0.25)
		camera, ways := pitch(), g.volley(2, 1)
		if math.Abs(camera-0.055) > 0.005 || math.Abs(offAim(ways[0])-camera) > 0.008 || offAim(ways[1]) > 0.001 || pitch() != 0 {
			t.Errorf("the camera was raised by %.3f, the next shot by %.3f and a later one by %.3f; at rest it has %g", camera, offAim(ways[0]), offAim(ways[1]), pitch())
		}
		if seen := g.handling.Recoil(g.View(victim), g.Entity(shooter)); seen.Shots != 0 {
			t.Errorf("another player knows %+v", seen)
		}
	})
}

func secretGallery(seed int64) *gallery {
	g := newGallery(&gait.HandlingRules{Spread: 0.05, SecretSpread: true})
	g.scenario.Seed, g.scenario.Link = seed, CleanLink // on which the seed changes nothing else
	return g
}

func TestSecretSpreadFollowsFromTheRoomsSeedAlone(t *testing.T) {
	t.Parallel()
	var runs [][]geom.Vec3
	for _, seed := range []int64{0, 0, 2} {
		g := secretGallery(seed)
		g.play(t, func() {
			g.gun.Listen(g.View(shooter), func(_ gait.Entity, shot gait.Shot) {
				if off := offAim(shot.Hit.Point.Sub(shot.From).Unit()); off > 0.001 {
					t.Errorf("the shooter's own tracer is off by %.3f", off)
				}
			})
			runs = append(runs, g.volley(20, 0.05))
			g.WantNoCorrection(2)
		})
	}
	if !slices.Equal(runs[0], runs[1]) {
		t.Error("one seed gave two patterns")
	}
	for i, way := range runs[0] {
		if way == runs[2][i] || offAim(way) > 0.0502 {
			t.Errorf("shot %d went %v, and with another seed %v", i, way, runs[2][i])
		}
	}
}

func TestTheSecretSeedMovesWithACheckpoint(t *testing.T) {
	t.Parallel()
	config := func(seed uint64) room.Config {
		return room.Config{Game: secretGallery(0).options.Game, Level: level.Flat(), Seed: seed}
	}
	open := func(seed uint64) []byte {
		r, err := room.New(config(seed))
		Must(t, err)
		return r.Checkpoint()
	}
	restored, err := room.Restore(config(2), open(math.MaxUint64))
	Must(t, err)
	dice := func(r *room.Room) world.Dice { return aiming.SecretDice((*world.Room)(r.World()), 7) }
	for seed, same := range map[uint64]bool{math.MaxUint64: true, 2: false} {
		r, err := room.New(config(seed))
		Must(t, err)
		if (dice(r) == dice(restored)) != same {
			t.Errorf("like a room with seed %d: %t", seed, !same)
		}
	}
}

func TestARoomWithNoSeedKeepsItsSpreadSecret(t *testing.T) {
	t.Parallel()
	dice := func() world.Dice {
		r, err := room.New(room.Config{Game: secretGallery(0).options.Game, Level: level.Flat()})
		Must(t, err)
		return aiming.SecretDice((*world.Room)(r.World()), 7)
	}
	if first, second := dice(), dice(); first == second {
		t.Error("anyone can open a room with the same spread")
	}
}

func TestARocketIsDrawnWhereItsSpreadTakesIt(t *testing.T) {
	t.Parallel()
	for _, secret := range []bool{false, true} {
		g := newGallery(&gait.HandlingRules{Spread: 0.3, SecretSpread: secret})
		g.play(t, func() {
			g.once(func(now time.Duration, c *client.Client) { look(now, c, skyward) })
			g.rocket.Fire(g.View(shooter), skyward)
			var drawn []geom.Vec3
			g.EveryFrame(2, func() {
				for flight := range g.rocket.Flying(g.View(shooter)) {
					drawn = append(drawn, flight.Velocity.Unit())
				}
			})
			flown := g.blasts[0].Point.Sub(g.Client(shooter).Eye()).Unit()
			if first, last := drawn[0].Sub(flown).Len(), drawn[len(drawn)-1].Sub(flown).Len(); offAim(flown) < 0.01 || last > 0.001 || (first > 0.001) != secret {
				t.Errorf("secret %t: it strayed by %.3f, and was drawn %.3f and then %.3f off that", secret, offAim(flown), first, last)
			}
			g.WantNoCorrection(2)
		})
	}
}

func TestWrongWeaponsAreExplained(t *testing.T) {
	t.Parallel()
	foreign := gait.NewHandling(gait.NewGame("other", ""), "h", gait.HandlingRules{})
	for want, declare := range map[string]func(*gait.Game){
		"in radians":        func(g *gait.Game) { gait.NewHitscan(g, "w", gait.Weapon{AimWithin: 5}) },
		"for the same game": func(g *gait.Game) { gait.NewProjectile(g, "w", gait.Ballistics{Handling: foreign}) },
		"from 0 to 1":       func(g *gait.Game) { gait.NewHandling(g, "h", gait.HandlingRules{Kick: math.NaN()}) },
		"TrustClient": func(g *gait.Game) {
			gait.NewHitscan(g, "w", gait.Weapon{TrustClient: true, Handling: gait.NewHandling(g, "h", gait.HandlingRules{})})
		},
	} {
		_, err := room.New(room.Config{Game: gait.NewGame("test", "", declare), Level: level.Flat()})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
