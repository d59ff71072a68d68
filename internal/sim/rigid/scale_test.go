package rigid

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

func TestTheTreeFindsWhatASearchOfAllWould(t *testing.T) {
	t.Parallel()
	r := random(1)
	for _, spread := range []vec{cube(1), {X: 9}, {Y: 9}, {Z: 9}, {}} {
		var tr tree
		for range 300 {
			tr.boxes = append(tr.boxes, geom.BoxAt(times(randomVec(r, 9), spread)).Grow(cube(r.Float64())))
		}
		tr.reset()
		for _, box := range tr.boxes {
			var want []int32
			for i, other := range tr.boxes {
				if box.Overlaps(other) {
					want = append(want, int32(i))
				}
			}
			if got := tr.query(&box); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}

func TestBodiesInOnePlaceMakeFewPairs(t *testing.T) {
	t.Parallel()
	s, marble := newStage(60, level.Flat()), ball(0.2)
	for range 100 {
		s.add(marble, v(0, 0.2, 0))
	}
	s.run(0.25, func() {
		if pairs := len(s.finder.pairs); pairs > 25*len(s.bodies) {
			t.Fatalf("%d pairs at tick %d", pairs, s.tick)
		}
	})
}

// BenchmarkScale shows the cost of each body as their number grows.
func BenchmarkScale(b *testing.B) {
	layouts := []struct {
		name  string
		awake int
		place func(i float64) vec
	}{
		{"along X", 1, func(i float64) vec { return v(i, 0.5, 0) }},
		{"along Y", 1, func(i float64) vec { return v(0, i+0.5, 0) }},
		{"along Z", 1, func(i float64) vec { return v(0, 0.5, i) }},
		{"scattered", 1, func(i float64) vec { return randomVec(random(int64(i)), 2000).Ground().AtHeight(0.5) }},
		{"one in 1000 awake", 1000, func(i float64) vec { return randomVec(random(int64(i)), 2000).Ground().AtHeight(0.5) }},
	}
	for _, layout := range layouts {
		for _, count := range []int{200, 2000, 10000} {
			b.Run(fmt.Sprint(layout.name, "/", count), func(b *testing.B) {
				s, crate := newStage(60, level.Flat()), box(1, 1, 1)
				for i := range count {
					s.add(crate, layout.place(float64(i))).Sleep()
				}
				step := func() {
					for i := 0; i < count; i += layout.awake {
						s.bodies[i].Wake()
					}
					s.step()
				}
				step()
				b.ReportAllocs()
				for b.Loop() {
					step()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/body")
			})
		}
	}
}
