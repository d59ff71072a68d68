package lab

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gaitnet/gait/client"
)

// Result summarises a run. The measures of frames cover every screen, after the first 2 s.
type Result struct {
	// OK is false if there are Problems: a player who could not join or was thrown out, a client
	// and the room computing differently, a determinism finding, a body that jumped, or a missed expectation.
	OK       bool     `json:"ok"`
	Problems []string `json:"problems,omitempty"`
	// Findings are those of the determinism check.
	Findings []Finding `json:"findings,omitempty"`
	// Expectations has a verdict for each limit in the scenario's Expect.
	Expectations []Verdict `json:"expectations,omitempty"`

	Seconds float64 `json:"seconds"`
	Players int     `json:"players"`

	Corrections int                  `json:"corrections"`
	Causes      map[client.Cause]int `json:"causes"`
	// LargestCorrection is in metres. It leaves out respawns and teleports, which are meant to be seen.
	LargestCorrection float64 `json:"largest_correction"`
	// CorrectionSizes counts the same corrections by their size, from the smallest.
	CorrectionSizes []SizeClass `json:"correction_sizes"`
	RefusedPoses    int         `json:"refused_poses"`
	// Results counts the scenario's commands and clicks by their result: "accepted", or a refusal.
	Results map[string]int `json:"results,omitempty"`
	// LateInputs counts the ticks on which a character waited for its input.
	LateInputs int `json:"late_inputs"`

	// Frames counts each other player who is interpolated, on each screen in each frame.
	// Frozen and Extrapolated are shares of it, and the next three are of those frames.
	Frames       int     `json:"frames"`
	Frozen       float64 `json:"frozen"`
	Extrapolated float64 `json:"extrapolated"`
	// The errors are in metres, against the true path at the tick drawn; for a rider, relative to its platform.
	HorizontalError Spread `json:"horizontal_error"`
	VerticalError   Spread `json:"vertical_error"`
	// Delay is how long ago, in seconds, the tick drawn was due in the room.
	Delay Spread `json:"delay"`

	// PredictedError is that of the other players who are predicted, because they could touch the viewer.
	PredictedError Errors `json:"predicted_error"`
	// Bodies counts all that there have been. Their errors leave out one that is asleep and drawn within 1 cm.
	Bodies             int    `json:"bodies"`
	BodyError          Errors `json:"body_error"`
	PredictedBodyError Errors `json:"predicted_body_error"`
	// Jump is the largest of any character, the viewer's own and NPCs too, and BodyJump of any body.
	Jump     Jump `json:"jump"`
	BodyJump Jump `json:"body_jump"`

	BytesUp   int64 `json:"bytes_up"`
	BytesDown int64 `json:"bytes_down"`
	// BytesPerUpdate is the bytes sent down once everyone has joined, divided by the updates in that
	// time. An update is one character, NPC, prop or body that moved, for one viewer, in one snapshot.
	BytesPerUpdate float64 `json:"bytes_per_update"`

	StateHash string `json:"state_hash"`
}

// Spread describes a set of measurements. Its percentiles are rounded up to a thousandth.
type Spread struct {
	Median float64 `json:"median"`
	P90    float64 `json:"p90"`
	P99    float64 `json:"p99"`
	Max    float64 `json:"max"`
}

// Errors is the distances, in metres, from where things were drawn to where they were at the tick drawn.
type Errors struct {
	Frames int `json:"frames"`
	Spread
}

// joinPatience is how long a player may take to join, in seconds, before that is a problem.
const joinPatience = 5

// Result sums up the run so far.
func (l *Lab) Result() Result {
	m := &l.measures
	share := func(n, of int64) float64 {
		if of == 0 {
			return 0
		}
		return float64(n) / float64(of)
	}
	l.bodies.judge()
	jumps := l.jumps // the run may go on, and then know more
	jumps.judge(l.now, l.room.TickHz(), nil)
	r := Result{
		Seconds: l.Now(), Players: len(l.players), Causes: map[client.Cause]int{},
		Frames: m.frames, Frozen: share(int64(m.frozen), int64(m.frames)), Extrapolated: share(int64(m.extrapolated), int64(m.frames)),
		HorizontalError: m.horizontal.spread(), VerticalError: m.vertical.spread(), Delay: m.delay.spread(),
		LargestCorrection: m.largestCorrection, BytesPerUpdate: share(l.updates.bytes, l.updates.count), StateHash: l.room.StateHash(),
		CorrectionSizes: m.sizes.classes(), PredictedError: m.predicted.errors(), Jump: jumps.character, BodyJump: jumps.body,
		Bodies: len(l.bodies.entities), BodyError: m.interpolatedBodies.errors(), PredictedBodyError: m.predictedBodies.errors(),
	}
	maps.Copy(r.Causes, m.causes)
	maps.DeleteFunc(r.Causes, func(_ client.Cause, n int) bool { return n == 0 }) // guesses that all proved wrong
	r.Results = maps.Clone(m.results)
	for _, p := range l.players {
		own := p.client.Stats()
		r.Corrections += own.Corrections
		r.LateInputs += p.session.Stats().Late
		r.RefusedPoses += p.session.Stats().RefusedPoses
		r.BytesUp += own.BytesUp
		r.BytesDown += p.session.Stats().BytesDown
		switch err := p.client.Err(); {
		case p.left:
		case err != nil:
			r.Problems = append(r.Problems, fmt.Sprintf("player %d: %v", p.number, err))
		case !p.client.Joined() && l.Now()-p.Join >= joinPatience:
			what := "never joined"
			if p.lastDrawn != nil {
				what = "had played, but was waiting for the room at the end"
			}
			r.Problems = append(r.Problems, fmt.Sprintf("player %d %s", p.number, what))
		}
	}
	if n := r.Causes[client.CauseDiverged]; n > 0 {
		r.Problems = append(r.Problems, fmt.Sprintf("the two ends computed differently %d times%s", n, m.firstDivergence))
	}
	if l.scenario.Expect.BodyJump == nil && !jumps.tolerated && r.BodyJump.Metres > defaultBodyJump {
		r.Problems = append(r.Problems, fmt.Sprintf("a body jumped %v. Over %d m fails, unless expect.body_jump sets another limit", r.BodyJump, defaultBodyJump))
	}
	if c := l.determinism.checker; c != nil {
		c.Finish()
	}
	r.Findings, r.Expectations = slices.Clone(l.determinism.findings), l.scenario.Expect.judge(r)
	for _, f := range r.Findings {
		r.Problems = append(r.Problems, f.String())
	}
	for _, v := range r.Expectations {
		if !v.Met {
			r.Problems = append(r.Problems, v.String())
		}
	}
	r.Problems = append(r.Problems, l.problems...)
	r.OK = len(r.Problems) == 0
	return r
}

// rate converts a total to a rate per player per second.
func (r Result) rate(count int64) float64 {
	return float64(count) / max(float64(r.Players)*r.Seconds, 1e-9)
}
