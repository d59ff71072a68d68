package physics_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

func drawnBodies(r *Run, viewer int) (all []gait.Entity) {
	for p := range physics.Drawn(r.View(viewer)) {
		all = append(all, p.Entity)
	}
	return all
}

func wantDrawn(r *Run, viewer int, want ...physics.Body) {
	r.T.Helper()
	if got := drawnBodies(r, viewer); !slices.EqualFunc(got, want, func(e gait.Entity, b physics.Body) bool { return e == b.Entity() }) {
		r.T.Errorf("at %.1f s player %d draws the bodies %v, and should draw %d", r.Now(), viewer, got, len(want))
	}
}

func TestBodiesComeIntoAViewRadiusAndLeaveIt(t *testing.T) {
	t.Parallel()
	// The smaller radius is within that in which bodies are predicted.
	for _, radius := range []float64{5, 15} {
		y, s := newYard(), Solo(BadLink)
		s.Room.ViewRadius = radius
		r := Start(t, s, lab.Options{Game: y.Game})
		near, far, always := put(r, y.crate, XYZ(2, 0.5, 0)), put(r, y.crate, XYZ(2, 0.5, radius+4)), put(r, y.crate, XYZ(0, 0.5, -90))
		r.World().SetAlwaysRelevant(always.Entity(), true)
		r.RunUntil(2)
		wantDrawn(r, 0, near, always)

		passing := put(r, y.crate, XYZ(-2, 0.5, -2*radius), physics.Friction(0))
		passing.SetVelocity(XYZ(0, 0, 2*radius), XYZ(0, 0, 0))
		r.Wait(1.2)
		wantDrawn(r, 0, near, always, passing)
		r.Wait(2)
		wantDrawn(r, 0, near, always)

		r.MustDo(lab.Action{Do: "teleport", To: new(XYZ(0, 0, radius+4))})
		r.Wait(1.5)
		wantDrawn(r, 0, far, always)
		if result := r.Result(); !result.OK || result.Corrections != 1 || drawn(r, 0, far).Pos.Sub(far.State().Pos).Len() > WireRounding {
			t.Errorf("got\n%v", result)
		}
	}
}

func TestAHiddenBodyIsNeverSentAndStillStopsAPlayer(t *testing.T) {
	t.Parallel()
	var secret, blind gait.Entity
	y := newYard(func(y *yard) {
		y.Relevant(func(_ gait.World, viewer, subject gait.Entity) bool { return viewer != blind || subject != secret })
	})
	r := y.start(t, BadLink, XYZ(0, 0, 0), XYZ(6, 0, 0))
	wall, open := put(r, y.crate, XYZ(0, 0.5, 3), physics.Mass(1e4)), put(r, y.crate, XYZ(3, 0.5, 0))
	secret, blind = wall.Entity(), r.Entity(0)
	north(r, 0)
	r.EveryFrame(2, func() {
		if slices.Contains(drawnBodies(r, 0), secret) {
			t.Fatalf("at %.2f s it is drawn", r.Now())
		}
	})
	halt(r, 0)
	r.Wait(1)
	wantDrawn(r, 0, open)
	wantDrawn(r, 1, wall, open)
	if result := r.Result(); !result.OK || r.Character(0).Pos.Z > 2.2 || result.Causes[client.CauseContact] == 0 {
		t.Errorf("the player is at %v:\n%v", r.Character(0).Pos, result)
	}

	blind = 0
	r.Wait(1)
	wantDrawn(r, 0, wall, open)
	blind = r.Entity(0)
	r.Wait(1)
	wantDrawn(r, 0, open)
}

func TestAChangeOfLevelEndsEveryRideHoldAndThrow(t *testing.T) {
	t.Parallel()
	y, s := newYard(), Pair(BadLink)
	s.Room.Blocking = true
	r := Start(t, s, lab.Options{Game: y.Game, Levels: map[string]room.Venue{"next": {Level: OnWideFloor(t, level.Source{})}}})
	put(r, y.sled, XYZ(2, 0.25, 0))
	crate := put(r, y.crate, XYZ(0, 0.5, 6.3))
	r.RunUntil(2)
	r.MustDo(lab.Action{Do: "command", Name: "ride"})
	r.MustDo(lab.Action{Do: "command", Player: 1, Name: "grab"})
	r.Wait(1)
	if sled, _ := physics.Find(r.World(), r.Body(0)); sled.Rider(0) != r.Entity(0) || crate.Holder() != r.Entity(1) {
		t.Fatal("they are not riding and holding")
	}
	r.MustDo(lab.Action{Do: "command", Name: "throw"})
	r.Wait(0.3)
	Must(t, r.World().ChangeLevel("next"))
	r.Wait(2)
	ball := put(r, y.ball, r.Character(0).Pos.Add(XYZ(0, 0.5, 1.5)))
	r.Wait(1)
	wantDrawn(r, 0, ball)
	wantDrawn(r, 1, ball)
	from := ball.State().Pos
	north(r, 0)
	r.Wait(1)
	if result := r.Result(); !result.OK || ball.State().Pos.Sub(from).Len() < 1 {
		t.Errorf("the new level's ball is at %v:\n%v", ball.State().Pos, result)
	}
}
