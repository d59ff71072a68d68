// Package inputs holds what a client has sent of its inputs until the room steps with them.
package inputs

import (
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Source is one client's inputs: a [Queue] if it predicts, and otherwise the [Latest]. In all
// of these, stepped is the tick of its character's last step, and now is the room's.
type Source interface {
	// Take takes those of a packet, and reports whether the client has set its clock back.
	Take(in *wire.Inputs, stepped, now int64) (restarted bool)
	// Overtaken is told of a packet that came after a newer one.
	Overtaken()
	// Restart forgets what a former connection sent.
	Restart(stepped int64)
	// Retime gives a predicted call the tick at which it is to run.
	Retime(c *world.Call, stepped int64)

	// Tick comes before the steps of each tick.
	Tick(now int64)
	// Next returns the input for the next step, which is valid until the next Take. Nil is a neutral one.
	Next(stepped, now int64, mayWait bool) (input schema.Row, wait bool)
	// Peek returns the input that waits for a tick, or nil.
	Peek(tick int64) schema.Row

	// Len is the number that wait.
	Len() int
	// Depth returns the fewest that have waited since it was last asked, which the client steers its clock by.
	Depth() (depth int64, ok bool)
	// Lead returns how many ticks ahead of the room the client predicts, if it does.
	Lead() (ticks int64, predicts bool)
}

// Counts are as in room.Stats.
type Counts struct {
	Accepted, Repeats          int
	Stale, FarFuture, Overflow int
	Late, Filled               int
}
