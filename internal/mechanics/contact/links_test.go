package contact

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// drifting is a body of which only the speed is known.
type drifting struct {
	Body
	speed float64
}

func (d drifting) Speed() float64 { return d.speed }

func TestASearchForLinksMissesNone(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for _, lively := range []int{0, 20, 2 * fewLively} {
		sc := &Scene{Stage: &world.Stage{Params: move.DefaultParams()}, index: &index{cells: map[cell][]*Member{}}}
		for id := range lively + 300 {
			r, at := new(record), geom.Vec3{X: 60 * random.Float64(), Z: 60 * random.Float64()}
			r.Member = Member{ID: int64(id), Bounds: Grown(geom.BoxAt(at), 0.5), record: r}
			switch {
			case id >= lively:
				r.Body, r.Dormant = drifting{speed: random.Float64()}, id%2 == 0
			case id%4 == 0:
				r.Character = &Character{Body: new(world.Body)}
			default:
				r.Body = drifting{speed: 20 * random.Float64()}
			}
			sc.Members = append(sc.Members, &r.Member)
			sc.index.update(&r.Member)
		}
		l := links{scene: sc, seconds: 0.5}
		l.measure()
		for _, m := range sc.Members {
			var found []*Member
			l.each(m, 1, func(other *Member) bool { return slices.Contains(found, other) }, func(other *Member) { found = append(found, other) })
			slices.SortFunc(found, byID)
			want := slices.DeleteFunc(slices.Clone(sc.Members), func(other *Member) bool { return other == m || !l.linked(m, other, 1) })
			if !slices.Equal(found, want) {
				t.Fatalf("among %d lively members, %d is found to have %d links, and has %d", lively, m.ID, len(found), len(want))
			}
		}
	}
}
