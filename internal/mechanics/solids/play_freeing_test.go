package solids_test

import (
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// eachBarrier runs a test in levels that are cut in two at x = 0.5: by a wall, a closed door, and a part.
func eachBarrier(t *testing.T, test func(*testing.T, *level.Level)) {
	sheet := Box(XYZ(0.5, 0, -50), XYZ(0.6, 10, 50))
	for name, source := range map[string]level.Source{
		"wall": {Triangles: sheet},
		"door": {Platforms: []level.Platform{{Name: "door", Driven: true, Triangles: sheet, Path: OneSecondTo(XYZ(0, 10, 0), 0)}}},
		"part": {Pieces: []level.Piece{{Name: "gate", Triangles: sheet}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, OnWideFloor(t, source))
		})
	}
}

func TestAHeapOfBlocksIsNoWayThroughABarrier(t *testing.T) {
	t.Parallel()
	eachBarrier(t, func(t *testing.T, l *level.Level) {
		s := newSite(gait.SolidRules{})
		r := Start(t, Solo(BadLink), s.on(l))
		r.RunUntil(2)
		r.World().Ahead(func() {
			for i := range 2 * 3 * 2 {
				corner := XYZ(float64(i%2)-1.5, float64(i/6), float64(i/2%3)-1.5)
				s.add(t, r, box(corner, corner.Add(XYZ(1, 1, 1))))
			}
		})
		r.RunUntil(3)
		pos := r.Character(0).Pos
		s.wantOutside(t, r, "the player", pos.Add(XYZ(0, 0.4, 0)), 0.4)
		if pos.X > 0.5 {
			t.Errorf("the player has been put through, to %v", pos)
		}
		r.WantNoCorrection(0)
	})
}

func TestASolidThatSqueezesACharacterIsNoCrushAndNoWayThrough(t *testing.T) {
	t.Parallel()
	eachBarrier(t, func(t *testing.T, l *level.Level) {
		s := newSite(gait.SolidRules{})
		s.game.OnCrush(func(*gait.Room, gait.Entity, string) { t.Error("the player has been crushed") })
		r := Start(t, Solo(BadLink), s.on(l))
		r.RunUntil(2)
		s.build.Send(r.View(0), plan{X: -1.125})
		r.RunUntil(3)
		pos := r.Character(0).Pos
		s.wantOutside(t, r, "the player", pos.Add(XYZ(0, 0.4, 0)), 0.4)
		if pos.X > 0.5 {
			t.Errorf("the player has been put through, to %v", pos)
		}
		r.WantNoCorrection(0)
	})
}

func TestABodyIsNotFreedThroughABarrier(t *testing.T) {
	t.Parallel()
	eachBarrier(t, func(t *testing.T, l *level.Level) {
		s, scenario := newSite(gait.SolidRules{}), Solo(CleanLink)
		scenario.Players[0].Spawn = &geom.Vec3{X: -30}
		crates := physics.NewKind(s.game, "crate", physics.Box(1, 1, 1))
		r := Start(t, scenario, s.on(l))
		crate, err := crates.Spawn(r.World(), physics.State{Pos: XYZ(-0.1, 0.5, 0)})
		Must(t, err)
		r.RunUntil(1)
		s.add(t, r, box(XYZ(-5, 0, -5), XYZ(0.5, 5, 5)))
		r.RunUntil(3)
		pos := crate.State().Pos
		s.wantOutside(t, r, "the crate", pos, 0.5)
		if pos.X > 0.5 {
			t.Errorf("the crate has been put through, to %v", pos)
		}
	})
}

func TestAMovingSolidCrushesNobodyThroughABarrier(t *testing.T) {
	t.Parallel()
	crush := func(t *testing.T, l *level.Level, prepare func(*site, *Run)) {
		s, crushes := newSite(gait.SolidRules{}), 0
		s.game.OnCrush(func(*gait.Room, gait.Entity, string) { crushes++ })
		r := Start(t, Solo(CleanLink), s.on(l))
		r.RunUntil(1)
		prepare(s, r)
		ram := s.add(t, r, box(XYZ(-7, 0, -5), XYZ(-1, 6, 5)))
		Must(t, s.Move(r.World(), ram, geom.Placement{Pos: XYZ(-2.6, 3, 0)}, time.Second))
		r.EveryFrame(2, func() {
			if pos := r.Character(0).Pos; pos.X > 0.5 {
				t.Fatalf("the player has been put through, to %v", pos)
			}
		})
		s.wantOutside(t, r, "the player", r.Character(0).Pos.Add(XYZ(0, 0.4, 0)), 0.4)
		if crushes != 1 {
			t.Errorf("the player was crushed %d times", crushes)
		}
	}
	eachBarrier(t, func(t *testing.T, l *level.Level) { crush(t, l, func(*site, *Run) {}) })
	wall := box(XYZ(0.5, 0, -50), XYZ(0.6, 10, 50))
	t.Run("built", func(t *testing.T) { crush(t, level.Flat(), func(s *site, r *Run) { s.add(t, r, wall) }) })
	t.Run("just moved", func(t *testing.T) {
		crush(t, level.Flat(), func(s *site, r *Run) {
			Must(t, s.Move(r.World(), s.add(t, r, box(XYZ(1.5, 0, -50), XYZ(1.6, 10, 50))), wall.Placement, time.Second/10))
		})
	})
}

func TestAWallAcrossAnyPartOfALongBodyLeavesItFree(t *testing.T) {
	t.Parallel()
	for name, wall := range map[string]gait.Solid{
		"across its end":      box(XYZ(1.9, 0, -3), XYZ(2.1, 2, 3)),
		"over its end":        box(XYZ(1.5, 0, -3), XYZ(4, 2, 3)),
		"across its middle":   box(XYZ(-0.1, 0, -3), XYZ(0.1, 2, 3)),
		"a post through it":   box(XYZ(1.9, 0, -0.05), XYZ(2, 2, 0.05)),
		"only touching a tip": box(XYZ(3, 0, -3), XYZ(4, 2, 3)),
	} {
		s, scenario := newSite(gait.SolidRules{}), Solo(CleanLink)
		scenario.Players[0].Spawn = &geom.Vec3{X: -30}
		planks := physics.NewKind(s.game, "plank", physics.Box(6, 0.3, 0.6))
		// The ceiling is too low for the ball around the plank.
		r := Start(t, scenario, s.on(OnWideFloor(t, level.Source{Triangles: Box(XYZ(-20, 2, -20), XYZ(20, 3, 20))})))
		plank, err := planks.Spawn(r.World(), physics.State{Pos: XYZ(0, 0.15, 0)})
		Must(t, err)
		r.RunUntil(1)
		s.add(t, r, wall)
		r.RunUntil(3)
		state := plank.State()
		for x := -2.85; x < 2.86; x += 0.05 {
			s.wantOutside(t, r, name, state.Pos.Add(state.Rot.Rotate(XYZ(x, 0, 0))), 0.15)
		}
		if moved := state.Pos.Sub(XYZ(0, 0.15, 0)).Len(); moved > 4 || name == "only touching a tip" && moved > 0.01 {
			t.Errorf("%s: the plank has been moved to %v", name, state.Pos)
		}
	}
}
