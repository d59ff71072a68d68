package lab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/tools/tomlfile"
)

// Expect sets upper limits on a run's measures. Nil is no limit. A measure over its limit is one of the result's Problems.
type Expect struct {
	// Corrections is the total over all players, and Causes the total for each cause, such as "input".
	Corrections *int `range:"0..1e15"`
	Causes      map[string]int
	// CorrectionsOver limits those over a size: "1cm", "3cm", "10cm", "30cm" or "1m". It leaves out respawns and teleports.
	CorrectionsOver map[string]int
	// LargestCorrection is in metres, as in [Result].
	LargestCorrection *float64 `range:"0..1e9"`
	RefusedPoses      *int     `range:"0..1e15"`
	LateInputs        *int     `range:"0..1e15"`

	// Error, VerticalError and Delay limit the 99th percentile, and MaxError the worst frame.
	Error         *float64 `range:"0..1e9"`
	MaxError      *float64 `range:"0..1e9"`
	VerticalError *float64 `range:"0..1e9"`
	Delay         *float64 `range:"0..1e9"`
	// Frozen and Extrapolated are shares of the frames.
	Frozen       *float64 `range:"0..1"`
	Extrapolated *float64 `range:"0..1"`

	// These errors limit the 99th percentile too.
	PredictedError     *float64 `range:"0..1e9"`
	BodyError          *float64 `range:"0..1e9"`
	PredictedBodyError *float64 `range:"0..1e9"`
	// Jump limits the largest of a character, and BodyJump of a body, which is held to 2 m if this is nil.
	Jump     *float64 `range:"0..1e9"`
	BodyJump *float64 `range:"0..1e9"`

	// BytesDown and BytesUp are bytes a second, averaged over the players.
	BytesDown      *float64 `range:"0..1e15"`
	BytesUp        *float64 `range:"0..1e15"`
	BytesPerUpdate *float64 `range:"0..1e15"`
}

// Verdict is one measure compared with its limit.
type Verdict struct {
	// Key is the limit's key in a scenario file, such as expect.corrections.
	Key   string  `json:"key"`
	Limit float64 `json:"limit"`
	// Got is nil if the run gave nothing to measure, which is a miss.
	Got *float64 `json:"got"`
	Met bool     `json:"met"`
}

func (v Verdict) String() string {
	if v.Got == nil {
		return fmt.Sprintf("%s is %g, but the run had nothing to measure: that takes a player who sees such a thing move, after the first 2 s", v.Key, v.Limit)
	}
	return fmt.Sprintf("%s is %s, and the run had %s", v.Key, strconv.FormatFloat(v.Limit, 'f', -1, 64), v.got())
}

// got formats the measure to four figures, or in full if rounding would put it on the wrong side of the limit.
func (v Verdict) got() string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(*v.Got, 'g', 4, 64), 64)
	if rounded <= v.Limit != v.Met || *v.Got == float64(int64(*v.Got)) {
		rounded = *v.Got
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

var causes = []string{
	string(client.CauseRespawn), string(client.CauseTeleport), string(client.CauseInput), string(client.CauseRoom),
	string(client.CauseRefused), string(client.CauseDiverged), string(client.CauseEstimate), string(client.CauseContact),
}

func (e Expect) check() error {
	return cmp.Or(checkCounts("expect.causes.", e.Causes, causes), checkCounts("expect.corrections_over.", e.CorrectionsOver, sizeKeys()))
}

func checkCounts(table string, counts map[string]int, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if !slices.Contains(known, name) {
			return tomlfile.BadKey(table+name, "is an unknown key: the nearest known one is %q", tomlfile.Nearest(name, known))
		} else if counts[name] < 0 {
			return tomlfile.BadKey(table+name, "is %d, but must be 0 or more", counts[name])
		}
	}
	return nil
}

func (e Expect) judge(r Result) (verdicts []Verdict) {
	measure := func(key string, limit *float64, got float64, measured bool) {
		if limit == nil {
			return
		}
		v := Verdict{Key: "expect." + key, Limit: *limit}
		if measured {
			v.Got, v.Met = &got, got <= *limit
		}
		verdicts = append(verdicts, v)
	}
	count := func(key string, limit *int, got int) {
		if limit != nil {
			measure(key, new(float64(*limit)), float64(got), true)
		}
	}
	count("corrections", e.Corrections, r.Corrections)
	for _, cause := range slices.Sorted(maps.Keys(e.Causes)) {
		count("causes."+cause, new(e.Causes[cause]), r.Causes[client.Cause(cause)])
	}
	for i, size := range sizeKeys() {
		if limit, ok := e.CorrectionsOver[size]; ok {
			count("corrections_over."+size, &limit, total(r.CorrectionSizes[i+1:]))
		}
	}
	measure("largest_correction", e.LargestCorrection, r.LargestCorrection, true)
	count("refused_poses", e.RefusedPoses, r.RefusedPoses)
	count("late_inputs", e.LateInputs, r.LateInputs)

	drawn := r.Frames > 0
	measure("error", e.Error, r.HorizontalError.P99, drawn)
	measure("max_error", e.MaxError, r.HorizontalError.Max, drawn)
	measure("vertical_error", e.VerticalError, r.VerticalError.P99, drawn)
	measure("delay", e.Delay, r.Delay.P99, drawn)
	measure("frozen", e.Frozen, r.Frozen, drawn)
	measure("extrapolated", e.Extrapolated, r.Extrapolated, drawn)
	measure("predicted_error", e.PredictedError, r.PredictedError.P99, r.PredictedError.Frames > 0)
	measure("body_error", e.BodyError, r.BodyError.P99, r.BodyError.Frames > 0)
	measure("predicted_body_error", e.PredictedBodyError, r.PredictedBodyError.P99, r.PredictedBodyError.Frames > 0)
	measure("jump", e.Jump, r.Jump.Metres, true)
	measure("body_jump", e.BodyJump, r.BodyJump.Metres, r.Bodies > 0)

	measure("bytes_down", e.BytesDown, r.rate(r.BytesDown), true)
	measure("bytes_up", e.BytesUp, r.rate(r.BytesUp), true)
	measure("bytes_per_update", e.BytesPerUpdate, r.BytesPerUpdate, r.BytesPerUpdate > 0)
	return verdicts
}
