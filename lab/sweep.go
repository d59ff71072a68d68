package lab

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/tools/tomlfile"
	"github.com/gaitnet/gait/move"
)

// Sweep is the links to try a scenario on, and the limits past which it feels bad. A zero field takes its default.
type Sweep struct {
	// RTT is from 0 to 0.6 s and Loss from 0 to 0.3, unless they are given.
	RTT  []float64 `range:"0..60"`
	Loss []float64 `range:"0..1"`

	// Corrections limits those caused by the link, per player per minute. The default is 1.
	Corrections float64 `range:"0.000001..1e9"`
	// Error and Delay limit the 99th percentile, of interpolated players and bodies. The defaults are 0.05 m and 0.5 s.
	Error float64 `range:"0.000001..1e9"`
	Delay float64 `range:"0.000001..1e9"`
	// Frozen limits the share of frames that are frozen. The default is 0.005.
	Frozen float64 `range:"0.000001..1"`

	// The rest apply where bodies are drawn or other players are predicted. PredictedError limits the 99th percentile
	// of those players and of predicted bodies, and Jump the largest of anything. The defaults are 0.6 m and 0.5 m.
	PredictedError float64 `range:"0.000001..1e9"`
	Jump           float64 `range:"0.000001..1e9"`
}

// maxSweepSide bounds each axis of a sweep.
const maxSweepSide = 32

func (s Sweep) check(written func(key string) bool) error {
	for i, axis := range [][]float64{s.RTT, s.Loss} {
		if key := [...]string{"sweep.rtt", "sweep.loss"}[i]; len(axis) > maxSweepSide || len(axis) == 0 && written(key) {
			return tomlfile.BadKey(key, "has %d values, but must have from 1 to %d", len(axis), maxSweepSide)
		}
	}
	return nil
}

func (s Sweep) withDefaults() Sweep {
	axis := func(given []float64, usual ...float64) []float64 {
		if len(given) == 0 {
			return usual
		}
		return slices.Compact(slices.Sorted(slices.Values(given)))
	}
	return Sweep{
		RTT: axis(s.RTT, 0, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6), Loss: axis(s.Loss, 0, 0.02, 0.05, 0.1, 0.2, 0.3),
		Corrections: cmp.Or(s.Corrections, 1), Error: cmp.Or(s.Error, 0.05), Delay: cmp.Or(s.Delay, 0.5), Frozen: cmp.Or(s.Frozen, 0.005),
		PredictedError: cmp.Or(s.PredictedError, 0.6), Jump: cmp.Or(s.Jump, 0.5),
	}
}

// Feel is how a scenario went on one link of a sweep.
type Feel struct {
	RTT  float64 `json:"rtt"`
	Loss float64 `json:"loss"`

	// The measures are as in [Sweep].
	Corrections    float64 `json:"corrections"`
	Error          float64 `json:"error"`
	Delay          float64 `json:"delay"`
	Frozen         float64 `json:"frozen"`
	PredictedError float64 `json:"predicted_error"`
	Jump           float64 `json:"jump"`
	// Worst names the measure that is highest relative to its limit, and Strain is that measure divided by the limit.
	Worst  string  `json:"worst"`
	Strain float64 `json:"strain"`
	// Problems are as in [Result].
	Problems []string `json:"problems,omitempty"`

	// touches says that the run had bodies or predicted players.
	touches bool
}

// Bad reports whether a measure is past its limit, or the run failed.
func (f Feel) Bad() bool { return f.Strain > 1 || len(f.Problems) > 0 }

// feelMeasure is one of the measures of a feel, and how it is shown.
type feelMeasure struct {
	name, title, unit string
	scale, limit      float64
	of                func(Feel) float64
}

func (s Sweep) measures(touches bool) []feelMeasure {
	all := []feelMeasure{
		{"corrections", "Corrections for lost or late input", "a minute", 1, s.Corrections, func(f Feel) float64 { return f.Corrections }},
		{"error", "Error, 99th percentile", "cm", 100, s.Error, func(f Feel) float64 { return f.Error }},
		{"delay", "Delay, 99th percentile", "ms", 1000, s.Delay, func(f Feel) float64 { return f.Delay }},
		{"frozen", "Frozen frames", "%", 100, s.Frozen, func(f Feel) float64 { return f.Frozen }},
	}
	if touches {
		all = append(all,
			feelMeasure{"predicted", "Error of what is predicted, 99th percentile", "cm", 100, s.PredictedError, func(f Feel) float64 { return f.PredictedError }},
			feelMeasure{"jump", "Largest jump", "cm", 100, s.Jump, func(f Feel) float64 { return f.Jump }})
	}
	return all
}

func (s Sweep) feel(link Link, r Result) Feel {
	f := Feel{
		RTT: link.RTT, Loss: link.Loss, Problems: r.Problems,
		Corrections: 60 * r.rate(int64(r.Causes[client.CauseInput])), Error: max(r.HorizontalError.P99, r.BodyError.P99), Delay: r.Delay.P99, Frozen: r.Frozen,
		PredictedError: max(r.PredictedError.P99, r.PredictedBodyError.P99), Jump: max(r.Jump.Metres, r.BodyJump.Metres),
		touches: r.Bodies > 0 || r.PredictedError.Frames > 0,
	}
	for _, m := range s.measures(f.touches) {
		if strain := m.of(f) / m.limit; strain > f.Strain {
			f.Worst, f.Strain = m.name, strain
		}
	}
	return f
}

// HeatMap is what a sweep found.
type HeatMap struct {
	// Cells has a row for each loss, with a cell for each round trip, both rising.
	Cells [][]Feel `json:"cells"`
	sweep Sweep
}

func (h *HeatMap) measures() []feelMeasure {
	return h.sweep.measures(slices.ContainsFunc(slices.Concat(h.Cells...), func(f Feel) bool { return f.touches }))
}

// RunSweep runs a scenario once for each round trip and loss in its Sweep, keeping the rest
// of its Link. The runs have no trace, determinism check or Expect. They run in parallel,
// unless they would share a function: Intercept, Policy, Jobs, the game's bot or its Spawn.
func RunSweep(ctx context.Context, s Scenario, o Options) (*HeatMap, error) {
	if err := s.check(func(string) bool { return false }); err != nil {
		return nil, fmt.Errorf("lab: %w", err)
	}
	if s.players()+min(len(s.Bodies), 1) < 2 || seconds(s.Seconds) <= warmUp {
		return nil, errors.New("lab: a sweep measures how players see each other after the first 2 s, so it needs two of them, or one and a [[body]], and more seconds than that")
	}
	o.Trace, o.OnCorrection, o.Report, o.Unchecked = nil, nil, false, true
	s.Base.OnMove, s.Base.OnTransfer, s.Base.Warn = nil, nil, nil
	paths, err := s.prepare(&o, *cmp.Or(s.Move, new(move.DefaultParams())))
	if err != nil {
		return nil, err
	}
	o.Mesh, s.Expect = paths.Mesh, Expect{}

	h := &HeatMap{sweep: s.Sweep.withDefaults()}
	for range h.sweep.Loss {
		h.Cells = append(h.Cells, make([]Feel, len(h.sweep.RTT)))
	}
	workers := runtime.GOMAXPROCS(0)
	hasGameBot := slices.ContainsFunc(s.Players, func(p Player) bool { return p.Bot == gameBot })
	if o.Intercept != nil || o.Policy != nil || len(o.Jobs) > 0 || s.Base.Spawn != nil || hasGameBot {
		workers = 1
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	var taken atomic.Int64
	for range workers {
		running.Go(func() {
			for ctx.Err() == nil {
				n, width := int(taken.Add(1)-1), len(h.sweep.RTT)
				if n >= width*len(h.Cells) {
					return
				}
				if err := h.run(ctx, s, o, n/width, n%width); err != nil {
					fail(err)
				}
			}
		})
	}
	running.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return h, nil
}

func (h *HeatMap) run(ctx context.Context, s Scenario, o Options, row, column int) error {
	s.Link.RTT, s.Link.Loss = h.sweep.RTT[column], h.sweep.Loss[row]
	l, err := New(s, o)
	if err != nil {
		return err
	}
	if err := l.Finish(ctx); err != nil {
		return err
	}
	l.jumps.tolerated = true // it is a measure here
	h.Cells[row][column] = h.sweep.feel(s.Link, l.Result())
	return nil
}
