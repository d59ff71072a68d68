package paths_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// nearestOver runs for some seconds, and returns the least distance that there was between any two of some characters.
func nearestOver(r *Run, seconds float64, all ...gait.Entity) float64 {
	nearest := math.Inf(1)
	r.EveryFrame(seconds, func() {
		for i, e := range all {
			for _, other := range all[:i] {
				a, _ := r.World().Pose(e)
				b, _ := r.World().Pose(other)
				nearest = min(nearest, a.Pos.Sub(b.Pos).Len())
			}
		}
	})
	return nearest
}

// onField returns two players who face each other on the bad link, and may ask for paths.
func onField(t *testing.T, source level.Source, seed int64, first lab.Player) (lab.Scenario, lab.Options) {
	s, o := Pair(BadLink), lab.Options{Game: gait.NewGame("field", "1")}
	first.Spawn = &geom.Vec3{X: -8}
	s.Seed, s.Seconds, s.Room.AllowMoveTo, s.Players = seed, 100, true, []lab.Player{first, {Spawn: &geom.Vec3{X: 8}}}
	o.Level, o.Mesh = bake(t, source)
	return s, o
}

func TestAPlayerAvoidsOthersWithNoCorrection(t *testing.T) {
	t.Parallel()
	for name, player := range map[string]lab.Player{"predicted": {}, "slow": {FPS: 15}, "owner": {Authority: "owner"}, "thin": {Thin: true}} {
		for seed := range sweep.Size[int64](1, 6) {
			t.Run(name, func(t *testing.T) {
				s, o := onField(t, level.Source{Triangles: field}, seed, player)
				PlayRecorded(t, s, o, func(r *Run) {
					r.RunUntil(2)
					all := []gait.Entity{r.Entity(0), r.Entity(1), r.NewNPC(XYZ(-5, 0, 0.1))}
					for i := range 4 {
						all = append(all, r.NewNPC(XYZ(11+float64(i), 0, float64(i%2))))
						r.World().MoveTo(all[len(all)-1], gait.Goal{To: XYZ(-15+float64(i), 0, float64(i%2))})
					}
					r.Wait(0.5)
					r.View(0).MoveTo(gait.Goal{To: XYZ(12, 0, 0)})
					r.View(1).MoveTo(gait.Goal{To: XYZ(-9, 0, 0)})
					nearest := nearestOver(r, 12, all...)
					t.Logf("nearest centres %.2f m", nearest)
					if nearest < 0.6 {
						t.Error("want 0.6 m")
					}
					wantArrived(r, XYZ(12, 0, 0))
					r.WantNoCorrection(1)
				})
			})
		}
	}
}

func TestPlayersWhoMeetOnANarrowBridgeStayOnIt(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(6) {
		s, o := onField(t, level.Source{Triangles: bridge(1 + float64(seed)/5)}, seed, lab.Player{})
		r := Start(t, s, o)
		r.RunUntil(2)
		r.View(0).MoveTo(gait.Goal{To: XYZ(9, 0, 0)})
		r.View(1).MoveTo(gait.Goal{To: XYZ(-9, 0, 0)})
		r.EveryFrame(14, func() {
			if a, b := r.Character(0).Pos, r.Character(1).Pos; min(a.Y, b.Y) < -0.2 {
				t.Fatalf("they are at %v and %v", a, b)
			}
		})
		wantArrived(r, XYZ(9, 0, 0))
		r.WantNoCorrection(1)
	}
}

func TestAnNPCKeepsClearOfAPlayerWhoSteersByHand(t *testing.T) {
	t.Parallel()
	s, o := onField(t, level.Source{Triangles: field}, 0, lab.Player{})
	r := Start(t, s, o)
	r.RunUntil(2)
	npc := r.NewNPC(XYZ(5, 0, 0))
	r.World().MoveTo(npc, gait.Goal{To: XYZ(-12, 0, 0)})
	r.MustDo(lab.Action{Do: "move", Dir: East})
	if nearest := nearestOver(r, 4, npc, r.Entity(0)); nearest < 0.75 || r.Character(0).Pos.Z != 0 {
		t.Errorf("they came within %g m, and the player is at %v", nearest, r.Character(0).Pos)
	}
	r.MustDo(Stop(0))
	r.Wait(3)
	r.WantSeenAt(npc, XYZ(-12, 0, 0), 0.05)
}
