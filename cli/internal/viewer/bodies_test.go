package viewer

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/footage"
	"github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/replay"
)

func TestBodiesAreShownWithOrWithoutTheirGame(t *testing.T) {
	t.Parallel()
	rec := playtest.RecordShapes(t)
	for name, c := range map[string]struct {
		game            *gait.Game
		every           int
		metres, degrees float64
	}{"rerun": {rec.Game, 1, exactly, 0.02}, "footage": {unchanged(), footageEvery, 0.009, 0.25}} {
		s := serve(t, rec.File, Options{Game: c.game})
		for _, number := range []int{1, 6} {
			got := get[stretch](s, "/stretches/%d", number)
			const want = "[sphere of radius 0.5 capsule of radius 0.3 and height 1.4 box of 1 × 0.6 × 0.8 hull of 6 points compound of 3 parts]"
			if fmt.Sprint(got.Shapes) != want || len(got.Shapes[3].Triangles) != 8 || len(got.Shapes[4].Parts[1].Shape.Triangles) != 8 {
				t.Fatalf("%s has the shapes %v", name, got.Shapes)
			}
			for i := 0; i < len(got.Moments); i += c.every {
				for j, want := range rec.Truth[gait.Tick(30*number+i)] {
					b := got.Moments[i].Bodies[j]
					n := func(k int) float64 { return b[k].(float64) }
					off := geom.Vec3{X: n(1), Y: n(2), Z: n(3)}.Sub(want.Pos).Len()
					turn := geom.Degrees(world.TurnBetween(geom.Quat{X: n(4), Y: n(5), Z: n(6), W: n(7)}, want.Rot).Len())
					if off > c.metres || turn > c.degrees || int(n(8)) != j || b[10] != want.Asleep {
						t.Fatalf("%s has %v at tick %d, and it was %+v", name, b, 30*number+i, want)
					}
				}
			}
			box := got.Moments[0].Bodies[2][0]
			i := slices.IndexFunc(got.Entities, func(m *member) bool { return float64(m.ID) == box })
			traits := get[[]describe.Trait](s, "/traits/%d/%v", 30*number, box)
			if got.Entities[i].Kind != "body" || got.Entities[i].Name != "box" || traits[0].Name != "rigid body" || traits[0].Fields[0].Value != "box of 1 × 0.6 × 0.8" {
				t.Errorf("%s describes the box as %+v and %v", name, got.Entities[i], traits)
			}
		}
	}
}

func TestAGameWithNoBodiesRecordsNoTableForThem(t *testing.T) {
	t.Parallel()
	rec, err := replay.Decode(record(t).file)
	if err != nil {
		t.Fatal(err)
	}
	if tables := footage.Of(rec).Tables; slices.ContainsFunc(tables, func(t footage.Table) bool { return t.Name == "body" }) {
		t.Errorf("it has %v", tables)
	}
}
