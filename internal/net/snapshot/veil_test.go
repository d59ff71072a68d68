package snapshot

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait/internal/sim/world"
)

func TestOnlyAChangeOfSightTakesTheSlowPath(t *testing.T) {
	r, hidden := newRig(t, 0, 5), false
	r.scene.Hides = func(_, _ int64) bool { return hidden }
	walker := r.actors[1]
	for round := range 4 {
		hidden = round%2 == 1
		for i := range 4 {
			walker.moveTo(float64(10*round + i))
			r.exchange(1)
		}
		want, kind := plain, record
		if hidden {
			want, kind = veiled, still
		}
		if got := r.view.entries[0].state; got != want || r.coder.plan[0].kind != kind {
			t.Errorf("in round %d its state is %d, and its item %+v", round, got, r.coder.plan[0])
		}
		if pose := r.seen[walker.ID].Newest().Pose; pose.Hidden != hidden || hidden && pose.X != 0 || !hidden && pose.X != walker.Pose.X {
			t.Errorf("in round %d the client has %+v", round, pose)
		}
	}
}

func TestAReappearanceIsACutEvenIfTheClientNeverHeardOfTheGap(t *testing.T) {
	r, hidden := newRig(t, 0, 5), false
	r.scene.Hides = func(_, _ int64) bool { return hidden }
	walker := r.actors[1]
	r.exchange(3)
	want := uint8(0)
	// The counts wrap round. Cuts in hiding do not count, and those in sight do.
	for round := range 200 {
		hidden = true
		walker.Pose.Cut += uint8(round)
		r.send()
		hidden = false
		r.exchange(3)
		walker.Pose.Cut++
		r.exchange(1)
		want += 2
		if got := r.seen[walker.ID].Newest().Pose.Cut; got != want {
			t.Fatalf("in round %d the client counts %d cuts, not %d", round, got, want)
		}
	}
}

func TestAClientCountsCutsFromWhenACharacterCameIntoView(t *testing.T) {
	r := newRig(t, 0, 5)
	r.scene.Hides = func(_, _ int64) bool { return false }
	walker := r.actors[1]
	walker.Pose.Cut = 7
	for want := range uint8(3) {
		r.exchange(3)
		if got := r.seen[walker.ID].Newest().Pose.Cut; got != want {
			t.Errorf("the client counts %d cuts, not %d", got, want)
		}
		walker.Pose.Cut++
		for range r.scene.depth * int64(want) {
			r.send() // lost, so that the next record is a full one
		}
	}
}

// BenchmarkVeils makes snapshots of 200 players who all move, leaving out the work of deciding who is hidden.
func BenchmarkVeils(b *testing.B) {
	const players = 200
	for _, c := range []struct {
		name  string
		hides func(viewer, subject int64) bool
	}{
		{"no setting", nil},
		{"none hidden", func(_, _ int64) bool { return false }},
		{"most hidden", func(viewer, subject int64) bool { return (viewer+subject)%10 != 0 }},
		{"all hidden", func(_, _ int64) bool { return true }},
	} {
		b.Run(c.name, func(b *testing.B) {
			format := newFormat(b)
			sc := NewScene(Config{Format: format, Hides: c.hides})
			var actors []*actor
			for i := range players {
				a := &actor{Source: sc.Add(int64(i+1), nil), State: State{Row: slices.Clone(format.Layout.Initial), Traits: world.Character}}
				actors = append(actors, a)
				sc.NewView(a.Source)
			}
			coder, snapshots, bytes := sc.NewCoder(), int64(0), 0
			for ; b.Loop(); snapshots++ {
				for _, a := range actors {
					a.Tick, a.Stepped, a.Pose.Yaw = 3*snapshots, 3*snapshots, wrap(snapshots*a.ID%7)
					a.moveTo(float64(snapshots%100) / 2)
				}
				capture(sc, snapshots, actors)
				for _, a := range actors {
					sent, receipts := packets(b, a.view, coder, 5000)
					for i := range sent {
						bytes += len(sent[i])
						a.view.Acknowledge(receipts[i])
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(snapshots*players*players), "ns/pair")
			b.ReportMetric(float64(bytes)/float64(snapshots*players), "B/snapshot")
		})
	}
}
