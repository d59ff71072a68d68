package clock

import (
	"math"
	"time"
)

// Base is a tick rate, and the tick from which fractional ticks are counted to keep them precise.
type Base struct {
	Origin int64
	Hz     float64
}

// Ticks returns a time or a duration in ticks.
func (b Base) Ticks(d time.Duration) float64 { return InTicks(d, b.Hz) }

// Since returns a tick as a count from the origin.
func (b Base) Since(tick int64) float64 { return float64(tick - b.Origin) }

// Input is the clock by which a client makes its inputs: the frame's time, plus the lead.
type Input struct {
	Base
	*Lead
	Time time.Duration
	// Delay is how far behind this clock the player is stepped and drawn.
	Delay Delay
}

// Now returns the tick that the clock has reached, and how far past it is.
func (c *Input) Now() (tick int64, fraction float64) { return c.before(0) }

// Shown is Now, less the delay.
func (c *Input) Shown() (tick int64, fraction float64) { return c.before(c.Delay.ticks) }

func (c *Input) before(ticks float64) (tick int64, fraction float64) {
	now := c.Ticks(c.Time) + c.Offset - ticks
	whole := math.Floor(now)
	return c.Origin + int64(whole), now - whole
}

// TimeOf returns the time at which a tick falls.
func (c *Input) TimeOf(tick int64) time.Duration {
	return time.Duration((c.Since(tick) - c.Offset) / c.Hz * float64(time.Second))
}

// Run steers the lead over a frame, and returns the most ticks that can fall in that frame.
func (c *Input) Run(frame time.Duration) int64 {
	before := c.Offset
	c.Advance(c.Ticks(frame))
	return int64(math.Ceil(c.Ticks(frame) + c.Offset - before))
}
