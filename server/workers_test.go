package server

import (
	"slices"
	"testing"
)

func TestWorkersEachRunOnceAndAPanicComesBackToTheRoom(t *testing.T) {
	w, runs := &workers{count: 4}, make([]int, 4)
	defer w.stop()
	for range 3 {
		w.Run(func(worker int) { runs[worker]++ })
	}
	if !slices.Equal(runs, []int{3, 3, 3, 3}) {
		t.Errorf("they ran %v times", runs)
	}
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("it came back as %v", cause)
		}
	}()
	w.Run(func(worker int) {
		if worker == 2 {
			panic("broken")
		}
	})
}
