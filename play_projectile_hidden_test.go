package gait_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
)

func TestAHiddenShootersProjectileIsDrawnFromWhereItCanBeSeen(t *testing.T) {
	t.Parallel()
	w := newWallWorld(t, BadLink, XYZ(14, 0, -30))
	w.RunUntil(1)
	w.World().Teleport(w.Entity(1), XYZ(-10, 0, -10), 0)
	w.Wait(1)
	var ends []gait.Hit
	w.rocket.Listen(w.View(1), func(hit gait.Hit) { ends = append(ends, hit) })
	w.rocket.Fire(w.View(0), gait.AimAt(geom.Vec3{}, XYZ(0, 0, 1)))
	var seen, own []float64
	w.EveryFrame(3, func() {
		for f := range w.rocket.Flying(w.View(1)) {
			if seen = append(seen, f.Pos.Z); f.Launched >= 0 || math.Abs(f.Velocity.Z-25) > 0.01 || f.By != w.Entity(0) {
				t.Fatalf("it draws %+v", f)
			}
		}
		before := len(own)
		for f := range w.rocket.Flying(w.View(0)) {
			own = append(own, f.Pos.Z)
		}
		if len(own) > before+1 {
			t.Fatal("the shooter draws it twice")
		}
	})
	// It comes into sight at z = 7, and ends at 20.
	if len(seen) == 0 || seen[0] > 7 || seen[0] < -15 || seen[len(seen)-1] < 16 || !slices.IsSorted(seen) {
		t.Errorf("it is drawn at %.1f", seen)
	}
	if len(own) < 100 || !slices.IsSorted(own) || len(ends) != 1 || ends[0].Distance != 0 {
		t.Errorf("its shooter draws it at %.1f, and it ends with %+v", own, ends)
	}
}

func TestABlastBehindAWallIsHeardInItsCell(t *testing.T) {
	t.Parallel()
	w := newWallWorld(t, lab.Link{}, XYZ(17, 0, -61))
	var got []gait.Sound
	w.rocket.Hear(w.View(1), func(s gait.Sound, hit gait.Hit) {
		if got = append(got, s); hit != (gait.Hit{Point: s.Pos}) {
			t.Errorf("it is told %+v", hit)
		}
	})
	w.RunUntil(1)
	w.rocket.Fire(w.View(0), gait.Aim{Pitch: -1.4})
	w.Wait(1)
	if !slices.Equal(got, []gait.Sound{{Pos: XYZ(20, 0, -60), Cell: 8}}) {
		t.Errorf("it heard %+v", got)
	}
}
