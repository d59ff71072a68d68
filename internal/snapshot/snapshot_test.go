package snapshot

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/world"
)

const depth = 16

func newLayout(t *testing.T) *world.Layout {
	rules := world.Rules{Name: "test"}
	if err := rules.Seal(); err != nil {
		t.Fatal(err)
	}
	return &rules.Layout
}

// Entities come, move and go while packets and acknowledgements are lost and overtaken.
func TestAMirrorHoldsOnlyTrueStatesAndEndsUpComplete(t *testing.T) {
	layout := newLayout(t)
	pose := layout.Traits[1]
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		loss, lateness := rapid.Float64Range(0, 0.7).Draw(t, "loss"), rapid.IntRange(1, 2*depth).Draw(t, "lateness")
		crowd := rapid.SampledFrom([]int{1, 3, 20, 200}).Draw(t, "crowd")

		sources, lastID := []*Source{NewSource(1, layout, depth)}, int64(1)
		view, mirror := NewView(sources[0], nil), NewMirror(layout, depth)
		seen := map[int64]*History{}
		mirror.OnEntity = func(id int64, h *History) { seen[id] = h }
		// Every word is a function of id and snapshot, so any sample can be checked.
		rowOf := func(id, snapshot int64) []int64 {
			row := make([]int64, layout.Words)
			pose.In(row)[0], pose.In(row)[2] = id*1000+snapshot*(id%3), -snapshot*snapshot*(id%2)
			return row
		}

		const churnUntil, end = 40, 40 + 5*depth
		agenda, seq := map[int64][]func(){}, int64(0)
		for snapshot := range int64(end) {
			later := func(f func()) {
				if snapshot >= churnUntil {
					agenda[snapshot+1] = append(agenda[snapshot+1], f)
				} else if due := snapshot + 1 + random.Int64N(int64(lateness)); random.Float64() >= loss {
					agenda[due] = append(agenda[due], f)
				}
			}
			if i := random.IntN(len(sources)); snapshot < churnUntil && i > 0 {
				sources[i].Remove()
				sources = slices.Delete(sources, i, i+1)
			}
			for len(sources) < crowd {
				lastID++
				sources = append(sources, NewSource(lastID, layout, depth))
			}
			for _, s := range sources {
				s.Capture(Sample{Snapshot: snapshot, Traits: world.Character, Row: rowOf(s.ID, snapshot)}, 0)
			}
			view.Begin(snapshot, sources)
			// One packet a snapshot, so that a crowd has to take turns.
			var w bits.Writer
			seq++
			view.Write(&w, seq, true)
			packet, sentAs := w.AppendTo(nil), seq
			if len(packet) > lane.MaxPayload {
				t.Fatalf("a packet of %d bytes", len(packet))
			}
			later(func() {
				r := bits.NewReader(packet)
				mirror.Read(&r, snapshot, snapshot, true)
				if err := r.Finish(); err == nil {
					if snapshot >= churnUntil || random.Float64() >= loss {
						view.Acknowledge(sentAs)
					}
				} else if !errors.Is(err, ErrNoBaseline) {
					t.Fatal(err)
				}
			})
			for _, f := range agenda[snapshot] {
				f()
			}
			for id, h := range seen {
				if s := h.Newest(); s.Traits != 0 && !slices.Equal(s.Row, rowOf(id, s.Snapshot)) {
					t.Fatalf("entity %d is %v in snapshot %d", id, s.Row, s.Snapshot)
				}
			}
			maps.DeleteFunc(seen, mirror.Forget)
		}

		if len(seen) != len(sources)-1 || len(view.others) != len(seen) {
			t.Fatalf("the mirror holds %d entities and the view %d, of %d", len(seen), len(view.others), len(sources)-1)
		}
		for _, s := range sources[1:] {
			if h := seen[s.ID]; h == nil || h.Newest().Traits == 0 || h.Newest().Snapshot < end-5 {
				t.Fatalf("entity %d is missing or stale", s.ID)
			}
		}
	})
}

func TestAViewStaysBoundedForAClientThatNeverAcknowledges(t *testing.T) {
	layout := newLayout(t)
	own, row := NewSource(1, layout, depth), make([]int64, layout.Words)
	view := NewView(own, nil)
	for n := range int64(5000) {
		visitor := NewSource(n+2, layout, depth)
		own.Capture(Sample{Snapshot: n, Traits: world.Character, Row: row}, 0)
		visitor.Capture(Sample{Snapshot: n, Traits: world.Character, Row: row}, 0)
		view.Begin(n, []*Source{own, visitor})
		visitor.Remove()
	}
	if len(view.others) > maxGone {
		t.Errorf("the view holds %d entities", len(view.others))
	}
}
