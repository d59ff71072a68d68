package physics_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
)

func TestAKickMovesTheBallWithinATickAndAFrame(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, *Origin)
	ball := put(r, y.ball, XYZ(0, 0.5, 1.5))
	r.Wait(3)
	before, pressed := drawn(r, 0, ball), r.Now()
	var results Results
	Collect(&results, y.kick.Send(r.View(0), gait.None{}))
	for drawn(r, 0, ball).Pos == before.Pos && r.Now() < pressed+1 {
		r.Wait(0.0005)
	}
	took := r.Now() - pressed
	t.Logf("the ball moved after %.1f ms", took*1000)
	if !before.Asleep || !before.Predicted || took > 2.0/60+0.0005 {
		t.Errorf("it was %+v, and moved after %.1f ms", before, took*1000)
	}
	r.Wait(2)
	results.Want(t, "{}")
	r.WantNoCorrection(0)
}

func TestARunnerDribblesABallAndIsNeverDrawnInsideIt(t *testing.T) {
	t.Parallel()
	for _, radius := range []float64{0.11, 0.5, 1.2} {
		y := newYard()
		r := y.start(t, BadLink, XYZ(0, 0, -30))
		ball := put(r, y.ball, XYZ(0, radius, -25), physics.Shaped(physics.Sphere(radius)))
		r.Wait(2)
		north(r, 0)
		rest, deepest, closest := drawn(r, 0, ball).Pos, math.Inf(-1), math.Inf(1)
		r.EveryFrame(5, func() {
			own, at := r.OnScreen(0, r.Entity(0)).Pos, drawn(r, 0, ball).Pos
			own.Y = geom.Clamp(at.Y, own.Y+0.4, own.Y+1.4)
			gap := at.Sub(own).Len() - radius - 0.4
			deepest = max(deepest, -gap)
			if at == rest {
				closest = gap
			}
		})
		t.Logf("radius %g: overlap %.4f m; last drawn at rest %.3f m away", radius, deepest, closest)
		if own := r.Character(0).Pos; deepest > 0.05 || closest > 2*6.0/60 || own.Z < -2 || own.Y > 0.01 || ball.State().Pos.Z < own.Z {
			t.Errorf("radius %g: the runner is at %v and the ball at %v", radius, own, ball.State().Pos)
		}
		r.WantNoCorrection(0)
	}
}

func TestACharacterPushesWhatIsLightAndIsStoppedByWhatIsHeavy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ mass, least, most float64 }{{1, 12, 24}, {20, 12, 24}, {120, 1, 18}, {300, 0, 0.8}, {5000, 0, 0.01}} {
		y := newYard()
		r := y.start(t, BadLink, XYZ(0, 0, -20))
		crate := put(r, y.crate, XYZ(0, 0.5, -17), physics.Mass(c.mass), physics.Shaped(physics.Box(2, 1, 2)))
		r.Wait(2)
		north(r, 0)
		r.Wait(4)
		went, own := crate.State().Pos.Z+17, r.Character(0)
		if went < c.least || went > c.most || crate.State().Pos.Z-own.Pos.Z < 1.38 || (own.Locomotion == move.Running) != (c.mass <= 20) && c.mass != 120 {
			t.Errorf("a crate of %g kg went %.2f m, and is %.2f m from its pusher, whose locomotion is %v", c.mass, went, crate.State().Pos.Z-own.Pos.Z, own.Locomotion)
		}
		r.WantNoCorrection(0)
	}
}

func TestACharacterStandsOnABodyRidesItAndJumpsOffWithItsSpeed(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, *Origin)
	raft := put(r, y.crate, XYZ(0, 0.25, -10), physics.Mass(300), physics.Friction(0), physics.Shaped(physics.Box(3, 0.5, 3)))
	r.World().Teleport(r.Entity(0), XYZ(0.5, 0.6, -10), 0)
	r.Wait(3)
	if own := r.Character(0); !own.Grounded || math.Abs(own.Pos.Y-0.5) > 0.01 || !raft.State().Asleep {
		t.Fatalf("it is at %v, on a raft that is %+v", own.Pos, raft.State())
	}
	raft.SetVelocity(XYZ(0, 0, 4), geom.Vec3{})
	r.Wait(1)
	settled := r.Now()
	place := func() geom.Vec3 { return r.OnScreen(0, r.Entity(0)).Pos.Sub(drawn(r, 0, raft).Pos) }
	first := place()
	r.EveryFrame(2, func() {
		if off := place().Sub(first).Len(); off > 0.02 {
			t.Fatalf("at %.2f s it has slipped by %.3f m", r.Now(), off)
		}
	})
	r.MustDo(lab.Action{Do: "jump"})
	r.Wait(0.5)
	if place().Y < 1 {
		t.Errorf("it has not jumped: %v", place())
	}
	r.Wait(1.5)
	if off := place().Sub(first).Len(); off > 0.15 || raft.State().Pos.Z < 8 {
		t.Errorf("it landed %.2f m from where it jumped, on a raft at %v", off, raft.State().Pos)
	}
	r.WantNoCorrection(settled)
}

func TestACharacterCanStandOnALightCrate(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, *Origin)
	crate := put(r, y.crate, XYZ(5, 0.5, 0), physics.Mass(1))
	r.World().Teleport(r.Entity(0), XYZ(5.2, 2, 0), 0)
	r.Wait(4)
	if own := r.Character(0); math.Abs(own.Pos.Y-1) > 0.01 || !crate.State().Asleep || crate.State().Pos.Sub(XYZ(5, 0.5, 0)).Len() > 0.02 {
		t.Errorf("it is at %v, and the crate is %+v", own.Pos, crate.State())
	}
}

func TestAFastBodyShovesACharacterButNotThroughAWall(t *testing.T) {
	t.Parallel()
	for _, z := range []float64{0, 39} {
		y := newYard()
		r := y.start(t, BadLink, XYZ(0, 0, z))
		ram := put(r, y.crate, XYZ(0, 1, z-20), physics.Mass(500), physics.Friction(0), physics.Shaped(physics.Box(4, 2, 2)))
		ram.SetVelocity(XYZ(0, 0, 15), geom.Vec3{})
		deepest := 0.0
		r.EveryFrame(2, func() {
			if own := r.Character(0); own.Tick == r.Room().Now() {
				deepest = max(deepest, ram.State().Pos.Z+1.4-own.Pos.Z)
			}
		})
		t.Logf("from %g: it sank %.3f m into the character", z, deepest)
		if own := r.Character(0).Pos; own.Z < min(z+3, 39.5) || own.Z > 39.61 || deepest > 0.3 || ram.State().Pos.Z+1.37 > own.Z {
			t.Errorf("from %g the character went to %v, and the ram to %v", z, own, ram.State().Pos)
		}
		r.WantNoCorrection(0)
	}
}

func TestOneTeleportedIntoABodyGetsOut(t *testing.T) {
	t.Parallel()
	for _, option := range []physics.Option{physics.Mass(1), physics.Mass(1000), physics.Fixed()} {
		y := newYard()
		r := y.start(t, CleanLink, *Origin)
		block := put(r, y.crate, XYZ(10, 1.5, 0), option, physics.Shaped(physics.Box(2, 3, 2)))
		r.World().Teleport(r.Entity(0), XYZ(10.3, 0, 0), 0)
		r.Wait(3)
		if apart := r.Character(0).Pos.Sub(block.State().Pos).Ground().Len(); apart < 1.38 || apart > 8 {
			t.Errorf("it is %.2f m from the middle of a block of %g kg", apart, block.Mass())
		}
	}
}

func TestACrateIsGrabbedCarriedAndThrown(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, XYZ(0, 0, -20), XYZ(30, 0, 0))
	crate, anvil := put(r, y.crate, XYZ(0, 0.5, -18.5)), put(r, y.crate, XYZ(30, 0.5, 1.5), physics.Mass(500))
	r.Wait(2)
	var results Results
	Collect(&results, y.grab.Send(r.View(0), gait.None{}))
	r.Wait(1)
	Collect(&results, y.grab.Send(r.View(1), gait.None{}))
	north(r, 0)
	r.Wait(0.5)
	r.EveryFrame(2, func() {
		if off := drawn(r, 0, crate).Pos.Sub(r.OnScreen(0, r.Entity(0)).Pos); math.Abs(off.Z-1.37) > 0.05 || math.Abs(off.Y-1.08) > 0.05 {
			t.Fatalf("at %.2f s it is carried at %v", r.Now(), off)
		}
	})
	if crate.Holder() != r.Entity(0) || drawn(r, 1, crate).Holder() != r.Entity(0) || anvil.Holder() != 0 {
		t.Errorf("the room has it held by %d, and the watcher by %d", crate.Holder(), drawn(r, 1, crate).Holder())
	}
	halt(r, 0)
	Collect(&results, y.grab.Send(r.View(0), gait.None{}))
	r.Wait(4)
	if far := crate.State().Pos.Z - r.Character(0).Pos.Z; far < 5 || crate.Holder() != 0 || drawn(r, 1, crate).Holder() != 0 {
		t.Errorf("it was thrown %.1f m, and is held by %d", far, crate.Holder())
	}
	results.Want(t, "{}", string(nothingThere), "{}")
	r.WantNoCorrection(0)
}

func TestACarriedCrateStopsAtAWallAndIsDroppedAtADeath(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(0, 0, 35))
	crate := put(r, y.crate, XYZ(0, 0.5, 36.5))
	if !crate.Grab(r.Entity(0)) {
		t.Fatal("the room could not hand it over")
	}
	north(r, 0)
	r.Wait(3)
	if z := crate.State().Pos.Z; z > 39.52 || crate.Holder() == 0 {
		t.Errorf("it is at %.2f m, held by %d", z, crate.Holder())
	}
	r.World().Kill(r.Entity(0))
	r.Wait(3)
	if crate.Holder() != 0 || crate.State().Pos.Y > 0.51 {
		t.Errorf("it is at %v, held by %d", crate.State().Pos, crate.Holder())
	}
}

func TestAGrenadeLeavesAtOnceBouncesAndIsDrawnOnlyOnce(t *testing.T) {
	t.Parallel()
	var bounces *physics.Impacts
	spawned := 0
	y := newYard(func(y *yard) {
		bounces = y.grenade.Impacts()
		y.grenade.OnSpawn(func(*gait.Room, physics.Body) { spawned++ })
	})
	r := y.start(t, BadLink, *Origin)
	var heard []float64
	bounces.Listen(r.View(0), func(i physics.Impact) { heard = append(heard, i.Speed) })
	y.throw.Send(r.View(0), gait.None{})
	r.Wait(2.0 / 60)
	var path []physics.Picture
	r.EveryFrame(1.6, func() {
		count := len(path)
		for p := range y.grenade.Drawn(r.View(0)) {
			path = append(path, p)
		}
		if len(path) != count+1 {
			t.Fatalf("at %.3f s it is drawn %d times", r.Now(), len(path)-count)
		}
	})
	rose := false
	for i := 1; i < len(path); i++ {
		stride := path[i].Pos.Sub(path[i-1].Pos)
		rose = rose || i > 45 && stride.Y > 0.02
		if stride.Z < 0 || stride.Z > 0.15 {
			t.Errorf("frame %d moves it by %v", i, stride)
		}
	}
	last := path[len(path)-1]
	if by, _ := last.Thrown(); !rose || path[0].Entity != 0 || last.Entity == 0 || by != r.Entity(0) || spawned != 1 || len(heard) != 2 {
		t.Errorf("it bounced: %t; it was entity %d and then %d; %d were spawned; its impacts were at %.1f m/s", rose, path[0].Entity, last.Entity, spawned, heard)
	}
	r.WantNoCorrection(0)
}

func TestAGrenadeThrownAgainstAWallStaysOnItsThrowersSide(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(0, 0, 39.6))
	y.throw.Send(r.View(0), gait.None{})
	r.Wait(2)
	count := 0
	for b := range y.grenade.All(r.World()) {
		count++
		if b.State().Pos.Z > 40 {
			t.Errorf("it is at %v", b.State().Pos)
		}
	}
	if count != 1 {
		t.Errorf("there are %d", count)
	}
}

func TestARefusedCommandLeavesBodiesAlone(t *testing.T) {
	t.Parallel()
	var feint *gait.PredictedCommand[gait.None, gait.None]
	y := newYard(func(y *yard) {
		feint = gait.NewPredictedCommand[gait.None, gait.None](y.Game, "feint", gait.Refusals(nothingThere))
		feint.Handle(func(s *gait.Step, _ gait.None) error {
			physics.Near(s, 1)[0].Impulse(XYZ(0, 10, 0))
			y.grenade.Throw(s, physics.State{Pos: s.Eye()})
			return nothingThere
		})
	})
	r := y.start(t, CleanLink, *Origin)
	ball := put(r, y.ball, XYZ(0, 0.5, 1.5))
	r.Wait(2)
	feint.Send(r.View(0), gait.None{})
	r.EveryFrame(1, func() {
		for p := range physics.Drawn(r.View(0)) {
			if !p.Asleep || !ball.State().Asleep || p.Entity != ball.Entity() {
				t.Fatalf("at %.2f s there is %+v", r.Now(), p)
			}
		}
	})
}

func TestABodyBehindAWallIsOutOfReach(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(0, 0, 39.5))
	put(r, y.ball, XYZ(0, 0.5, 40.6))
	r.Wait(1)
	var results Results
	Collect(&results, y.kick.Send(r.View(0), gait.None{}))
	r.Wait(1)
	results.Want(t, string(nothingThere))
}
