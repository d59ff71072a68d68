package client

import "time"

// Stats is what a client has measured and counted so far.
type Stats struct {
	// RTT is the smoothed round trip, and Jitter its mean deviation.
	RTT, Jitter time.Duration
	// Loss is the share of the room's recent packets that did not arrive.
	Loss float64
	// Delay is how far behind the arriving snapshots others are drawn.
	Delay time.Duration
	// QueueDepth is the last reported number of inputs waiting in the room.
	// It is negative while they arrive late.
	QueueDepth int

	Snapshots, Corrections int
	// Malformed counts dropped packets, and NotFinite dropped inputs.
	Malformed, NotFinite int
	BytesUp, BytesDown   int64
}

// Stats returns the client's figures.
func (c *Client) Stats() Stats {
	s := c.stats
	s.RTT, s.Jitter, s.Loss = c.conn.RTT, c.conn.Jitter, c.conn.Loss
	if c.seat != nil {
		s.Delay = time.Duration(c.picture.delay / c.hz * float64(time.Second))
	}
	return s
}

// BytesByTrait returns how much of Stats.BytesDown each trait has taken, if Config.CountBytes is set. Besides the game's
// there are body, the client's own exact state; pose, everyone else's; and (limits) and (triggers), for predicted commands and triggers.
// The rest is headers, ids, events, results and packets that came twice.
func (c *Client) BytesByTrait() map[string]float64 {
	bytes := map[string]float64{}
	for i, bits := range c.spent {
		bytes[c.layout.Traits[i].Name] += float64(float64(bits) / 8)
	}
	return bytes
}
