package lane

import "time"

const (
	// reviewEvery is how often the rate is reconsidered, unless the round trip is longer.
	reviewEvery = 250 * time.Millisecond
	// A link is congested if its delay has grown by this much, or if it loses this share. Less loss is taken for noise.
	queueDelay, heavyLoss = 100 * time.Millisecond, 0.2
	// leastRate is in bytes a second: about a player's own character, and little else.
	leastRate = 600
)

// throttle finds the rate that a link can carry. It backs off to a little under what
// got through when the link is congested, and otherwise grows quickly.
type throttle struct {
	rate, credit       float64
	creditAt, reviewAt time.Duration

	// These count since the last review, but the packets fade more slowly.
	sent, delivered float64
	packets, lost   float64
	highest         int64

	// least is the shortest round trip since the last review, lastLeast the same for the
	// one before, and floor the shortest since the rate last backed off.
	least, lastLeast, floor time.Duration
	draining                bool
}

// Sent notes the size of the packet that Begin last started.
func (c *Conn) Sent(bytes int) {
	c.sent[(c.next-1)%Window].size = uint16(bytes)
	c.throttle.sent += float64(bytes)
	c.throttle.credit -= float64(bytes)
}

// Allowance returns how many bytes may be sent now, by a sender that asks at some interval and has a highest rate.
func (c *Conn) Allowance(now, interval time.Duration, most float64) int {
	t := &c.throttle
	if t.rate == 0 {
		t.rate, t.reviewAt, t.creditAt = most, now, now-interval
	}
	if elapsed := now - t.reviewAt; elapsed >= max(reviewEvery, t.floor) {
		t.review(elapsed.Seconds())
		t.rate, t.reviewAt = min(max(t.rate, leastRate), most), now
	}
	rate := t.rate
	if c.acked != 0 && now-c.ackedAt > time.Second+c.RTT {
		rate = min(rate, max(most/4, leastRate)) // silence says nothing of the link, so this passes with it
	}
	// A little can be saved up, or owed.
	bound := float64(rate * (2 * interval).Seconds())
	t.credit = min(max(t.credit, -bound)+float64(rate*max(now-t.creditAt, interval).Seconds()), bound)
	t.creditAt = now
	return int(t.credit)
}

// Rate returns the bytes a second that Allowance now gives, or 0 if it was never asked.
func (c *Conn) Rate() float64 { return c.throttle.rate }

func (t *throttle) trip(d time.Duration) {
	if d = max(d, 1); t.least == 0 || d < t.least {
		t.least = d
	}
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

func (t *throttle) review(seconds float64) {
	// Asking for two reviews in a row passes over a stall, and a stream's hold-ups.
	queueing := t.floor != 0 && min(t.least, t.lastLeast) > t.floor+queueDelay
	switch {
	case t.least == 0:
	case queueing || t.lost > float64(heavyLoss*(t.packets+lossPrior/2)):
		t.rate = min(max(float64(0.85*t.delivered), t.sent/2)/seconds, t.rate)
		t.floor, t.lost, t.packets, t.draining = t.least, 0, 0, queueing
	case t.draining && t.least < t.lastLeast-queueDelay/10:
	default:
		t.rate, t.draining = float64(t.rate*1.4), false
	}
	if t.floor == 0 || t.least != 0 && t.least < t.floor {
		t.floor = t.least
	}
	t.sent, t.delivered, t.packets, t.lost = 0, 0, float64(t.packets*0.9), float64(t.lost*0.9)
	t.least, t.lastLeast = 0, t.least
}
