package lane

import (
	"errors"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/net/bits"
)

const (
	// MaxMessage is the size of the largest reliable message, in bytes.
	MaxMessage = 64 << 10
	// MaxBacklog bounds the unacknowledged reliable data, in bytes.
	MaxBacklog = 256 << 10

	fragmentSize = 256
	// fragmentCost is counted against the backlog, so that empty messages are bounded too.
	fragmentCost = 8
	// inFlight is how many fragments may be sent ahead of the oldest unacknowledged one.
	inFlight = 64
)

// Errors of the reliable lane.
var (
	ErrTooLarge = errors.New("a reliable message is over 64 KiB")
	ErrBacklog  = errors.New("over 256 KiB of reliable messages are unacknowledged")

	errAhead = errors.New("a reliable fragment is ahead of the window")
)

type fragment struct {
	data []byte
	last bool // of its message
	// whole is that message, on an outgoing last fragment.
	whole  []byte
	held   bool // the receiver has it
	sent   bool
	sentAt time.Duration
	// repeats is how many more times it is sent without waiting for a timeout. See Hurry.
	repeats uint8
	// expires is when a lossy message is given up.
	expires time.Duration
}

// Send queues a copy of message, to arrive once and in order.
func (c *Conn) Send(message []byte) error {
	if len(message) > MaxMessage {
		return ErrTooLarge
	}
	count := max(1, (len(message)+fragmentSize-1)/fragmentSize)
	cost := len(message) + count*fragmentCost
	if c.out.backlog+cost > MaxBacklog {
		return ErrBacklog
	}
	c.out.backlog += cost
	whole := slices.Clone(message)
	for i := range count {
		c.out.queue = append(c.out.queue, fragment{data: whole[i*fragmentSize : min((i+1)*fragmentSize, len(whole))]})
	}
	last := &c.out.queue[len(c.out.queue)-1]
	last.last, last.whole = true, whole
	return nil
}

// Unacknowledged returns the latest messages, from the first that the peer may not have read.
func (c *Conn) Unacknowledged() (messages [][]byte) {
	for i := range c.out.queue {
		if f := &c.out.queue[i]; f.last {
			messages = append(messages, f.whole)
		}
	}
	return messages
}

// Hurry repeats everything now queued in each of the next few rounds of packets, so that a
// loss delays it by one round rather than a round trip.
func (c *Conn) Hurry() {
	const rounds = 4
	for i := range min(len(c.out.queue), inFlight) {
		c.out.queue[i].repeats = rounds
	}
}

// Backlog returns how much of MaxBacklog is in use.
func (c *Conn) Backlog() int { return c.out.backlog }

// Unsent reports whether part of a reliable message has yet to be sent for the first time.
func (c *Conn) Unsent() bool { return len(c.out.queue) > 0 && !c.out.queue[len(c.out.queue)-1].sent }

// Next returns the next reliable message, which is valid until the next call.
// After each Accept, call it until ok is false.
func (c *Conn) Next() (message []byte, ok bool, err error) {
	in := &c.in
	for in.held > 0 && in.window[in.next%inFlight].held {
		f := &in.window[in.next%inFlight]
		if len(in.message)+len(f.data) > MaxMessage {
			return nil, false, ErrTooLarge
		}
		in.message = append(in.message, f.data...)
		in.next++
		f.held, in.held = false, in.held-1
		if f.last {
			message, in.message = in.message, in.message[:0]
			return message, true, nil
		}
	}
	return nil, false, nil
}

type outgoing struct {
	queue   []fragment
	base    int64 // the number of queue[0]
	backlog int
	more    bool
}

func (o *outgoing) write(w *bits.Writer, now, resendAfter time.Duration) (written carried) {
	written, o.more = writeDue(w, o.queue, o.base, now, resendAfter)
	return written
}

// writeDue writes the fragments that are due and that fit, of a queue numbered from base.
func writeDue(w *bits.Writer, queue []fragment, base int64, now, resendAfter time.Duration) (written carried, more bool) {
	written.base = base
	for i := range min(len(queue), inFlight) {
		f := &queue[i]
		if f.held || f.sent && now-f.sentAt < resendAfter && (f.repeats == 0 || now == f.sentAt) {
			continue
		}
		more = w.Len()/8+len(f.data)+fragmentCost > Share
		if more {
			break
		}
		w.Bool(true)
		w.Bits(uint64(base)+uint64(i), shortBits)
		w.Bool(f.last)
		w.Bytes(f.data)
		f.sent, f.sentAt, f.repeats = true, now, max(f.repeats, 1)-1
		written.set |= 1 << i
	}
	w.Bool(false)
	return written, more
}

// markHeld marks a packet's fragments as received, in a queue numbered from base.
func (c carried) markHeld(queue []fragment, base int64) {
	for i, set := c.base-base, c.set; set != 0; i, set = i+1, set>>1 {
		if set&1 == 1 && i >= 0 {
			queue[i].held = true
		}
	}
}

func (o *outgoing) acknowledge(c carried) {
	c.markHeld(o.queue, o.base)
	for len(o.queue) > 0 && o.queue[0].held {
		o.backlog -= len(o.queue[0].data) + fragmentCost
		o.queue[0] = fragment{}
		o.queue = o.queue[1:]
		o.base++
	}
}

type incoming struct {
	window  *[inFlight]fragment // nil until a fragment has come
	held    int
	next    int64
	message []byte
	stage
}

// stage holds the fragments of the packet being read, until Accept.
type stage struct {
	staged []stagedFragment
	bytes  []byte
}

type stagedFragment struct {
	number     int64
	last       bool
	start, end int
}

func (s *stage) fill(r *bits.Reader, near int64) {
	s.staged, s.bytes = s.staged[:0], s.bytes[:0]
	for r.Bool() {
		f := stagedFragment{number: bits.Expand(r.Bits(shortBits), shortBits, near), last: r.Bool(), start: len(s.bytes)}
		s.bytes = r.Bytes(s.bytes, fragmentSize)
		f.end = len(s.bytes)
		s.staged = append(s.staged, f)
	}
}

func (in *incoming) read(r *bits.Reader) {
	in.fill(r, in.next)
	for _, f := range in.staged {
		if f.number >= in.next+inFlight {
			r.Fail(errAhead)
		}
	}
}

func (in *incoming) commit() {
	for _, s := range in.staged {
		if in.window == nil {
			in.window = new([inFlight]fragment)
		}
		if f := &in.window[s.number&(inFlight-1)]; s.number >= in.next && !f.held {
			f.data, f.last, f.held, in.held = append(f.data[:0], in.bytes[s.start:s.end]...), s.last, true, in.held+1
		}
	}
	in.staged = in.staged[:0]
}
