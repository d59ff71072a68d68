package physics_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

// scenes are what a lone player is given to play with, in a yard 16 m across.
var scenes = map[string]func(y *yard, r *gait.Room){
	"a ball": func(y *yard, r *gait.Room) { _, _ = y.ball.Spawn(r, physics.State{Pos: XYZ(0, 2, 2)}) },
	"a pile of crates": func(y *yard, r *gait.Room) {
		for row := range 5 {
			for i := range 5 - row {
				_, _ = y.crate.Spawn(r, physics.State{Pos: XYZ(1.05*(float64(i)+float64(row)/2-2), 0.5+float64(row), 2)})
			}
		}
	},
	"a sled and a ball": func(y *yard, r *gait.Room) {
		_, _ = y.sled.Spawn(r, physics.State{Pos: XYZ(0, 0.25, 0)})
		_, _ = y.ball.Spawn(r, physics.State{Pos: XYZ(0, 2, 4)})
	},
}

// romp has players run at a scene's bodies on the bad link, sending any command now and then.
func romp(t *testing.T, scene string, seed int64, seconds float64, players int) (*yard, lab.Scenario, lab.Options, func(*Run) int) {
	y := newYard(func(y *yard) {
		y.OnLevel(func(r *gait.Room) { scenes[scene](y, r) })
		y.EachTick(gait.AfterSteps, "fuses", func(r *gait.Room) {
			for b := range y.grenade.All(r) {
				// One that went off near the player would be a surprise, and rightly a correction.
				_, at := b.Thrown()
				if r.Now()-at > 120 && players > 1 {
					r.Despawn(b.Entity())
				}
			}
		})
	})
	s := lab.Scenario{Seconds: seconds, Seed: seed, Link: BadLink, Players: []lab.Player{{Count: players, Bot: "romp", Spawn: new(XYZ(0, 0, -3)), Area: 12, Trace: new(false)}}}
	return y, s, lab.Options{Game: y.Game, Level: walled(t, 8)}, func(r *Run) (accepted int) {
		random, thrown := rand.New(rand.NewPCG(uint64(seed), 1)), 0
		for r.RunUntil(2); r.Now() < seconds; r.Wait(0.4) {
			// A bot that only wanders soon leaves every body in a corner.
			if bodies := slices.Collect(physics.Drawn(r.View(0))); len(bodies) > 0 {
				way := bodies[int(r.Now()/5)%len(bodies)].Pos.Sub(r.OnScreen(0, r.Entity(0)).Pos).Ground()
				yaw := way.Yaw() + 0.4*random.NormFloat64()
				r.MustDo(lab.Action{Do: "face", Yaw: geom.Degrees(yaw)})
				r.MustDo(lab.Action{Do: "move", Dir: geom.Heading(yaw), Run: true})
			}
			if random.IntN(8) == 0 {
				r.MustDo(lab.Action{Do: "jump", Hold: 0.3})
			}
			command := [...]*gait.PredictedCommand[gait.None, gait.None]{y.kick, y.kick, y.grab, y.ride, y.throw}[random.IntN(5)]
			if command == y.throw {
				thrown++
				if thrown > 3 && players == 1 {
					continue
				}
			}
			command.Send(r.View(random.IntN(players)), gait.None{}).Then(func(_ gait.None, err error) {
				if err == nil {
					accepted++
				}
			})
		}
		return accepted
	}
}

func TestALonePlayerWithBodiesIsNeverCorrected(t *testing.T) {
	t.Parallel()
	seconds := sweep.Size(30.0, 600)
	for scene := range scenes {
		t.Run(scene, func(t *testing.T) {
			t.Parallel()
			for seed := range sweep.Seeds(20) {
				_, s, o, play := romp(t, scene, seed, seconds, 1)
				o.Unchecked = true // the test of recordings runs that check, which takes most of the time
				r := Start(t, s, o)
				if accepted := play(r); accepted < int(seconds/8) {
					t.Errorf("seed %d: only %d commands found anything", seed, accepted)
				}
				for _, row := range r.Corrections(0) {
					t.Errorf("seed %d, at %.2f s: %v", seed, row.T, row.Correction)
					break
				}
				for b := range physics.All(r.World()) {
					if pos := b.State().Pos; !(geom.Box{Min: XYZ(-8, 0, -8), Max: XYZ(8, 30, 8)}).Contains(pos) {
						t.Errorf("seed %d: body %d has got out, to %v", seed, b.Entity(), pos)
					}
				}
			}
		})
	}
}

func TestPlayWithBodiesIsRecordedExactly(t *testing.T) {
	t.Parallel()
	for scene := range scenes {
		_, s, o, play := romp(t, scene, 1, 10, 3)
		s.Room.Blocking = true
		PlayRecorded(t, s, o, func(r *Run) { play(r) })
	}
}
