package wire

import "github.com/gaitnet/gait/internal/bits"

// Status is what a snapshot tells a client about its inputs. The acknowledged
// tick is not here: it is the tick of the client's own character.
type Status struct {
	// Depth is the fewest inputs left in the queue on any tick since the last
	// snapshot. It is negative by the number of inputs that were overdue.
	Depth    int64
	HasDepth bool
	// Filled says that the room has lately stepped with a neutral input.
	Filled bool
}

// Write writes the status.
func (s Status) Write(w *bits.Writer) {
	if w.Bool(s.HasDepth) {
		w.Int(s.Depth, 2)
	}
	w.Bool(s.Filled)
}

// ReadStatus reads a status.
func ReadStatus(r *bits.Reader) (s Status) {
	if s.HasDepth = r.Bool(); s.HasDepth {
		s.Depth = r.Int(2)
	}
	s.Filled = r.Bool()
	return s
}

// Patience is how many ticks of silence from a client still count towards its
// depth: a few lost packets. More lead is no cure for a longer outage.
func Patience(tickHz, packetHz int) int64 { return int64((5*tickHz + packetHz - 1) / packetHz) }
