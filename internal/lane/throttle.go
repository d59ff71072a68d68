package lane

import "time"

const (
	// A link is congested if its delay has grown by this much for so long, or if it loses this share.
	// A shorter spell is a stall or a stream's hold-up, and less loss is noise.
	queueDelay, queueTime, heavyLoss = 100 * time.Millisecond, 250 * time.Millisecond, 0.2
	// reviewEvery is how often loss is looked at, and with a round trip more, how often a queue is.
	reviewEvery = 500 * time.Millisecond
	// erraticFor is how long after a hold-up the delay says nothing of a queue.
	erraticFor = 3 * time.Second
	// backOff is the share of what got through that is sent next, and the others are shares added each second.
	backOff, growth, recovery = 0.75, 1, 3
	// leastRate is in bytes a second: about a player's own character, and little else.
	leastRate = 600
)

// throttle finds the rate that a link can carry. It backs off to under what got
// through when the link is congested, and otherwise grows quickly.
type throttle struct {
	// capacity is what got through when the rate last backed off.
	rate, capacity, credit float64
	creditAt               time.Duration

	// The bytes count from a time, and the packets fade.
	sent, delivered float64
	from            time.Duration
	packets, lost   float64
	highest         int64

	// trips is the last few round trips, and floor the link's own with nothing queued.
	trips               [3]time.Duration
	floor, erraticUntil time.Duration
	// queued says that there is a queue. The round trip was onset when that began and, once the rate has backed off, marked.
	queued        bool
	onset, marked time.Duration
}

// Sent takes the size of the packet that Begin last started, and a note for OnAck.
func (c *Conn) Sent(bytes int, note uint64) {
	p := c.sent.find(c.next - 1)
	p.size, p.note = uint16(bytes), note
	c.throttle.sent += float64(bytes)
	c.throttle.credit -= float64(bytes)
}

// Allowance returns how many bytes may be sent now, by a sender that asks at some interval and has a highest rate.
func (c *Conn) Allowance(now, interval time.Duration, most float64) int {
	t := &c.throttle
	if t.rate == 0 {
		t.rate, t.from, t.creditAt = most, now, now-interval
	}
	if now-c.ackedAt < reviewEvery+c.RTT {
		t.steer(now, interval)
		t.rate = min(max(t.rate, leastRate), most)
	} else {
		t.queued, t.marked = false, 0
		t.restart(now)
	}
	rate := t.rate
	if c.acked != 0 && now-c.ackedAt > time.Second+c.RTT {
		rate = min(rate, max(most/4, leastRate)) // silence says nothing of the link, so this passes with it
	}
	// A little can be saved up, and enough owed for the largest entity.
	bound := float64(rate * (2 * interval).Seconds())
	t.credit = min(max(t.credit, -max(bound, MaxPayload))+float64(rate*max(now-t.creditAt, interval).Seconds()), bound)
	t.creditAt = now
	return int(t.credit)
}

// Rate returns the bytes a second that Allowance now gives, or 0 if it was never asked.
func (c *Conn) Rate() float64 { return c.throttle.rate }

func (t *throttle) trip(now, d time.Duration) {
	// A queue drains steadily. A sudden fall is the end of a stream's hold-up, and more of those will follow.
	if d < t.trips[2]-queueDelay {
		t.erraticUntil = now + erraticFor
	}
	if d = max(d, 1); t.floor == 0 || d < t.floor {
		t.floor = d
	}
	t.trips = [...]time.Duration{t.trips[1], t.trips[2], d}
}

func (t *throttle) deliver(p *sentPacket) {
	t.delivered += float64(p.size)
	switch gap := p.seq - t.highest; {
	case gap < 0:
		t.lost = max(t.lost-1, 0) // it was only overtaken
	case gap <= reorderDepth:
		t.packets, t.lost = t.packets+float64(gap), t.lost+float64(gap-1)
		fallthrough
	default: // a longer gap is an outage, which a lower rate would not have helped
		t.highest = p.seq
	}
}

func (t *throttle) restart(now time.Duration) { t.sent, t.delivered, t.from = 0, 0, now }

func (t *throttle) steer(now, interval time.Duration) {
	trip, elapsed := min(t.trips[0], t.trips[1], t.trips[2]), now-t.from
	slow := func() {
		// One bad spell can take only so much off.
		t.rate = min(max(float64(backOff*t.delivered), float64(t.sent/4))/elapsed.Seconds(), t.rate)
		t.capacity, t.lost, t.packets = t.rate/backOff, 0, 0
	}
	switch queued := trip > t.floor+queueDelay && now >= t.erraticUntil; {
	case queued != t.queued:
		t.queued, t.marked, t.onset = queued, 0, trip
	case !queued:
		pace := float64(growth)
		if t.rate > float64(1.1*t.capacity) && trip < t.floor+queueDelay/5 {
			pace = recovery // it is past what the link could carry, with no sign of a queue
		}
		if t.rate += float64(t.rate * float64(pace*interval.Seconds())); elapsed < reviewEvery {
			return
		}
		if t.lost > float64(heavyLoss*(t.packets+lossPrior/2)) {
			slow()
		}
		t.packets, t.lost = float64(t.packets*0.8), float64(t.lost*0.8)
	case t.marked == 0 && elapsed < queueTime, t.marked != 0 && elapsed < reviewEvery+trip:
		return
	case t.marked == 0 && trip <= t.onset:
		t.onset = trip - 1 // it is not growing, so look once more
	case t.marked != 0 && t.delivered > float64(1.1*t.sent):
		// The queue is draining.
	case t.marked != 0 && t.delivered > float64(0.9*t.sent) && (trip-t.marked).Abs() < queueDelay/2:
		t.floor = trip // sending less has changed nothing, so the way is just longer now
	default:
		slow()
		t.marked = trip
	}
	t.restart(now)
}
