package playtest

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

// Truth returns where the room had a player in each tick, from a time on.
func (r *Run) Truth(player int, from float64) []lab.Row {
	r.T.Helper()
	return r.Find(from, func(row *lab.Row) bool { return row.Kind == lab.TruthRow && row.Player == player })
}

// Drawn returns how one player drew another, or itself, in each frame from a time on.
func (r *Run) Drawn(viewer, player int, from float64) []lab.Row {
	r.T.Helper()
	return r.Find(from, func(row *lab.Row) bool {
		return row.Kind == lab.DrawnRow && row.Viewer == viewer && row.Player == player
	})
}

// WireRounding is the most that the wire moves another player's position.
var WireRounding = float64(0.005*math.Sqrt(3)) + 1e-9

// WantAllAtRest checks that every screen has shown player 0 where the room has it, from a time on.
func (r *Run) WantAllAtRest(from float64) {
	r.T.Helper()
	want := r.Character(0).Pos
	for viewer, tolerance := range []float64{0, WireRounding} {
		rows := r.Drawn(viewer, 0, from)
		for _, row := range rows {
			if row.Pos.Sub(want).Len() > tolerance || row.Pos != rows[0].Pos {
				r.T.Fatalf("at %.3f s player %d draws %v, and the room has %v", row.T, viewer, row.Pos, want)
			}
		}
	}
}

// WantTimeForwards checks that the tick at which a viewer draws a player never goes back.
func (r *Run) WantTimeForwards(viewer, player int) {
	r.T.Helper()
	rows := r.Drawn(viewer, player, 0)
	for i := 1; i < len(rows); i++ {
		if rows[i].Tick < rows[i-1].Tick {
			r.T.Fatalf("at %.3f s the drawn tick goes back from %v to %v", rows[i].T, rows[i-1].Tick, rows[i].Tick)
		}
	}
}

// FirstMove returns the time of the first row that is elsewhere than the one before it.
func FirstMove(rows []lab.Row) float64 {
	for _, row := range rows {
		if row.Pos != rows[0].Pos {
			return row.T
		}
	}
	return math.Inf(1)
}

// LongestStride returns the greatest distance between one row and the next.
func LongestStride(rows []lab.Row) (longest float64) {
	for i := 1; i < len(rows); i++ {
		longest = max(longest, rows[i].Pos.Sub(rows[i-1].Pos).Len())
	}
	return longest
}

// WantSeenAt checks where the room has an entity, and that player 0 draws it there.
func (r *Run) WantSeenAt(e gait.Entity, want geom.Vec3, within float64) {
	r.T.Helper()
	pose, _ := r.World().Pose(e)
	if drawn := r.OnScreen(0, e).Pos; !(pose.Pos.Sub(want).Len() <= within) || drawn.Sub(pose.Pos).Len() > WireRounding {
		r.T.Errorf("at %g s entity %d is at %v and drawn at %v, not %v", r.Now(), e, pose.Pos, drawn, want)
	}
}

// OnScreen returns an entity as a viewer draws it.
func (r *Run) OnScreen(viewer int, e gait.Entity) client.Character {
	r.T.Helper()
	own, _ := r.Client(viewer).Own()
	for _, c := range append([]client.Character{own}, r.Client(viewer).Others()...) {
		if c.Entity == e {
			return c
		}
	}
	r.T.Fatalf("at %.2f s player %d does not draw entity %d", r.Now(), viewer, e)
	return own
}

// OnDeck returns where a viewer draws an entity, on the first platform as it draws that.
func (r *Run) OnDeck(viewer int, e gait.Entity) geom.Vec3 {
	r.T.Helper()
	pos := r.OnScreen(viewer, e).Pos
	return r.Client(viewer).PlatformFrames()[0].Local(pos)
}
