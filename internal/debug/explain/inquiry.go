package explain

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// maxReasons bounds those of an answer.
const maxReasons = 4

// inquiry is a question, and what has been found out about it.
type inquiry struct {
	wire.Question
	// row ends as the state in the question's snapshot, and wrong is the state at which the prediction went wrong.
	row, wrong schema.Row
	// culprit led to wrong at tick first, if found is set.
	culprit entry
	first   int64
	found   bool
	// entries are all that bear on the ticks in question.
	entries []entry
	reasons []wire.Reason
}

// search plays a log from a tick up to the question's snapshot, beside the client's digests. The character is now at another.
func (q *inquiry) search(log *changeLog, l *world.Layout, from, now int64) {
	if q.row == nil {
		q.row, q.wrong = make(schema.Row, l.Words), make(schema.Row, l.Words)
	}
	pages, tick := log.rewind(from, now, q.row)
	agrees := false
	compare := func(e *entry) {
		if i := tick - q.From; i >= 0 && i < int64(len(q.Digests)) {
			agreed := agrees
			agrees = q.Sum(l, q.row) == q.Digests[i].State
			if agrees {
				q.found = false
			} else if agreed {
				q.culprit, q.first, q.found = *e, tick, true
				copy(q.wrong, q.row)
			}
		}
	}
	var e, again entry
	compare(&e)
	for _, page := range pages {
		for len(page) > 0 {
			rest, changed := readEntry(page, &e, q.row, 0)
			if e.isStep() {
				tick++
				e.tick = tick
				q.dropForeseen(&e)
			}
			shown := tick <= q.Tick && (e.isStep() || e.after < q.Snapshot)
			if shown {
				readEntry(page, &again, q.row, 1)
				compare(&e)
			}
			if q.bears(&e, shown && changed) {
				q.entries = append(q.entries, e)
			}
			page = rest
		}
	}
	q.found = q.found && q.Sum(l, q.row) == q.Actual
}

// dropForeseen drops the entries of a step's orders if the client's step had them too.
func (q *inquiry) dropForeseen(step *entry) {
	if i := step.tick - q.From; i > 0 && i < int64(len(q.Digests)) && q.Digests[i].SameOrders(step.intake) {
		q.entries = slices.DeleteFunc(q.entries, func(e entry) bool { return e.kind == dueEntry && e.tick == step.tick })
	}
}

// bears reports whether an entry may be a reason for the correction.
func (q *inquiry) bears(e *entry, changed bool) bool {
	within := e.tick > q.From && e.tick <= q.Tick
	switch e.kind {
	case stepEntry:
		return false
	case estimatedEntry:
		return q.found && q.culprit == *e
	case filledEntry:
		return within && (q.found && q.culprit == *e || !slices.ContainsFunc(q.entries, func(o entry) bool { return o.kind == filledEntry }))
	case orderEntry, cutEntry:
		return changed && e.after >= q.Since
	case driveEntry:
		return e.tick <= q.Tick && uint64(e.sent) > q.Heard
	}
	return within
}

func (q *inquiry) answer(describe func(*entry) wire.Reason) wire.Answer {
	v := q.blame()
	a, main := wire.Answer{Cause: v.cause}, wire.Reason{Tick: q.Tick, What: v.what}
	if q.found {
		a.First, a.Row, main.Tick = q.first, q.wrong, q.first
	}
	if v.entry >= 0 {
		main = describe(&q.entries[v.entry])
	}
	q.reasons = append(q.reasons[:0], main)
	for i := range q.entries {
		if i != v.entry && len(q.reasons) < maxReasons {
			q.reasons = append(q.reasons, describe(&q.entries[i]))
		}
	}
	a.Reasons = q.reasons
	return a
}
