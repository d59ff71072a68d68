package rigs_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/rig"
)

type scene struct {
	name string
	// prepare comes before the room starts, and arrange returns the target, if that is not the quarry.
	prepare func(*firingRange)
	arrange func(*firingRange) gait.Entity
}

func wander(f *firingRange) {
	f.scenario.Players[quarry].Bot, f.scenario.Players[quarry].Area = "wander", 5
}

func display(change func(*client.Display)) func(*firingRange) {
	return func(f *firingRange) {
		d := client.DefaultDisplay()
		change(&d)
		f.scenario.Players[shooter].Display = &d
	}
}

var scenes = []scene{
	{name: "standing"},
	{name: "wandering", prepare: wander},
	{name: "moved by its owner", prepare: func(f *firingRange) {
		wander(f)
		f.scenario.Players[quarry].Authority = "owner"
	}},
	{name: "an NPC", arrange: func(f *firingRange) gait.Entity {
		npc := f.NewNPC(XYZ(-15, 0, 4))
		f.World().Steer(npc, gait.Input{Move: East, Yaw: 2})
		return npc
	}},
	{name: "predicted", prepare: func(f *firingRange) {
		f.scenario.Room.Blocking, f.scenario.Players[shooter].Spawn = true, &geom.Vec3{Z: 3}
	}, arrange: func(f *firingRange) gait.Entity {
		if !f.OnScreen(shooter, f.Entity(quarry)).Predicted {
			f.T.Error("it is not predicted")
		}
		return f.Entity(quarry)
	}},
	{name: "running into prediction and out", prepare: func(f *firingRange) {
		f.scenario.Room.Blocking, f.scenario.Players[quarry].Spawn = true, &geom.Vec3{X: -20, Z: 9}
	}, arrange: func(f *firingRange) gait.Entity {
		f.MustDo(lab.Action{Do: "move", Player: quarry, Dir: East, Run: true})
		return f.Entity(quarry)
	}},
	{name: "attached", prepare: func(f *firingRange) {
		f.scenario.Players[bystander] = lab.Player{Spawn: &geom.Vec3{X: 3}, Bot: "wander", Area: 5, Trace: new(false)}
	}, arrange: func(f *firingRange) gait.Entity {
		Must(f.T, f.riding.Attach(f.World(), f.Entity(quarry), gait.Mount{Parent: f.Entity(bystander), Offset: XYZ(0.3, 1.9, -0.5), Yaw: 1}))
		return f.Entity(quarry)
	}},
	{name: "of its own size", prepare: wander, arrange: func(f *firingRange) gait.Entity {
		grow(f, f.Entity(quarry))
		return f.Entity(quarry)
	}},
	{name: "from a thin client", prepare: func(f *firingRange) { f.scenario.Players[shooter].Thin = true }},
	{name: "with an input delay", prepare: display(func(d *client.Display) { d.InputDelay = client.MaxInputDelay })},
	{name: "with no interpolation", prepare: display(func(d *client.Display) { d.NoInterpolation = true })},
	{name: "in a room that hides", prepare: func(f *firingRange) { f.scenario.Room.HideBehindWalls = true }},
}

// grow makes a character half as tall again.
func grow(f *firingRange, e gait.Entity) {
	Must(f.T, f.World().SetParams(e, func(p *move.Params) { p.Height *= 1.5 }))
}

// shootHeads fires at a target that changes its clip or its rate about twice a second, from the room and from its own steps.
func (s scene) shootHeads(t *testing.T, got *tally, baked rig.Baked, seed int64, shots int) {
	f, dice := newRange(baked, seed, gait.Weapon{}), rand.New(rand.NewPCG(uint64(seed), 1))
	if s.prepare != nil {
		s.prepare(f)
	}
	f.play(t, func() {
		target := f.Entity(quarry)
		if s.arrange != nil {
			target = s.arrange(f)
		}
		f.clips[0].LoopOn(f.World(), target, 1)
		f.Wait(1)
		for range shots {
			f.Wait(0.083)
			switch clip := dice.IntN(len(f.clips)) * min(dice.IntN(4), 1); dice.IntN(18) {
			case 0, 1:
				f.clips[clip].LoopOn(f.World(), target, 0.5+1.5*dice.Float64())
			case 2:
				f.perform.Send(f.View(quarry), Count{N: clip})
			}
			got.fire(f, target, dice, 1.3)
		}
		f.Wait(1)
	})
}

func TestShotsAtASwayingHeadGetTheShootersVerdict(t *testing.T) {
	t.Parallel()
	var all tally
	baked := testmodels.Bake(t)
	for i, s := range scenes {
		var got tally
		for seed := range sweep.Size[int64](1, 10) {
			s.shootHeads(t, &got, baked, 100*int64(i)+seed, sweep.Size(60, 100))
		}
		got.want(t, s.name, sweep.Size(0.96, 0.99))
		all = tally{all.shots + got.shots, all.heads + got.heads, all.agreed + got.agreed}
	}
	all.want(t, "in all", 0.995)
}

func TestShotsAtRealCharactersHeadsGetTheShootersVerdict(t *testing.T) {
	t.Parallel()
	for _, name := range testmodels.Real {
		model, err := load.RigFile(testmodels.Path(t, name), load.RigOptions{Height: 1.8})
		Must(t, err)
		var got tally
		for seed := range sweep.Size[int64](2, 3*int64(len(scenes))) {
			scenes[seed%int64(len(scenes))].shootHeads(t, &got, model.Baked, seed, 100)
		}
		got.want(t, name, 0.995)
	}
}

// The aim comes from the model's measurements and the clip's time, as a page's picture would, and not from the capsules.
func TestAHeadIsHitWhereThePageDrawsIt(t *testing.T) {
	t.Parallel()
	f, heads := newRange(testmodels.Bake(t), 1, gait.Weapon{}), 0
	f.play(t, func() {
		grow(f, f.Entity(quarry))
		f.MustDo(lab.Action{Do: "move", Player: quarry, Dir: geom.Vec2{X: 0.1, Y: -0.2}})
		f.clips[0].LoopOn(f.World(), f.Entity(quarry), 1)
		f.Wait(1)
		for range 50 {
			f.Wait(0.11)
			playing, _ := f.View(shooter).Playback(f.Entity(quarry))
			drawn := f.OnScreen(shooter, f.Entity(quarry))
			aside := testmodels.Sway * max(min(4*playing.Time, 2-4*playing.Time), 4*playing.Time-4)
			head := geom.Placement{Pos: drawn.Pos, Yaw: drawn.Yaw}.World(XYZ(aside, testmodels.HeadHeight, 0).Scale(1.5))
			f.gun.Fire(f.View(shooter), gait.AimAt(f.Client(shooter).Eye(), head)).Then(func(shot gait.Shot, _ error) {
				if off := shot.Hit.Point.Sub(head).Len() / 1.5; shot.Hit.Head && shot.Hit.Part == "Head" && off > 0.14 && off < 0.16 {
					heads++
				}
			})
		}
		f.Wait(1)
	})
	if heads != 50 {
		t.Errorf("%d of 50 were headshots", heads)
	}
}

func TestEveryWeaponNamesALimbFarOutsideTheCapsule(t *testing.T) {
	t.Parallel()
	for _, trust := range []bool{false, true} {
		f := newRange(testmodels.Bake(t), 1, gait.Weapon{TrustClient: trust})
		f.play(t, func() {
			// These are all nearer to the line of fire than the quarry's axis is.
			for i := range 6 {
				f.NewNPC(XYZ(2.8, 0, 2+float64(i)))
			}
			f.clips[0].LoopOn(f.World(), f.Entity(quarry), 1)
			f.Wait(1)
			hand := XYZ(2.1, testmodels.ArmHeight, 0)
			hits, aim := map[string]gait.Hit{}, gait.AimAt(f.Client(shooter).Eye(), hand)
			f.gun.Listen(f.View(shooter), func(_ gait.Entity, s gait.Shot) { hits["the shooter's tracer"] = s.Hit })
			f.gun.Listen(f.View(bystander), func(_ gait.Entity, s gait.Shot) { hits["another's tracer"] = s.Hit })
			f.rocket.Listen(f.View(bystander), func(h gait.Hit) { hits["another's blast"] = h })
			f.gun.Fire(f.View(shooter), aim).Then(func(s gait.Shot, _ error) { hits["the verdict"] = s.Hit })
			f.rocket.Fire(f.View(shooter), aim)
			f.Wait(1.5)
			hits["the rocket"] = f.blasts[0]
			hits["the room's ball"] = f.World().Sight(0).Overlap(hand.Add(XYZ(0, 0.2, 0)), 0.15)[0]
			hits["a client's ball"] = f.View(shooter).Sight().Overlap(hand, 0.01)[0]
			for name, hit := range hits {
				if hit.Entity != f.Entity(quarry) || hit.Part != "Arm" || hit.Head || len(hits) != 7 {
					t.Errorf("of %d hits, %s is %+v", len(hits), name, hit)
				}
			}
			if arm := f.part(f.Entity(quarry), isArm); len(f.World().Sight(0).Overlap(hand.Add(XYZ(0, arm.Radius+0.16, 0)), 0.15)) > 0 {
				t.Error("a ball that is clear of the arm touches it")
			}
		})
	}
}

// Its pose is a guess at its input, so the room cannot always agree, whatever its shape.
func TestShotsAtTheHeadOfAWanderingNeighbourMostlyGetTheShootersVerdict(t *testing.T) {
	t.Parallel()
	for delay, share := range map[time.Duration]float64{0: 0.8, client.MaxInputDelay: 0.93} {
		var got tally
		for seed := range sweep.Size[int64](1, 5) {
			scene{prepare: func(f *firingRange) {
				wander(f)
				display(func(d *client.Display) { d.InputDelay = delay })(f)
				f.scenario.Room.Blocking, f.scenario.Players[shooter].Spawn = true, &geom.Vec3{Z: 5}
			}}.shootHeads(t, &got, testmodels.Bake(t), seed, 100)
		}
		got.want(t, "with an input delay of "+delay.String(), share)
	}
}
