// Package predict runs the player's character ahead of the room, and rolls it back when the room's state differs.
// It also defines the hooks by which a mechanic takes part in a client.
package predict

import (
	"math/bits"

	"github.com/gaitnet/gait/internal/sim/schema"
)

// Stepper works out the state at a tick from the tick before. On a first run it also fills in the tick's
// input, unless that is stamped already. In a replay, the tick still has the input and the state that it was last given.
type Stepper interface {
	Step(tick int64, replay bool)
}

// History is a state and an input for each recent tick.
type History struct {
	Stepper Stepper
	// Stamped is the last tick that has an input. With an input delay, that is ahead of the last that has a state.
	Stamped int64

	states, inputs []schema.Row
	// No replay changes tick exact, or those before it.
	exact, newest int64
	// stale counts the ticks, up to the newest, that a replay has yet to reach.
	stale int64
}

// NewHistory returns a history at tick 0, which saves more than the given number of ticks.
func NewHistory(ticks, stateWords, inputWords int) *History {
	length := 1 << bits.Len(uint(ticks))
	return &History{states: rows(length, stateWords), inputs: rows(length, inputWords)}
}

func rows(count, width int) []schema.Row {
	rows, words := make([]schema.Row, count), make(schema.Row, count*width)
	for i := range rows {
		rows[i], words = words[:width:width], words[width:]
	}
	return rows
}

// Len returns how many ticks are saved: a power of two.
func (h *History) Len() int64 { return int64(len(h.states)) }

// State returns the place of the state after a tick.
func (h *History) State(tick int64) schema.Row { return h.states[tick&(h.Len()-1)] }

// Input returns the place of the input for a tick.
func (h *History) Input(tick int64) schema.Row { return h.inputs[tick&(h.Len()-1)] }

// Oldest returns the furthest back that it can be rolled.
func (h *History) Oldest() int64 { return max(h.exact, h.Stamped-h.Len()+1) }

// Newest returns the last tick for which it has a state.
func (h *History) Newest() int64 { return h.newest }

// Holds reports whether a tick is from Oldest to Newest.
func (h *History) Holds(tick int64) bool { return tick >= h.Oldest() && tick <= h.newest }

// Advance steps through the next tick.
func (h *History) Advance() {
	h.newest++
	if h.stale > 0 {
		h.stale++
	}
	h.Stepper.Step(h.newest, false)
	h.Stamped = max(h.Stamped, h.newest)
}

// Correct takes the exact state at a tick that it holds. The ticks after it keep their old states until they are replayed.
func (h *History) Correct(tick int64, state schema.Row) {
	copy(h.State(tick), state)
	h.exact, h.stale = tick, h.newest-tick
}

// Redo has the ticks after one replayed, as when an input has changed.
func (h *History) Redo(after int64) { h.stale = max(h.stale, h.newest-after) }

// Stale returns how many ticks wait to be replayed.
func (h *History) Stale() int64 { return min(h.stale, h.newest-h.Oldest()) }

// Replay steps again through at most so many of those.
func (h *History) Replay(ticks int64) {
	for h.stale = h.Stale(); h.stale > 0 && ticks > 0; h.stale, ticks = h.stale-1, ticks-1 {
		h.Stepper.Step(h.newest-h.stale+1, true)
	}
}

// Jump moves to any tick without stepping. It keeps the newest state, and forgets the rest.
func (h *History) Jump(tick int64) {
	copy(h.State(tick), h.State(h.newest))
	h.exact, h.newest, h.Stamped, h.stale = tick, tick, tick, 0
}
