package explain

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
)

// verdict is a cause, and its main reason: the place of an entry, or for -1 a few words, if any.
type verdict struct {
	cause wire.Cause
	entry int
	what  string
}

func (q *inquiry) blame() verdict {
	switch c := q.culprit; {
	case q.Cut:
		// The state says why the last cut was made.
		for i, e := range slices.Backward(q.entries) {
			if e.kind == cutEntry {
				return verdict{cause: q.Guess, entry: i}
			}
		}
		return verdict{cause: q.Guess, entry: -1}
	case q.found && c.kind != stepEntry:
		return verdict{cause: c.cause(), entry: slices.Index(q.entries, c)}
	case q.found:
		// An owner's steps start from a body that the room only shadows. The client knows whether they looked at it.
		if v := q.blameStep(); v.cause != wire.ByDivergence || !q.Bodiless {
			return v
		}
	}
	v := verdict{cause: q.Guess, entry: slices.IndexFunc(q.entries, func(e entry) bool { return e.cause() == q.Guess })}
	if q.Guess == q.Excuse {
		v.what = excuses[q.Excuse]
	}
	return v
}

var excuses = [wire.Causes]string{wire.ByInput: "clock restart", wire.ByRefusal: "unwanted pose"}

// blameStep looks for what came into the culprit on one end alone. It started from the same state on both.
func (q *inquiry) blameStep() verdict {
	step := q.culprit
	clients := q.Digests[step.tick-q.From]
	otherInput := clients.Replaced || !clients.SameCalls(step.intake)
	for i, e := range q.entries {
		switch now := e.tick == step.tick; {
		case now && e.kind == dueEntry, now && e.kind == lateEntry, now && e.kind == refusalEntry && e.cause() == wire.ByRefusal,
			e.kind == driveEntry && e.tick <= step.tick && !otherInput:
			return verdict{cause: e.cause(), entry: i}
		}
	}
	switch {
	case !clients.SameOrders(step.intake):
		return verdict{wire.ByRoom, -1, "scheduled change"}
	case clients.Replaced:
		return verdict{wire.ByInput, -1, excuses[wire.ByInput]}
	case otherInput:
		return verdict{wire.ByInput, -1, "different input"}
	case q.Excuse == wire.ByRefusal:
		return verdict{wire.ByRefusal, -1, excuses[wire.ByRefusal]}
	case q.Excuse == wire.ByContact || q.Excuse == wire.ByEstimate && !q.Bodiless:
		return verdict{cause: q.Excuse, entry: -1}
	}
	return verdict{cause: wire.ByDivergence, entry: slices.IndexFunc(q.entries, func(e entry) bool { return e.kind == refusalEntry && e.tick == step.tick })}
}

func (e *entry) cause() wire.Cause {
	switch {
	case e.kind == filledEntry, e.kind == lateEntry:
		return wire.ByInput
	case e.kind == estimatedEntry:
		return wire.ByEstimate
	case e.kind == cutEntry:
		return wire.CausesOfCuts[e.index]
	case e.kind == refusalEntry && e.actor != 0:
		return wire.ByDivergence // predicted code refused it, which it should have done on both ends
	case e.kind == refusalEntry:
		return wire.ByRefusal
	}
	return wire.ByRoom
}
