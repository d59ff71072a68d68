package main

import (
	"io"
	"testing"
)

func TestGrowthFailsButWarmingUpAndSpikesDoNot(t *testing.T) {
	for name, test := range map[string]struct {
		at   func(n int) float64
		flat bool
	}{
		"warming up": {func(n int) float64 { return float64(min(n, 20) * 10) }, true},
		"spikes":     {func(n int) float64 { return float64(200 + n%5/4*n*10) }, true},
		"a leak":     {func(n int) float64 { return float64(200 + n) }, false},
	} {
		var samples []sample
		for n := range 100 {
			samples = append(samples, sample{goroutines: test.at(n)})
		}
		if err := judge(io.Discard, samples); (err == nil) != test.flat {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
