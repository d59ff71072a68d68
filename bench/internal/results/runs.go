//go:build linux

package results

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/gaitnet/gait/bench/internal/workload"
)

// Runs are results, in the order in which they were measured.
type Runs []Run

// Load merges files that Save wrote.
func Load(paths ...string) (all Runs, err error) {
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		var runs Runs
		if err := json.Unmarshal(data, &runs); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, runs...)
	}
	return all, nil
}

// Save writes the runs as JSON.
func (rs Runs) Save(path string) error {
	data, err := json.MarshalIndent(rs, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

func (rs Runs) where(keep func(Run) bool) Runs {
	return slices.DeleteFunc(slices.Clone(rs), func(r Run) bool { return !keep(r) })
}

func (rs Runs) in(w workload.Workload) Runs {
	return rs.where(func(r Run) bool { return r.Spec.Name == w.Name })
}

func (rs Runs) on(s workload.Server) Runs {
	return rs.where(func(r Run) bool { return r.Spec.Server == s })
}

func (rs Runs) with(players int) Runs {
	return rs.where(func(r Run) bool { return r.Spec.Players == players })
}

func (rs Runs) measured() Runs { return rs.where(func(r Run) bool { return r.Failure == "" }) }

func (rs Runs) sizes() (sizes []int) {
	for _, r := range rs {
		sizes = append(sizes, r.Spec.Players)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// sample is one figure from each of several runs.
type sample []float64

func (rs Runs) sample(of func(Run) float64) (s sample) {
	for _, r := range rs.measured() {
		s = append(s, of(r))
	}
	return s
}

// cpuAgainst divides each run's CPU by that of the other from its round.
func (rs Runs) cpuAgainst(others Runs) (ratios sample) {
	for _, r := range rs.measured() {
		for _, other := range others.measured() {
			if other.Round == r.Round {
				ratios = append(ratios, r.CPU()/other.CPU())
			}
		}
	}
	return ratios
}

func (s sample) median() float64 {
	if len(s) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(s))
	return float64((sorted[len(s)/2] + sorted[(len(s)-1)/2]) / 2)
}

// middle formats the median.
func (s sample) middle(decimals int) string {
	if len(s) == 0 {
		return ""
	}
	return fmt.Sprintf("%.*f", decimals, s.median())
}

// spread formats the median and the range.
func (s sample) spread(decimals int) string {
	if len(s) < 2 {
		return s.middle(decimals)
	}
	return fmt.Sprintf("%s (%.*f to %.*f)", s.middle(decimals), decimals, slices.Min(s), decimals, slices.Max(s))
}
