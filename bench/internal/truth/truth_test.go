package truth_test

import (
	"testing"

	"github.com/gaitnet/gait/bench/internal/truth"
	"github.com/gaitnet/gait/bench/internal/workload"
)

// walk has player 0 stand, player 1 walk past it, and player 2 stand far off.
func walk() (log truth.Log) {
	for tick := range int64(10) {
		log.Add(0, tick, 0, 0, 0)
		log.Add(1, tick, float64(tick), 5, 1)
		log.Add(2, tick, 200, 0, 0)
	}
	return log
}

func TestOnlyAPoseThatThePlayerHadThenPasses(t *testing.T) {
	for name, c := range map[string]struct {
		seen  truth.Sighting
		right bool
	}{
		"rounded":        {truth.Sighting{Player: 1, From: 3, To: 5, X: 4.005, Z: 5, Yaw: 1.005}, true},
		"2 cm out":       {truth.Sighting{Player: 1, From: 3, To: 5, X: 4.02, Z: 5, Yaw: 1}, false},
		"turned":         {truth.Sighting{Player: 1, From: 3, To: 5, X: 4, Z: 5, Yaw: 1.02}, false},
		"stale":          {truth.Sighting{Player: 1, From: 3, To: 5, X: 2, Z: 5, Yaw: 1}, false},
		"early":          {truth.Sighting{Player: 1, From: 3, To: 5, X: 6, Z: 5, Yaw: 1}, false},
		"someone else's": {truth.Sighting{Player: 2, From: 3, To: 5, X: 4, Z: 5, Yaw: 1}, false},
		"nobody's":       {truth.Sighting{Player: 7, From: 3, To: 5}, false},
	} {
		_, err := truth.Check(workload.Field, walk(), []truth.Frame{{Time: 4, Seen: []truth.Sighting{c.seen}}})
		if (err == nil) != c.right {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestThoseInViewAndNotSeenAreMissing(t *testing.T) {
	for w, want := range map[workload.Workload]int{workload.Field: 1, workload.Crowd: 2} {
		if v, _ := truth.Check(w, walk(), []truth.Frame{{Time: 4}}); v.Missing != want {
			t.Errorf("%s: %d are missing, want %d", w.Name, v.Missing, want)
		}
	}
}
