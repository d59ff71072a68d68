package vision_test

import (
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestCodeThatPanicsOnAMadeUpCharacterDoesNotEndTheRoom(t *testing.T) {
	t.Parallel()
	type hero struct{ Class uint8 } // counts from 1 on every real character
	game := plugin(func(g *gait.Game) {
		trait, distances := gait.NewPredictedTrait(g, "hero", hero{}), []float64{3, 4}
		dash := func(s *gait.Step) { s.Impulse(East, distances[int(trait.Edit(s).Class)-1], 20) }
		command("it", dash)(g)
		trigger(XYZ(30, 0, 30), dash)(g)
	})
	r := hiding(t, scene(CleanLink, XYZ(-3.5, 0, -1.5)), lab.Options{Level: walled(t, level.Source{}), Game: game})
	wantDrawn(r, "with a command that could not be tried", 0, 1, true)
}

// In each case the viewer runs towards the wall's end, and is the first in the room to use the command.
func TestTheFirstUseOfACommandIsNotLate(t *testing.T) {
	t.Parallel()
	use := func(at float64) lab.Action { return lab.Action{Time: at, Do: "command", Name: "it"} }
	airDash := func(s *gait.Step) {
		if !s.State().Grounded {
			s.Impulse(East, 12, 60)
		}
	}
	for name, c := range map[string]struct {
		do      func(*gait.Step)
		actions []lab.Action
	}{
		"a dash along the input": {func(s *gait.Step) { s.Impulse(s.Input().Move, 12, 60) }, []lab.Action{use(3)}},
		"a dash in the air":      {airDash, []lab.Action{{Time: 2.8, Do: "jump"}, use(3)}},
		"a blink":                {func(s *gait.Step) { s.Teleport(s.State().Pos.Add(XYZ(12, 0, 0)), 0) }, []lab.Action{use(3)}},
		"a blink through a wall": {func(s *gait.Step) { s.Teleport(s.State().Pos.Add(XYZ(0, 0, 3)), 0) }, []lab.Action{use(1.5)}},
		"a way home":             {func(s *gait.Step) { s.Teleport(XYZ(5, 0, 40), 0) }, []lab.Action{use(1.5)}},
		"dash upon dash":         {func(s *gait.Step) { s.Impulse(East, 4, 40) }, []lab.Action{use(3), use(3.1), use(3.2), use(3.3)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := walled(t, level.Source{})
			for seed := range sweep.Seeds(20) {
				s := scene(BadLink, deepWest, append([]lab.Action{{Time: 1.2, Do: "move", Dir: East, Run: true}}, c.actions...)...)
				s.Seed = seed
				w := newTwins(t, s, func() lab.Options { return lab.Options{Level: l, Game: plugin(command("it", c.do))} })
				w.play(t, 4, byRays)
				viewer := w.hiding.Client(0)
				if others := viewer.Others(); w.late > 0 || len(others) == 0 || !byRays(viewer, others[0]) {
					t.Errorf("%d frames were late, and %d others are drawn at the end", w.late, len(others))
				}
			}
		})
	}
}

func TestAJetpackIsAllowedForOnceAnyoneHasLitOne(t *testing.T) {
	t.Parallel()
	l := walled(t, level.Source{})
	for _, lateDashes := range []bool{false, true} {
		s := scene(slowLink, XYZ(-30, 0, -1.5),
			lab.Action{Time: 1.5, Player: 1, Do: "move", Crouch: true}, lab.Action{Time: 1.7, Player: 1, Do: "move"}, lab.Action{Time: 4, Do: "move", Crouch: true})
		w := newTwins(t, s, func() lab.Options {
			return lab.Options{Level: l, Game: plugin(func(g *gait.Game) {
				g.Vision(gait.Vision{LateDashes: lateDashes})
				g.EachStep(gait.BeforeMove, "jetpack", func(s *gait.Step) {
					if s.Input().Buttons&move.Crouch != 0 {
						s.SetVerticalVelocity(s.State().Vel.Y + float64(35*s.Seconds()))
					}
				})
			})}
		})
		w.quiet = true
		w.play(t, 5.6, byRays)
		if w.withheld == 0 || w.late > 0 != lateDashes {
			t.Errorf("with LateDashes %t, %d frames were late, of %d withheld", lateDashes, w.late, w.withheld)
		}
	}
}
