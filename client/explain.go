package client

import (
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// answerTimeout is how long a correction waits for the room's answer, beyond two round trips.
	answerTimeout = time.Second
	// maxUnexplained bounds those that wait. It is well under the count at which their IDs wrap.
	maxUnexplained = 128
)

// corrections asks the room why each correction came about, and then tells the game.
type corrections struct {
	layout  *world.Layout
	link    *link
	notices *notices
	report  func(Correction)

	count   int
	waiting []*unexplained // oldest first
	writer  bits.Writer
}

// unexplained is a correction that has been applied, and that the game has yet to be told of.
type unexplained struct {
	Correction
	question wire.Question
	// predicted holds the states behind the question's digests, end to end, and actual is the room's.
	predicted, actual schema.Row
	// deadline is 0 once it has its answer.
	deadline time.Duration
}

// misprediction is what a client knows of a correction without asking.
type misprediction struct {
	traits            world.Traits
	predicted, actual schema.Row
	// flagged is the causes that the newest snapshot named.
	flagged wire.Mispredictions
	// These say that the clock has lately restarted, and that the game has set a pose without the room's leave.
	restarted, unwanted bool
	// touched says that something within its reach was mispredicted too.
	touched bool
	// missedChunk says that a step cast a ray through a chunk that the client did not hold.
	missedChunk bool
}

// guess sets the question's causes.
func (m *misprediction) guess(q *wire.Question, was, is *world.Body, sawBody bool) {
	switch {
	case m.unwanted:
		q.Excuse = wire.ByRefusal
	case m.restarted:
		q.Excuse = wire.ByInput
	case m.touched:
		q.Excuse = wire.ByContact
	case q.Bodiless && sawBody || m.missedChunk:
		q.Excuse = wire.ByEstimate
	default:
		q.Excuse = wire.ByDivergence
	}
	q.Guess, q.Cut = q.Excuse, is.Cut != was.Cut
	switch {
	case q.Cut:
		q.Guess = wire.CausesOfCuts[is.Why]
	case m.flagged&(wire.Granted|wire.Shoved) != 0:
		q.Guess = wire.ByRoom
	case m.flagged&wire.Filled != 0 || m.restarted:
		q.Guess = wire.ByInput
	case m.flagged&wire.Refused != 0:
		q.Guess = wire.ByRefusal
	}
}

// add counts a correction, and sends its question with a digest of each step in the character's history.
func (cs *corrections) add(question wire.Question, history *predict.Character, now time.Duration, m misprediction) {
	was, is := world.BodyOf(m.predicted), world.BodyOf(m.actual)
	u := &unexplained{question: question, actual: slices.Clone(m.actual), deadline: now + answerTimeout + 2*cs.link.conn.RTT}
	q := &u.question
	cs.count++
	m.guess(q, &was, &is, history.SawBody(q.From+1, q.Tick))
	q.ID, q.From, q.Actual = uint8(cs.count), min(max(q.From, history.Oldest()), q.Tick), q.Sum(cs.layout, m.actual)
	q.Heard = history.Note(q.From + 1).Heard
	// A cut of a body that the client moves gets no digests: the room has no steps to compare them with.
	for tick := q.From; m.traits == q.Traits(cs.layout) && tick <= min(q.Tick, q.From+wire.MaxDigests-1) && history.Holds(tick); tick++ {
		state, note := history.State(tick), history.Note(tick)
		q.Digests = append(q.Digests, wire.Digest{State: q.Sum(cs.layout, state), Replaced: note.Replaced, Intake: note.Intake})
		u.predicted = append(u.predicted, state...)
	}
	u.Correction = Correction{
		Tick: gait.Tick(q.Tick), Error: is.Pos.Sub(was.Pos).Len(), Cause: causes[q.Guess],
		First: gait.Tick(q.Tick), Fields: differences(cs.layout, m.traits, m.predicted, m.actual),
	}
	if m.missedChunk {
		u.Reason = CorrectionReason{Tick: u.Tick, What: missingChunk}
	}
	q.Write(&cs.writer)
	cs.link.conn.SendLossy(cs.writer.AppendTo(nil), u.deadline)
	cs.waiting = append(cs.waiting, u)
}

func (cs *corrections) readAnswer(id uint8, message []byte) error {
	for _, u := range cs.waiting {
		q := &u.question
		if q.ID != id || u.deadline == 0 {
			continue
		}
		a, err := wire.ReadAnswer(message, q, cs.layout, u.actual)
		if err != nil {
			return err
		}
		u.Cause, u.deadline = causes[a.Cause], 0
		if a.Row != nil {
			predicted := u.predicted[int(a.First-q.From)*cs.layout.Words:]
			u.First, u.Fields, u.Exact = gait.Tick(a.First), differences(cs.layout, q.Traits(cs.layout), predicted, a.Row), true
		}
		for i, r := range a.Reasons {
			if reason := (CorrectionReason{gait.Tick(r.Tick), r.What, r.Name, r.By, gait.Refusal(r.Refusal), r.Late}); i > 0 {
				u.Also = append(u.Also, reason)
			} else if r.What != "" {
				u.Reason = reason
			}
		}
	}
	return nil
}

// deliver tells the game, in order, of the corrections that have their answers or will get none.
func (cs *corrections) deliver(now time.Duration) {
	for len(cs.waiting) > 0 {
		u := cs.waiting[0]
		if now < u.deadline && cs.link.ended == nil && len(cs.waiting) <= maxUnexplained {
			return
		}
		cs.waiting[0], cs.waiting = nil, cs.waiting[1:]
		if cs.report != nil {
			cs.notices.add(func() { cs.report(u.Correction) })
		}
	}
}
