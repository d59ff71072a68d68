package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

func TestForcesImpulsesAndGravityScaleFollowNewton(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, *Origin)
	b := put(r, y.crate, XYZ(0, 20, 0), physics.Mass(4), physics.GravityScale(0))
	b.Impulse(XYZ(8, 0, 0))
	for range 60 {
		b.Force(XYZ(0, 0, 12))
		b.Torque(XYZ(0, 2, 0))
		r.Wait(1.0 / 60)
	}
	// A cube of 4 kg and 1 m has a moment of inertia of 2/3.
	if s := b.State(); s.Velocity.Sub(XYZ(2, 0, 3)).Len() > 0.02 || s.Spin.Sub(XYZ(0, 3, 0)).Len() > 0.02 || s.Pos.Y != 20 {
		t.Errorf("it is %+v", s)
	}
}

func TestABodyIsAnEntityWithTraitsAndAPose(t *testing.T) {
	t.Parallel()
	type paint struct{ Colour uint8 }
	var painted *gait.Trait[paint]
	y := newYard(func(y *yard) { painted = gait.NewTrait(y.Game, "paint", paint{}) })
	r := y.start(t, BadLink, *Origin, XYZ(30, 0, 30))
	crate := put(r, y.crate, XYZ(3, 0.5, 0))
	Must(t, painted.Set(r.World(), crate.Entity(), paint{7}))
	r.World().SetPose(crate.Entity(), gait.Pose{}) // which is for props
	r.Wait(2)
	for i, w := range []gait.World{r.View(0), r.View(1), r.World()} {
		value, _ := painted.Get(w, crate.Entity())
		if pose, _ := w.Pose(crate.Entity()); value.Colour != 7 || pose.Kind != gait.Body || pose.Pos.Sub(XYZ(3, 0.5, 0)).Len() > 0.01 {
			t.Errorf("end %d has it at %+v, painted %d", i, pose, value.Colour)
		}
	}
	if near, far := drawn(r, 0, crate), drawn(r, 1, crate); !near.Predicted || far.Predicted || !far.Asleep || far.Kind() != "crate" || far.Shape().Size != XYZ(1, 1, 1) || len(r.Client(0).Others()) != 1 {
		t.Errorf("it is drawn as %+v from near, and %+v from far", near, far)
	}
	r.World().Despawn(crate.Entity())
	r.Wait(1)
	crate.Impulse(XYZ(1, 1, 1))
	if _, there := physics.Find(r.World(), crate.Entity()); there || len(slices.Collect(physics.Drawn(r.View(0))))+len(slices.Collect(physics.Drawn(r.View(1)))) > 0 {
		t.Error("it is still there")
	}
}

func TestAStackFallsWhenWhatHeldItUpGoes(t *testing.T) {
	t.Parallel()
	for name, remove := range map[string]func(*Run, physics.Body){
		"despawned":  func(r *Run, b physics.Body) { r.World().Despawn(b.Entity()) },
		"teleported": func(_ *Run, b physics.Body) { Must(t, b.Teleport(physics.State{Pos: XYZ(0, 0.5, 20)})) },
	} {
		y := newYard()
		r := y.start(t, CleanLink, XYZ(30, 0, 0))
		bottom, _, top := put(r, y.crate, XYZ(0, 0.5, 0)), put(r, y.crate, XYZ(0, 1.5, 0)), put(r, y.crate, XYZ(0, 2.5, 0))
		r.Wait(3)
		slept := top.State().Asleep
		remove(r, bottom)
		r.Wait(3)
		if s := top.State(); !slept || !s.Asleep || math.Abs(s.Pos.Y-1.5) > 0.02 {
			t.Errorf("%s: the top crate slept: %t; it is now %+v", name, slept, s)
		}
	}
}

func TestABodyThatFallsOutIsDespawnedUnlessAHookBringsItBack(t *testing.T) {
	t.Parallel()
	y := newYard(func(y *yard) {
		y.ball.OnFall(func(_ *gait.Room, b physics.Body) { _ = b.Teleport(physics.State{Pos: XYZ(5, 0.5, 5)}) })
	})
	r := y.start(t, CleanLink, *Origin)
	ball := put(r, y.ball, XYZ(400, 0, 0))
	put(r, y.crate, XYZ(400, 0, 9))
	r.Wait(4)
	if all := slices.Collect(physics.All(r.World())); len(all) != 1 || drawn(r, 0, ball).Pos.Sub(XYZ(5, 0.5, 5)).Len() > 0.01 {
		t.Errorf("%d bodies are left, and the ball is at %v", len(all), ball.State().Pos)
	}
}

func TestABodyOnAPlatformIsDrawnOnItFromNearAndFromFar(t *testing.T) {
	t.Parallel()
	y := newYard()
	deck := DeckLevel(t, BackAndForth(XYZ(0, 1, 0), XYZ(6, 2, 0), 10))
	players := []lab.Player{{Spawn: new(XYZ(0, 1.3, -1))}, {Spawn: new(XYZ(0, 0, 60))}}
	r := Start(t, lab.Scenario{Seconds: 20, Link: BadLink, Players: players}, lab.Options{Game: y.Game, Level: deck})
	crate := put(r, y.crate, XYZ(0, 1.7, 1), physics.Friction(1))
	r.RunUntil(3)
	r.EveryFrame(6, func() {
		want := crate.State().Pos.Sub(deck.Platforms()[0].At(int64(r.Room().Now()), 60).Pos)
		for viewer := range players {
			if off := drawn(r, viewer, crate).Pos.Sub(r.Client(viewer).Platforms()[0].Pos).Sub(want).Len(); off > 0.02 {
				t.Fatalf("at %.2f s player %d draws it %.2f m from its place on the deck", r.Now(), viewer, off)
			}
		}
	})
	r.WantNoCorrection(0)
}

func TestAClientPredictsTheNearestWithinItsBudget(t *testing.T) {
	t.Parallel()
	y := newYard(func(y *yard) {
		settings := physics.DefaultSettings()
		settings.Predicted = 5
		physics.Tune(y.Game, settings)
	})
	r := y.start(t, BadLink, XYZ(0, 0, -30))
	for i := range 40 {
		put(r, y.crate, XYZ(2, 0.5, -30+1.5*float64(i)))
	}
	for _, move := range []func(*Run, int){halt, north, halt} {
		move(r, 0)
		r.Wait(3)
	}
	count, own := 0, r.Character(0).Pos
	for p := range physics.Drawn(r.View(0)) {
		if far := math.Abs(p.Pos.Z - own.Z); p.Predicted && far > 6 || !p.Predicted && far < 2 {
			t.Errorf("one that is %.1f m off is predicted: %t", far, p.Predicted)
		} else if p.Predicted {
			count++
		}
	}
	if count != 5 {
		t.Errorf("%d are predicted", count)
	}
	r.WantNoCorrection(0)
}

func TestABallThatRollsPastIsBlendedInAndOutOnItsOwnPath(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, BadLink, XYZ(3, 0, 0))
	ball := put(r, y.ball, XYZ(0, 0.5, -38), physics.Friction(0), physics.Damping(0, 0))
	ball.SetVelocity(XYZ(0, 0, 8), geom.Vec3{})
	from := r.Room().Now()
	r.Wait(0.6)
	var states []bool
	last := drawn(r, 0, ball)
	r.EveryFrame(8.5, func() {
		p := drawn(r, 0, ball)
		truth := -38 + 8*(float64(p.Tick-from)+p.Fraction)/60
		if stride := p.Pos.Z - last.Pos.Z; stride < 0.05 || stride > 0.28 || math.Abs(p.Pos.Z-truth) > 0.03 {
			t.Fatalf("at %.2f s it moved %.3f m in a frame, to %.3f m from its path", r.Now(), stride, p.Pos.Z-truth)
		}
		last, states = p, slices.Compact(append(states, p.Predicted))
	})
	if !slices.Equal(states, []bool{false, true, false}) {
		t.Errorf("whether it was predicted went %v", states)
	}
}

func TestALonePlayersBallWaitsWithIt(t *testing.T) {
	t.Parallel()
	y := newYard()
	r := y.start(t, CleanLink, XYZ(0, 0, -30))
	put(r, y.ball, XYZ(0, 0.5, -28))
	r.Wait(2)
	north(r, 0)
	for range 8 {
		r.Wait(0.5)
		r.MustDo(lab.Action{Do: "outage", Seconds: 0.2})
		y.kick.Send(r.View(0), gait.None{})
	}
	r.Wait(1)
	if late := r.Session(0).Stats().Late; late < 20 {
		t.Errorf("it waited for only %d ticks", late)
	}
	r.WantNoCorrection(0)
}

func TestSleepingBodiesCostNoBytesEvenWhenPredicted(t *testing.T) {
	t.Parallel()
	bytes := func(crates int) int64 {
		y := newYard()
		r := y.start(t, CleanLink, *Origin)
		for i := range crates {
			put(r, y.crate, XYZ(2+1.2*float64(i%15), 0.5, 1.2*float64(i/15)))
		}
		r.Wait(4)
		before := r.Client(0).Stats().BytesDown
		r.Wait(1)
		return r.Client(0).Stats().BytesDown - before
	}
	// One run of still slots says that nothing has changed, and its length takes a few bits more.
	if few, many := bytes(1), bytes(250); many > few+2*20 {
		t.Errorf("a second takes %d bytes with one crate, and %d with 250", few, many)
	}
}

func TestAReplayLeavesAloneWhatNoMispredictionComesNear(t *testing.T) {
	t.Parallel()
	steps := 0
	var top *physics.Kind
	y := newYard(func(y *yard) {
		top = physics.NewKind(y.Game, "top", physics.Sphere(0.5), physics.Friction(0))
		top.Forces(func(physics.Forces) { steps++ })
	})
	s := lab.Scenario{Seconds: 9, Link: BadLink, Room: lab.Room{Blocking: true}, Players: []lab.Player{{Spawn: Origin}, {Spawn: new(XYZ(-6, 0, 0)), Bot: "weave", Area: 4}}}
	r := Start(t, s, lab.Options{Game: y.Game, Unchecked: true})
	b := put(r, top, XYZ(8, 0.5, 0))
	b.SetVelocity(geom.Vec3{}, XYZ(0, 5, 0))
	r.RunUntil(3)
	steps = 0
	r.RunUntil(8)
	// The room steps it once a tick, and so does the one client that is near enough.
	if !drawn(r, 0, b).Predicted || !r.OnScreen(0, r.Entity(1)).Predicted || steps < 590 || steps > 610 {
		t.Errorf("it was stepped %d times in 300 ticks", steps)
	}
}
