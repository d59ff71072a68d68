package solids_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
)

// The shooter is too far from the wall, the gate and the door to be waited for, so it hears of each change late.
func TestAShotIsJudgedAgainstTheSolidsThatItsShooterSaw(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(20) {
		s, scenario := newSite(gait.SolidRules{}), Pair(BadLink)
		gun := gait.NewHitscan(s.game, "gun", gait.Weapon{Cooldown: 1})
		scenario.Seed, scenario.Players[0].Spawn, scenario.Players[1].Spawn = seed, &geom.Vec3{X: -30}, &geom.Vec3{X: 30}
		PlayRecorded(t, scenario, s.on(yard(t)), func(r *Run) {
			r.RunUntil(2)
			ends, late := map[float64]bool{}, 0
			var wall gait.SolidID
			for _, change := range []func(){
				func() { Must(t, s.RemovePart(r.World(), "gate")) },
				func() { wall = s.add(t, r, wallAt(0, 0)) },
				func() { s.Remove(r.World(), wall) },
				func() { s.build.Send(r.View(1), plan{X: 10}) },
				func() { s.build.Send(r.View(0), plan{X: -10}) },
			} {
				change()
				r.EveryFrame(0.6, func() {
					eye := r.View(0).Sight().Eye()
					seen, _ := r.View(0).Sight().Ray(eye, XYZ(1, 0, 0), 100)
					if now, _ := r.World().Sight(r.Entity(0)).Ray(eye, XYZ(1, 0, 0), 100); math.Abs(now.Point.X-seen.Point.X) > 1 {
						late++
					}
					gun.Fire(r.View(0), gait.Aim{Yaw: math.Pi / 2}).Then(func(shot gait.Shot, err error) {
						if err == nil && math.Abs(shot.Hit.Point.X-seen.Point.X) > 0.1 {
							t.Errorf("seed %d: the shooter saw it end at %v, and the room at %v", seed, seen.Point, shot.Hit.Point)
						}
						ends[math.Round(shot.Hit.Point.X)] = true
					})
				})
			}
			r.Wait(1)
			if !ends[5] || !ends[30] || !ends[0] || !ends[10] || !ends[-10] || late < 10 {
				t.Errorf("shots ended at %v, and %d were fired at an old world", ends, late)
			}
		})
	}
}

func TestASolidStopsAProjectile(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	var struck gait.SolidID
	rockets := gait.NewProjectile(s.game, "rocket", gait.Ballistics{OnHit: func(r *gait.Room, _ gait.Entity, hit gait.Hit) {
		touch, _ := r.Ray(hit.Point, hit.Point.Add(XYZ(0.1, 0, 0)))
		struck = touch.Solid
	}})
	r := Start(t, Solo(BadLink), s.on(yard(t)))
	wall := s.add(t, r, wallAt(2, 0))
	r.RunUntil(2)
	rockets.Fire(r.View(0), gait.Aim{Yaw: math.Pi / 2})
	r.EveryFrame(1, func() {
		for f := range rockets.Flying(r.View(0)) {
			if f.Pos.X > 2 {
				t.Fatalf("it is drawn at %v", f.Pos)
			}
		}
	})
	if struck != wall {
		t.Errorf("it struck solid %d", struck)
	}
}

func TestASlowPlayerDelaysOnlyTheDoorsThatItIsNear(t *testing.T) {
	t.Parallel()
	delay := func(slow geom.Vec3) float64 {
		scenario := Pair(lab.Link{RTT: 0.03}, lab.Action{Player: 1, Do: "link", Link: lab.Link{RTT: 0.4}})
		scenario.Players[1].Spawn = &slow
		r := Start(t, scenario, lab.Options{Level: DoorLevel(t)})
		r.RunUntil(5)
		r.World().Drive("door", 1)
		for door, _ := r.World().Platform("door"); door.Progress == 0; door, _ = r.World().Platform("door") {
			r.Wait(0.01)
		}
		seconds := r.Now() - 5
		r.Wait(3)
		if door, _ := r.View(1).Platform("door"); door.Progress != 1 {
			t.Errorf("the slow player has the door at %g", door.Progress)
		}
		r.WantNoCorrection(3)
		return seconds
	}
	far, near := delay(XYZ(-40, 0, 0)), delay(XYZ(4, 0, 3))
	t.Logf("the door waits %.2f s with the slow player far off, and %.2f s with it near", far, near)
	if far > 0.3 || near < 0.5 {
		t.Fail()
	}
}
