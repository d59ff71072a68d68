package lab

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/lab/internal/page"
)

// WriteReport writes the run so far as one HTML page, which needs no other file and no network.
// The lab must have been made with Options.Report. The sweep may be nil.
func (l *Lab) WriteReport(w io.Writer, title string, sweep *HeatMap) error {
	r := l.report
	if r == nil {
		return errors.New("lab: there is no report to write: set Options.Report")
	}
	result := l.Result()
	p := page.Page{
		Title: title, Subtitle: r.subtitle(result), Problems: result.Problems, Figures: append(figures(result), touchFigures(result)...),
		Charts: r.charts(), Sizes: sizeBars(result.CorrectionSizes), Bytes: r.bytesByTrait(result), Corrections: r.corrections, Unlisted: result.Corrections - len(r.corrections), Sweep: sweep.page(),
	}
	for _, v := range result.Expectations {
		e := page.Expectation{Key: v.Key, Limit: strconv.FormatFloat(v.Limit, 'f', -1, 64), Got: "nothing to measure", Met: v.Met}
		if v.Got != nil {
			e.Got = v.got()
		}
		p.Expectations = append(p.Expectations, e)
	}
	for _, cause := range slices.Sorted(maps.Keys(result.Causes)) {
		p.Causes = append(p.Causes, page.Cause{Name: string(cause), Count: result.Causes[cause]})
	}
	p.Map, p.MapNote = r.overview()
	for _, m := range r.moments() {
		paths := cmp.Or(m.paths, r.around(m))
		p.CloseUps = append(p.CloseUps, page.CloseUp{Caption: m.caption, Map: page.NewMap(l.options.Level, []page.Walk{*paths}, 3000, 2400, 0.5)})
	}
	return p.Write(w)
}

func (r *report) subtitle(result Result) string {
	l := r.lab
	link, game := l.scenario.Link, l.options.Game
	return strings.Join([]string{
		strings.TrimSpace(game.Name() + " " + game.Version()),
		fmt.Sprintf("%d %s for %g s", result.Players, map[bool]string{true: "player", false: "players"}[result.Players == 1], result.Seconds),
		fmt.Sprintf("round trip %.5g ms, jitter %.5g ms, loss %.4g%%", link.RTT*1000, link.Jitter*1000, link.Loss*100),
		fmt.Sprintf("%d ticks and %d snapshots a second", l.room.TickHz(), l.room.SnapshotHz()),
		fmt.Sprint("seed ", l.scenario.Seed),
		"state " + result.StateHash,
	}, " · ")
}

func figures(r Result) []page.Figure {
	n := page.Number
	_, causes, _ := strings.Cut(tally(r.Causes), ": ")
	all := []page.Figure{
		{Name: "Corrections", Value: strconv.Itoa(r.Corrections), Note: cmp.Or(causes, "none of any cause")},
		{Name: "Error, 99%", Value: n(r.HorizontalError.P99 * 100), Unit: "cm", Note: "at worst " + n(r.HorizontalError.Max*100) + " cm"},
		{Name: "Delay, median", Value: n(r.Delay.Median * 1000), Unit: "ms", Note: "99% within " + n(r.Delay.P99*1000) + " ms"},
		{Name: "Frozen frames", Value: n(r.Frozen * 100), Unit: "%", Note: n(r.Extrapolated*100) + "% extrapolated"},
		{Name: "Down, per player", Value: n(r.rate(r.BytesDown)), Unit: "B/s", Note: n(r.BytesPerUpdate) + " B per update"},
		{Name: "Up, per player", Value: n(r.rate(r.BytesUp)), Unit: "B/s", Note: fmt.Sprint(r.LateInputs, " late inputs in all")},
	}
	for i := 1; i <= 3 && r.Frames == 0; i++ {
		all[i] = page.Figure{Name: all[i].Name, Value: "–", Note: "nobody saw another player interpolated"}
	}
	return all
}

func (r *report) bytesByTrait(result Result) (bars []page.Bar) {
	spent, all := map[string]float64{}, 0.0
	for _, p := range r.lab.players {
		all += float64(p.client.Stats().BytesDown)
		for name, bytes := range p.client.BytesByTrait() {
			spent[name] += bytes
		}
	}
	if all == 0 {
		return nil
	}
	bar := func(name string, bytes float64, overhead bool) page.Bar {
		return page.Bar{Name: name, Value: page.Number(bytes * result.rate(1)), Percent: 100 * bytes / all, Overhead: overhead}
	}
	rest := all
	for _, name := range slices.Sorted(maps.Keys(spent)) {
		rest -= spent[name]
		if spent[name] > 0 {
			bars = append(bars, bar(name, spent[name], false))
		}
	}
	slices.SortStableFunc(bars, func(a, b page.Bar) int { return cmp.Compare(b.Percent, a.Percent) })
	return append(bars, bar("headers, ids, events, duplicates", rest, true))
}

func (r *report) overview() (m page.Map, note string) {
	var walks []page.Walk
	tolerance := 0.0
	for i, w := range r.walks {
		walks = append(walks, page.Walk{Player: i, True: w.truth.Points(), Own: w.own.Points(), Seen: w.seen.Points(), Corrections: w.corrections})
		tolerance = max(tolerance, w.truth.Tolerance, w.own.Tolerance, w.seen.Tolerance)
	}
	note = "Paths are thinned by about " + page.Number(tolerance*100) + " cm at most."
	if len(walks) < len(r.lab.players) {
		note += fmt.Sprintf(" Only the first %d players are drawn.", len(walks))
	}
	return page.NewMap(r.lab.options.Level, walks, 11000, 6000, 8), note
}

func (r *report) charts() []page.Chart {
	t := page.Timeline{Seconds: max(min(r.lab.Now(), r.lab.scenario.Seconds), 0.001), Step: r.step}
	var errs, delay, queue, up, down []page.Span
	for i, s := range r.spans {
		errs, delay, queue = append(errs, s.error), append(delay, s.delay), append(queue, s.queue)
		// Leave out an unfinished span, whose rate would seem too low.
		if whole := float64(i+1)*r.step <= t.Seconds+1e-6; whole && r.lab.Now() <= r.lab.scenario.Seconds || i < len(r.spans)-1 {
			up, down = append(up, r.rates(i, s.up)), append(down, r.rates(i, s.down))
		}
		if s.corrected {
			t.Marked = append(t.Marked, i)
		}
	}
	return append([]page.Chart{
		t.Chart("Error", "cm", "Other players as drawn, against their true paths, from above.", 100, page.Series{Spans: errs}),
		t.Chart("Delay", "ms", "How far in the past other players are drawn.", 1000, page.Series{Spans: delay}),
		t.Chart("Queue depth", "inputs", "What each player has waiting in the room after a tick.", 1, page.Series{Spans: queue}),
		t.Chart("Bandwidth", "B/s", "Sent to and by each player.", 1, page.Series{Name: "down", Spans: down}, page.Series{Name: "up", Spans: up}),
	}, r.touchCharts(t)...)
}

// rates sums up the bytes a second of those who had joined when a span began.
func (r *report) rates(span int, bytes []int) (s page.Span) {
	for i, n := range bytes {
		if r.lab.players[i].Join <= float64(span)*r.step {
			s.Add(float64(float64(n) / r.step))
		}
	}
	return s
}

func (h *HeatMap) page() *page.Sweep {
	if h == nil {
		return nil
	}
	s := new(page.Sweep)
	s.Columns, s.Rows = h.labels()
	add := func(title, note string, cell func(Feel) page.Cell) {
		m := page.HeatMap{Title: title, Note: note, Cells: make([][]page.Cell, len(h.Cells))}
		for i, row := range h.Cells {
			for _, f := range row {
				m.Cells[i] = append(m.Cells[i], cell(f))
			}
		}
		s.Maps = append(s.Maps, m)
	}
	add("All measures", "A link that feels bad names the measure that is furthest past its limit.", func(f Feel) page.Cell {
		if len(f.Problems) > 0 {
			return page.Cell{Text: f.word(), Hint: f.Problems[0], Strain: math.Inf(1)}
		}
		return page.Cell{Text: f.word(), Hint: fmt.Sprintf("%s is at %.0f%% of its limit", cmp.Or(f.Worst, "each measure"), f.Strain*100), Strain: f.Strain}
	})
	for _, m := range h.measures() {
		add(m.title, "The limit is "+page.Number(m.limit*m.scale)+" "+m.unit+".", func(f Feel) page.Cell {
			return page.Cell{Text: page.Number(m.of(f) * m.scale), Hint: m.unit, Strain: m.of(f) / m.limit}
		})
	}
	return s
}
