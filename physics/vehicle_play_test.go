package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// joyride is one player on the bad link with a kart, a ball and two ramps.
type joyride struct {
	*yard
	kart      *physics.Kind
	door      *gait.PredictedCommand[gait.None, gait.None]
	boardings int
	driven    float64
}

func newJoyride(t *testing.T, seed int64, seconds float64) (*joyride, lab.Scenario, lab.Options) {
	j := &joyride{yard: newYard()}
	j.kart, j.door = newKart(j.Game, physics.DefaultVehicle()), gait.NewPredictedCommand[gait.None, gait.None](j.Game, "door", gait.Refusals(nothingThere))
	j.door.Handle(func(s *gait.Step, _ gait.None) error {
		if b, seated := physics.Ridden(s); seated {
			b.Alight(s.Entity())
		} else if b, near := j.kart.Nearest(s, 2); !near || !b.Board(s.Entity(), 0) {
			return nothingThere
		}
		return nil
	})
	j.OnLevel(func(r *gait.Room) {
		_, _ = j.kart.Spawn(r, physics.State{Pos: XYZ(0, rideHeight, 0)})
		_, _ = j.ball.Spawn(r, physics.State{Pos: XYZ(0, 2, 3)})
	})
	const half = 14
	walls := slices.Concat(ramp(half, 8, half, 1.5), ramp(3, -4, -7, 0.6))
	for _, side := range []float64{-half - 1, half} {
		walls = slices.Concat(walls, Box(XYZ(side, 0, -half), XYZ(side+1, 30, half)), Box(XYZ(-half, 0, side), XYZ(half, 30, side+1)))
	}
	s := lab.Scenario{Seconds: seconds, Seed: seed, Link: BadLink, Players: []lab.Player{{Spawn: new(XYZ(2, 0, 0)), Trace: new(false)}}}
	return j, s, lab.Options{Game: j.Game, Level: OnWideFloor(t, level.Source{Triangles: walls})}
}

// play drives at random, gets out now and then at any speed, and runs back to the kart.
func (j *joyride) play(r *Run, seed int64, seconds float64) {
	random, seated, gear := rand.New(rand.NewPCG(uint64(seed), 2)), false, 1.0
	for r.RunUntil(2); r.Now() < seconds; r.Wait(0.4) {
		kart := slices.Collect(j.kart.Drawn(r.View(0)))[0]
		if now := kart.Rider(0) != 0; now != seated {
			seated = now
			if seated {
				j.boardings++
			}
		}
		way := kart.Pos.Sub(r.OnScreen(0, r.Entity(0)).Pos).Ground().Limit(1)
		if seated {
			j.driven += 0.4 * kart.Velocity.Len()
			r.MustDo(lab.Action{Do: "face", Yaw: 80*random.Float64() - 40})
			gear = math.Copysign(1, gear*(kart.Velocity.Len()+random.Float64()-0.7)) // it mostly changes gear when it is stuck
			way = geom.Heading(0.6 * random.NormFloat64()).Scale(gear)
		}
		r.MustDo(lab.Action{Do: "move", Dir: way, Run: true})
		if random.IntN(8) == 0 {
			r.MustDo(lab.Action{Do: "jump", Hold: 0.3})
		}
		if !seated || random.IntN(15) == 0 {
			j.door.Send(r.View(0), gait.None{})
		}
	}
}

func TestALonePlayerWithAKartIsNeverCorrected(t *testing.T) {
	t.Parallel()
	seconds := sweep.Size(20.0, 600)
	for seed := range sweep.Seeds(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			j, s, o := newJoyride(t, seed, seconds)
			r := Start(t, s, o)
			j.play(r, seed, seconds)
			t.Logf("it got in %d times, and drove %.0f m", j.boardings, j.driven)
			if j.boardings < 1+int(seconds/40) || j.driven < seconds {
				t.Error("that is too little")
			}
			if all := r.Corrections(0); len(all) > 0 {
				t.Errorf("%d corrections, the first at %.2f s: %v", len(all), all[0].T, all[0].Correction)
			}
			if result := r.Result(); !result.OK {
				t.Error(result.Problems)
			}
		})
	}
}

func TestADriveIsRecordedExactly(t *testing.T) {
	t.Parallel()
	j, s, o := newJoyride(t, 1, 10)
	PlayRecorded(t, s, o, func(r *Run) { j.play(r, 1, 10) })
}
