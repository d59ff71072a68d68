package wire

import (
	"errors"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/world"
)

// A client that has been corrected asks the room why. Both messages are lossy, so
// that neither can hold a reliable one up, and new lanes need not count them.

// Cause is the kind of reason for a correction.
type Cause uint8

// The causes.
const (
	ByRespawn Cause = iota
	ByTeleport
	ByInput
	ByRoom
	ByRefusal
	ByDivergence
	ByEstimate
	ByContact

	Causes = iota
)

const (
	// MaxDigests is how many ticks of a prediction one question covers.
	MaxDigests = 42
	// MaxSpan bounds how far back a question reaches, in ticks and in snapshots.
	MaxSpan = 1 << 16

	// The causes fill their bits: one more would lengthen every game's questions and answers.
	causeBits, counterBits, digestBits = 3, 48, 32
)

// Question reports a correction, and asks for its reason.
type Question struct {
	ID uint8
	// Guess is the cause as far as the client can tell. Excuse is ByRefusal if it has lately set a pose that
	// the room did not ask for, ByInput if its clock has restarted, ByEstimate if the
	// steps of a body that it moves have looked at that or its steps reached a chunk that it lacks, ByContact if it
	// had mispredicted something close by, and otherwise ByDivergence.
	Guess, Excuse Cause
	// Cut says that the room has cut the character, and Bodiless that the digests leave its body out.
	Cut, Bodiless bool
	// Snapshot brought the correction, and Since is the one that was checked before it.
	Since, Snapshot int64
	// Tick is the character's in Snapshot, and Actual the digest of its state there.
	Tick   int64
	Actual uint32
	// Digests are of the predicted states from tick From on. When it predicted the
	// tick after From, the client had read Heard reliable messages.
	From    int64
	Heard   uint64
	Digests []Digest
}

// Traits returns those that the question is about.
func (q *Question) Traits(l *world.Layout) world.Traits {
	if q.Bodiless {
		return l.Predicted &^ world.BodyTrait
	}
	return l.Predicted
}

// Write makes w the question's message.
func (q *Question) Write(w *bits.Writer) {
	w.Reset()
	w.Bits(QuestionMessage, 8)
	w.Bits(uint64(q.ID), 8)
	w.Bits(uint64(q.Guess), causeBits)
	w.Bits(uint64(q.Excuse), causeBits)
	w.Bool(q.Cut)
	w.Bool(q.Bodiless)
	for _, span := range [...][2]int64{{q.Since, q.Snapshot}, {q.From, q.Tick}} {
		w.Bits(uint64(span[1]), counterBits)
		w.Uint(uint64(min(max(span[1]-span[0], 0), MaxSpan)), 2)
	}
	w.Uint(min(q.Heard, MaxTick), idOrder)
	w.Bits(uint64(q.Actual), digestBits)
	w.Uint(uint64(len(q.Digests)), 2)
	for _, d := range q.Digests {
		w.Bits(uint64(d.State), digestBits)
		w.Bool(d.Replaced)
		w.Bits(uint64(d.Calls), callBits)
		w.Bits(uint64(d.Orders), orderBits)
	}
}

var errInquiry = errors.New("a question or an answer is out of range")

// Read reads a question message, reusing the memory that q has.
func (q *Question) Read(message []byte) error {
	r := bits.NewReader(message)
	kind := r.Bits(8)
	q.ID, q.Guess, q.Excuse, q.Cut, q.Bodiless = uint8(r.Bits(8)), Cause(r.Bits(causeBits)), Cause(r.Bits(causeBits)), r.Bool(), r.Bool()
	span := func() (from, to int64) {
		to = int64(r.Bits(counterBits))
		return to - int64(min(r.Uint(2), MaxSpan)), to
	}
	q.Since, q.Snapshot = span()
	q.From, q.Tick = span()
	q.Heard, q.Actual, q.Digests = r.Uint(idOrder), uint32(r.Bits(digestBits)), q.Digests[:0]
	count := r.Uint(2)
	for range min(count, MaxDigests) {
		q.Digests = append(q.Digests, Digest{uint32(r.Bits(digestBits)), r.Bool(), Intake{uint8(r.Bits(callBits)), uint8(r.Bits(orderBits))}})
	}
	if kind != QuestionMessage || max(q.Guess, q.Excuse) >= Causes || count > uint64(min(MaxDigests, q.Tick-q.From+1)) {
		r.Fail(errInquiry)
	}
	return r.Finish()
}

// CausesOfCuts gives the cause of a correction that is a cut.
var CausesOfCuts = [...]Cause{
	world.Spawned: ByRespawn, world.Teleported: ByTeleport, world.Refused: ByRefusal,
	world.HandedOver: ByRoom, world.Killed: ByRoom, world.Mounted: ByRoom,
}
