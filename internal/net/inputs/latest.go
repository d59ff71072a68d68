package inputs

import (
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Latest is the input that a thin client last said it holds. Such a client has no clock to keep, so nothing waits.
type Latest struct {
	// Lasts is how many ticks an input holds without being repeated.
	Lasts  int64
	Counts *Counts

	input schema.Row
	until int64
}

// Take implements Source.
func (l *Latest) Take(in *wire.Inputs, _, now int64) bool {
	l.Counts.Accepted++
	l.input, l.until = append(l.input[:0], in.At(in.Last)...), now+l.Lasts
	return false
}

// Next implements Source.
func (l *Latest) Next(_, now int64, _ bool) (schema.Row, bool) {
	if l.input == nil || now > l.until {
		l.Counts.Filled++
		return nil, false
	}
	return l.input, false
}

// Peek implements Source.
func (*Latest) Peek(int64) schema.Row { return nil }

// Retime moves a call to the next step, as its own tick is already past.
func (*Latest) Retime(c *world.Call, stepped int64) {
	late := (stepped + 1 - c.Tick) * world.ClaimParts
	c.Tick, c.Claim.Behind, c.Claim.Platforms = stepped+1, c.Claim.Behind+late, c.Claim.Platforms+late
}

// Overtaken implements Source.
func (l *Latest) Overtaken() { l.Counts.Stale++ }

// Restart implements Source.
func (*Latest) Restart(int64) {}

// Tick implements Source.
func (*Latest) Tick(int64) {}

// Len implements Source.
func (*Latest) Len() int { return 0 }

// Depth implements Source.
func (*Latest) Depth() (int64, bool) { return 0, false }

// Lead implements Source.
func (*Latest) Lead() (int64, bool) { return 0, false }
