package lab

import (
	"slices"
	"strconv"

	"github.com/gaitnet/gait/lab/internal/page"
)

// This file is the report's part on bodies, predicted players, jumps and the sizes of corrections.

type touchSpan struct{ predicted, predictedBody, interpolatedBody, jump, bodyJump page.Span }

func (r *report) addBodyError(predicted bool, metres float64) {
	switch {
	case r == nil:
	case predicted:
		r.now().touch.predictedBody.Add(metres)
	default:
		r.now().touch.interpolatedBody.Add(metres)
	}
}

func (r *report) addJump(c *lurch, metres float64) {
	switch {
	case r == nil || metres <= smallestJump:
	case c.of.kind == aBody:
		r.at(c.at.Seconds()).touch.bodyJump.Add(metres)
	default:
		r.at(c.at.Seconds()).touch.jump.Add(metres)
	}
}

// touchCharts returns those that have something to show.
func (r *report) touchCharts(t page.Timeline) (charts []page.Chart) {
	// The newest jumps are still waiting to be judged, and the run may go on.
	final, jumps := *r, r.lab.jumps
	final.spans = slices.Clone(r.spans)
	jumps.judge(r.lab.now, r.lab.room.TickHz(), &final)

	var predicted, predictedBody, interpolatedBody, jump, bodyJump []page.Span
	for _, s := range final.spans {
		predicted, jump, bodyJump = append(predicted, s.touch.predicted), append(jump, s.touch.jump), append(bodyJump, s.touch.bodyJump)
		predictedBody, interpolatedBody = append(predictedBody, s.touch.predictedBody), append(interpolatedBody, s.touch.interpolatedBody)
	}
	add := func(title, note string, series ...page.Series) {
		if chart := t.Chart(title, "cm", note, 100, series...); len(chart.Lines) > 0 {
			charts = append(charts, chart)
		}
	}
	add("Error of predicted players", "Those who could touch the viewer, against their true paths.", page.Series{Spans: predicted})
	add("Error of bodies", "As drawn, against their true paths.", page.Series{Name: "predicted", Spans: predictedBody}, page.Series{Name: "interpolated", Spans: interpolatedBody})
	add("Jumps", "Moves of over 1 cm in a frame, beyond the thing's own speed.", page.Series{Name: "characters", Spans: jump}, page.Series{Name: "bodies", Spans: bodyJump})
	return charts
}

func touchFigures(r Result) (all []page.Figure) {
	cm := func(metres float64) string { return page.Number(metres * 100) }
	errors := func(name string, e Errors) {
		if e.Frames > 0 {
			all = append(all, page.Figure{Name: name + ", 99%", Value: cm(e.P99), Unit: "cm", Note: "90% within " + cm(e.P90) + " cm, at worst " + cm(e.Max)})
		}
	}
	errors("Predicted players", r.PredictedError)
	errors("Predicted bodies", r.PredictedBodyError)
	errors("Interpolated bodies", r.BodyError)
	all = append(all, page.Figure{Name: "Character's jump", Value: cm(r.Jump.Metres), Unit: "cm", Note: r.Jump.where()})
	if r.Bodies > 0 {
		all = append(all, page.Figure{Name: "Body's jump", Value: cm(r.BodyJump.Metres), Unit: "cm", Note: r.BodyJump.where()})
	}
	return all
}

func sizeBars(classes []SizeClass) (bars []page.Bar) {
	for i := 0; i < len(classes) && total(classes) > 0; i++ {
		bars = append(bars, page.Bar{Name: sizeName(i), Value: strconv.Itoa(classes[i].Count), Percent: float64(100*classes[i].Count) / float64(total(classes))})
	}
	return bars
}
