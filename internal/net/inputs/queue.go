package inputs

import (
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Rules are the limits on a Queue, in ticks, as in room.InputRules.
type Rules struct {
	Len, Width    int
	RefuseNewest  bool
	Bank, Horizon int64
	// Patience is how long a client may be silent and still count towards the depth. No amount of lead would cure a longer silence.
	Patience int64
}

// Queue holds a predicting client's inputs until their ticks come.
type Queue struct {
	rules  *Rules
	counts *Counts

	// slots is a ring, in order of tick.
	slots     []queued
	head, len int
	// accepted is the newest tick that has been taken or found stale.
	accepted int64
	// epoch counts the restarts of the client's clock.
	epoch uint8
	depth depthMeter
}

type queued struct {
	tick  int64
	input schema.Row
}

// depthMeter finds the shallowest that a queue has been since it was last asked.
type depthMeter struct {
	// The newest input that has been heard of came at the room's tick heardAt.
	heard           bool
	heardAt, newest int64
	measured        bool
	lowest          int64
}

// NewQueue returns an empty queue.
func NewQueue(rules *Rules, counts *Counts, stepped int64) *Queue {
	q := &Queue{rules: rules, counts: counts, slots: make([]queued, rules.Len), accepted: stepped}
	words := make([]int64, rules.Len*rules.Width)
	for i := range q.slots {
		q.slots[i].input = words[i*rules.Width : (i+1)*rules.Width]
	}
	return q
}

// Take implements Source.
func (q *Queue) Take(in *wire.Inputs, stepped, now int64) (restarted bool) {
	restarted = in.Epoch != q.epoch
	if restarted {
		q.epoch = in.Epoch
		q.Restart(stepped) // what it sent for these ticks is void
	}
	q.depth.heard, q.depth.heardAt, q.depth.newest = true, now, in.Last

	for tick := in.First; tick <= in.Last; tick++ {
		switch full := q.len == len(q.slots); {
		case tick <= q.accepted:
			q.counts.Repeats++
		case tick <= stepped:
			q.counts.Stale++
			q.accepted = tick
		case tick > now+q.rules.Horizon:
			q.counts.FarFuture++
		case full && q.rules.RefuseNewest:
			q.counts.Overflow++
		default:
			if full {
				q.counts.Overflow++
				q.pop()
			}
			q.push(tick, in.At(tick))
		}
	}
	return restarted
}

func (q *Queue) push(tick int64, input schema.Row) {
	slot := &q.slots[(q.head+q.len)%len(q.slots)]
	slot.tick, q.accepted = tick, tick
	copy(slot.input, input)
	q.len++
	q.counts.Accepted++
}

func (q *Queue) pop() schema.Row {
	input := q.slots[q.head].input
	q.head, q.len = (q.head+1)%len(q.slots), q.len-1
	return input
}

// Next waits for a missing input, as every packet repeats it. But that
// will never come if a later one has, and is not waited for once the bank is full.
func (q *Queue) Next(stepped, now int64, mayWait bool) (schema.Row, bool) {
	switch {
	case q.len > 0 && q.slots[q.head].tick == stepped+1:
		return q.pop(), false
	case mayWait && q.len == 0 && now-stepped <= q.rules.Bank:
		q.counts.Late++
		return nil, true
	}
	q.counts.Filled++
	return nil, false
}

// Peek implements Source. It finds nothing past a gap.
func (q *Queue) Peek(tick int64) schema.Row {
	if i := tick - q.slots[q.head].tick; i >= 0 && i < int64(q.len) {
		if slot := &q.slots[(q.head+int(i))%len(q.slots)]; slot.tick == tick {
			return slot.input
		}
	}
	return nil
}

// Tick measures the depth.
func (q *Queue) Tick(now int64) {
	m := &q.depth
	if depth := m.newest - now; m.heard && now-m.heardAt <= q.rules.Patience && (!m.measured || depth < m.lowest) {
		m.measured, m.lowest = true, depth
	}
}

// Depth implements Source.
func (q *Queue) Depth() (depth int64, ok bool) {
	ok, q.depth.measured = q.depth.measured, false
	return q.depth.lowest, ok
}

// Lead implements Source.
func (q *Queue) Lead() (int64, bool) { return max(q.depth.newest-q.depth.heardAt, 0), true }

// Restart implements Source.
func (q *Queue) Restart(stepped int64) { q.accepted, q.len, q.depth = stepped, 0, depthMeter{} }

// Len implements Source.
func (q *Queue) Len() int { return q.len }

// Overtaken has nothing to count, as the newer packet repeated all that was in it.
func (*Queue) Overtaken() {}

// Retime leaves a call at the tick for which it was predicted.
func (*Queue) Retime(*world.Call, int64) {}
