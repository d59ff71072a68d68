package lab

import (
	"encoding/json"

	"github.com/gaitnet/gait/client"
)

// pendingCorrection has been applied, and waits a round trip for the room to give its reason.
type pendingCorrection struct {
	reportIndex int
	// guess is the cause that it is counted under meanwhile.
	guess client.Cause
	// traced is what its row in the trace points to.
	traced *client.Correction
}

// noteCorrections records the corrections that the last frame applied.
func (p *player) noteCorrections() {
	for _, c := range p.client.Unexplained()[len(p.unexplained):] {
		p.noteCorrection(c)
	}
}

func (p *player) noteCorrection(c client.Correction) {
	l := p.lab
	p.unexplained = append(p.unexplained, pendingCorrection{l.report.addCorrection(p, c), c.Cause, &c})
	l.tracer.hold(Row{Kind: CorrectionRow, T: l.Now(), Player: p.number, Correction: &c})
	l.measures.causes[c.Cause]++
	if !isCut(c) {
		l.measures.largestCorrection = max(l.measures.largestCorrection, c.Error)
		l.measures.sizes.add(c.Error)
	}
}

// explained completes the oldest pending correction with its reason.
func (p *player) explained(c client.Correction) {
	if len(p.unexplained) == 0 {
		p.noteCorrection(c)
	}
	oldest := p.unexplained[0]
	p.unexplained = p.unexplained[1:]
	p.lab.measures.causes[oldest.guess]--
	p.lab.measures.causes[c.Cause]++
	p.lab.report.explain(oldest.reportIndex, c)
	p.lab.tracer.explain(oldest.traced, c)
}

type tracedReason struct {
	Tick    int64  `json:"tick"`
	What    string `json:"what"`
	Name    string `json:"name,omitempty"`
	By      string `json:"by,omitempty"`
	Refusal string `json:"refusal,omitempty"`
	Late    bool   `json:"late,omitempty"`
}

type tracedDifference struct {
	Trait     string `json:"trait"`
	Field     string `json:"field"`
	Predicted any    `json:"predicted"`
	Actual    any    `json:"actual"`
}

// appendExplanation ends a correction's row with its reason.
func appendExplanation(dst []byte, c *client.Correction) []byte {
	reason := func(r client.CorrectionReason) tracedReason {
		return tracedReason{int64(r.Tick), r.What, r.Name, r.By, string(r.Refusal), r.Late}
	}
	more := struct {
		First  int64              `json:"first"`
		Exact  bool               `json:"exact"`
		Fields []tracedDifference `json:"fields"`
		Reason tracedReason       `json:"reason,omitzero"`
		Also   []tracedReason     `json:"also,omitempty"`
		Text   string             `json:"text"`
	}{First: int64(c.First), Exact: c.Exact, Reason: reason(c.Reason), Text: c.String()}
	for _, d := range c.Fields {
		more.Fields = append(more.Fields, tracedDifference(d))
	}
	for _, r := range c.Also {
		more.Also = append(more.Also, reason(r))
	}
	return appendMembers(dst, more)
}

// appendMembers ends a JSON row with the fields of a struct. Its numbers must be finite.
func appendMembers(dst []byte, more any) []byte {
	object, _ := json.Marshal(more)
	return append(append(dst, ','), object[1:]...)
}
