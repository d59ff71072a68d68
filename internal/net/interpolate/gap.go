package interpolate

import "github.com/gaitnet/gait/internal/net/snapshot"

// crossGaps takes the playhead over each time in hiding that it has reached, at a tick of the room.
// A character is drawn at once from the sample in which it reappears, and waits there for the playhead's goal.
func (t *Track) crossGaps(f *Frame, roomTick float64) {
	for {
		switch h := t.History; {
		case t.Hidden && h.LastShown > t.crossed:
			t.Hidden = false
			if back := t.next(t.crossed, false); back != nil {
				t.crossed, t.heldAt, t.lag = back.Snapshot, f.Since(back.Tick), float64(back.Lag)
				t.Playing, t.playhead, t.Point = true, t.heldAt, Point{}
			}
		case !t.Hidden && h.LastHidden > t.crossed:
			gap := t.next(t.crossed, true)
			if gap == nil {
				t.crossed = h.LastHidden // it has left the history
				return
			}
			if last := t.present(gap); last != nil && (f.Since(gap.Tick) > roomTick || t.Playing && t.playhead < f.Since(last.Tick)) {
				return
			}
			t.Hidden, t.Playing, t.Smoother, t.crossed = true, false, Smoother{}, gap.Snapshot
		default:
			return
		}
	}
}

// next returns the first sample after a snapshot in which the character is hidden, or the first in which it is not.
func (t *Track) next(after int64, hidden bool) (found *snapshot.Sample) {
	for s := t.History.Newest(); s != nil && s.Snapshot > after; s = t.History.Before(s) {
		if s.Traits != 0 && s.Pose.Hidden == hidden {
			found = s
		}
	}
	return found
}
