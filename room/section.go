package room

import (
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/authority"
)

// section fits a mechanic's part of a seat's snapshots into that seat's bandwidth.
type section struct {
	// budget is the bytes that the snapshot in hand may take, and size is what the last section took.
	budget, size int
}

func (sec *section) prepare(downlink authority.Downlink, s *seat, snapshot int64) {
	// least is room for a vehicle and its riders, which a narrow link needs more than it needs anything far off.
	const least = 128
	downlink.Prepare(s.Player, snapshot)
	if view := s.lanes.view; view.AfterOwn == nil {
		view.AfterOwn = func(w *bits.Writer, age int64, limit int) {
			start := w.Len()
			downlink.Write(w, s.Player, age, min(limit, start+8*max(sec.budget/4*3, least)))
			sec.size = (w.Len() - start) / 8
		}
	}
}
