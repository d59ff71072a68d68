package solids_test

import (
	"testing"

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
