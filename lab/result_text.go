package lab

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// String returns the result as a short table.
func (r Result) String() string {
	var b strings.Builder
	row := func(name, format string, args ...any) {
		fmt.Fprintf(&b, "%-18s%s\n", name, fmt.Sprintf(format, args...))
	}
	spread := func(name string, s Spread, scale float64, unit string) {
		row(name, "median %.4[1]g %[4]s, 99%% %.4[2]g %[4]s, max %.4[3]g %[4]s", s.Median*scale, s.P99*scale, s.Max*scale, unit)
	}
	errors := func(name string, e Errors) {
		if e.Frames > 0 {
			row(name, "median %.4g cm, 90%% %.4g cm, 99%% %.4g cm, max %.4g cm, of %d", e.Median*100, e.P90*100, e.P99*100, e.Max*100, e.Frames)
		}
	}

	row("players", "%d, for %g s", r.Players, r.Seconds)
	row("corrections", "%s", tally(r.Causes))
	if total(r.CorrectionSizes) > 0 {
		row("  by size", "%s", sizesText(r.CorrectionSizes))
	}
	row("refused poses", "%d", r.RefusedPoses)
	if len(r.Results) > 0 {
		row("commands", "%s", tally(r.Results))
	}
	row("late inputs", "%d", r.LateInputs)
	spread("error, horizontal", r.HorizontalError, 100, "cm")
	spread("error, vertical", r.VerticalError, 100, "cm")
	errors("error, predicted", r.PredictedError)
	row("largest jump", "%v", r.Jump)
	if r.Bodies > 0 {
		row("bodies", "%d", r.Bodies)
		errors("  interpolated", r.BodyError)
		errors("  predicted", r.PredictedBodyError)
		row("  largest jump", "%v", r.BodyJump)
	}
	row("frozen frames", "%.3f%% of %d", r.Frozen*100, r.Frames)
	row("extrapolated", "%.3f%%", r.Extrapolated*100)
	spread("display delay", r.Delay, 1000, "ms")
	row("bytes", "%.0f down and %.0f up a second per player, %.2f per update", r.rate(r.BytesDown), r.rate(r.BytesUp), r.BytesPerUpdate)
	row("state hash", "%s", r.StateHash)
	if n := len(r.Expectations); n > 0 {
		row("expectations", "%d of %d met", len(slices.DeleteFunc(slices.Clone(r.Expectations), func(v Verdict) bool { return !v.Met })), n)
	}
	for _, problem := range r.Problems {
		row("problem", "%s", problem)
	}
	return b.String()
}

// tally returns a total and its parts, as in "3: 1 input, 2 respawn".
func tally[K ~string](counts map[K]int) string {
	total, parts := 0, ""
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		total, parts = total+counts[key], parts+fmt.Sprintf(", %d %s", counts[key], key)
	}
	return fmt.Sprint(total, strings.Replace(parts, ",", ":", 1))
}
