package room

import (
	"time"

	"github.com/gaitnet/gait/internal/sim/authority"
)

// ticksToNews returns how far past this snapshot a player's own character may be drawn before a later snapshot reaches it.
func ticksToNews(p *authority.Player) int64 {
	const missOdds, mostSnapshots = 0.001, 6
	s := seatOf(p)
	// One lost snapshot is allowed for on any link, and further ones on a lossy link.
	link, snapshots := &s.lanes.conn.Quality, 2
	for odds := float64(link.Loss * link.Loss); odds > missOdds && snapshots < mostSnapshots; odds *= link.Loss {
		snapshots++
	}
	wait := time.Duration(snapshots) * time.Second / time.Duration(s.settings.SnapshotHz)
	if lead, predicts := s.inputs.Lead(); predicts {
		return lead + p.World.Ticks(link.RTT+link.Jitter+wait)
	}
	return p.World.Ticks(wait)
}
