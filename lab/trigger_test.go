package lab_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// across is a volume in the way of a character that runs east.
func across(from, to float64) []geom.Box {
	return []geom.Box{{Min: xyz(from, 0, -2), Max: xyz(to, 1, 2)}}
}

var (
	jumpPadAt5 = gait.Trigger{Boxes: across(5, 6), Enter: func(s *gait.Step, _ level.Marker) { s.Launch(xyz(10, 15, 0)) }}
	portalAt5  = gait.Trigger{Boxes: across(5, 6), Enter: func(s *gait.Step, _ level.Marker) { s.Teleport(xyz(100, 0, 0), 1) }}
)

func TestAJumpPadAPortalAndASlowZoneCauseNoCorrection(t *testing.T) {
	for name, test := range map[string]struct {
		trigger gait.Trigger
		x       float64
	}{
		"jump pad":  {jumpPadAt5, 49},
		"portal":    {portalAt5, 113},
		"slow zone": {gait.Trigger{Boxes: across(5, 50), Stay: func(s *gait.Step, _ level.Marker) { s.ScaleSpeed(0.25) }}, 8.2},
		"fast zone": {gait.Trigger{Boxes: across(5, 50), Stay: func(s *gait.Step, _ level.Marker) { s.ScaleSpeed(3) }}, 46},
	} {
		for _, authority := range []string{"predicted", "owner"} {
			t.Run(name+" "+authority, func(t *testing.T) {
				for seed := range seeds(4) {
					g, s := gait.NewGame("test", ""), pair(bad, runEast(2), stop(5))
					g.Trigger("it", test.trigger)
					s.Seed, s.Seconds, s.Players[0].Authority = seed, 8, authority
					r := play(t, s, lab.Options{Game: g})
					if x := r.character(0).Pos.X; math.Abs(x-test.x) > test.x/20 {
						t.Errorf("it got to %g", x)
					}
					for viewer := range 2 {
						if name == "portal" && slices.ContainsFunc(r.drawn(viewer, 0, 0), func(row lab.Row) bool { return row.Pos.X > 6 && row.Pos.X < 100 }) {
							t.Errorf("player %d sees it between the two ends", viewer)
						}
					}
					r.wantNoCorrection(1)
					r.wantAllAtRest(7.5)
				}
			})
		}
	}
}

func TestAnEngineOfItsOwnMayUseAPortalAndAJumpPad(t *testing.T) {
	for name, trigger := range map[string]gait.Trigger{"portal": portalAt5, "jump pad": jumpPadAt5} {
		g := gait.NewGame("test", "")
		g.Trigger("it", trigger)
		r, vel := ownPhysics(t, bad, lab.Options{Game: g}, *origin), xyz(5, 0, 0)
		r.ownEngine(5, func(p *gait.Pose) {
			if p.Pos.Y == 0 && p.Pos.X > 4.6 && p.Pos.X < 6 && name == "jump pad" {
				vel = xyz(10, 15, 0)
			}
			p.Pos, p.Locomotion, vel.Y = p.Pos.Add(vel.Scale(1.0/60)), move.Airborne, vel.Y-9.81/60
			if p.Pos.Y <= 0 {
				p.Pos.Y, p.Locomotion, vel = 0, move.Running, xyz(5, 0, 0)
			}
		})
		if r.wantRefusals(0); r.character(0).Pos.X < 35 {
			t.Errorf("%s: it got to %v", name, r.character(0).Pos)
		}
	}
}

func TestATriggerFiresOnceDespiteReplaysAtAnySpeed(t *testing.T) {
	type visits struct{ Entered, Left, Stayed int }
	for _, speed := range []float64{6, 50, 200, 1000} {
		g := gait.NewGame("test", "")
		everyTickGrant(g)
		tally, chime, outcomes, chimes := gait.NewPredictedTrait(g, "visits", visits{}), gait.NewEffect[gait.None](g, "chime"), 0, 0
		g.Trigger("line", gait.Trigger{
			Boxes:   across(7, 7),
			Enter:   func(s *gait.Step, _ level.Marker) { tally.Edit(s).Entered++; chime.Play(s, gait.None{}) },
			Stay:    func(s *gait.Step, _ level.Marker) { tally.Edit(s).Stayed++ },
			Leave:   func(s *gait.Step, _ level.Marker) { tally.Edit(s).Left++ },
			Outcome: func(*gait.Room, gait.Entity, level.Marker) { outcomes++ },
		})
		r := start(t, pair(bad), lab.Options{Game: g})
		chime.Listen(r.view(0), func(gait.Entity, gait.None) { chimes++ })
		r.RunUntil(2)
		r.world().Ahead(func() { r.world().Impulse(r.entity(0), east, 9, speed) })
		r.RunUntil(5)
		for _, w := range []gait.World{r.world(), r.view(0)} {
			if got, _ := tally.Get(w, r.entity(0)); got.Entered != 1 || got.Left != 1 || got.Stayed < 1 || got.Stayed > 9 || outcomes != 1 || chimes != 1 {
				t.Errorf("at %g m/s: %+v, %d outcomes and %d effects", speed, got, outcomes, chimes)
			}
		}
		r.wantExactReplays(100)
	}
}

func TestALaunchDoesNotEnterWhatIsBehindIt(t *testing.T) {
	g, entered := gait.NewGame("test", ""), 0
	g.Trigger("behind", gait.Trigger{Boxes: across(-2, -1), Outcome: func(*gait.Room, gait.Entity, level.Marker) { entered++ }})
	r := begin(t, g, clean, lab.Player{Spawn: origin})
	r.world().Launch(r.entity(0), xyz(100, 1, 0))
	if r.wait(1); entered != 0 {
		t.Error("it did")
	}
}

func TestATriggerFindsItsMarkersAndTheirExtras(t *testing.T) {
	g, extras := gait.NewGame("test", ""), []string{}
	g.Trigger("pad", gait.Trigger{Markers: "pad", Outcome: func(_ *gait.Room, _ gait.Entity, m level.Marker) { extras = append(extras, m.Name+m.Extras) }})
	s := pair(clean, lab.Action{Time: 1, Do: "move", Dir: geom.Vec2{X: -1}}, stop(3.5))
	s.Level = "../level/load/testdata/lift.gltf"
	if play(t, s, lab.Options{Game: g}); len(extras) != 1 || extras[0] != `pad_trigger{"speed":12}` {
		t.Errorf("%q", extras)
	}
}
