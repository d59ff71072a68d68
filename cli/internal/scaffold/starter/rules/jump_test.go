package rules

import (
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/lab/labtest"
)

// onABadLink plays five seconds on a flat floor, with a real server and two real clients in
// virtual time. It fails the test if a player is ever corrected, or the rules are not deterministic.
// It returns where the server had the first player after each step.
func onABadLink(t *testing.T, actions ...lab.Action) (path []geom.Vec3) {
	t.Helper()
	scenario := lab.Scenario{
		Seconds: 5,
		Link:    lab.Link{RTT: 0.15, Jitter: 0.03, Loss: 0.05},
		Players: []lab.Player{{Spawn: &geom.Vec3{}}, {Bot: "wander"}},
		At:      actions,
		Expect:  lab.Expect{Corrections: new(0)},
	}
	labtest.Run(t, scenario, lab.Options{Game: New(), Trace: func(row lab.Row) {
		if row.Kind == lab.TruthRow && row.Player == 0 {
			path = append(path, row.Pos)
		}
	}})
	return path
}

func TestASecondJumpGoesHigherAndAThirdDoesNot(t *testing.T) {
	height := func(jumps ...lab.Action) (top float64) {
		for _, pos := range onABadLink(t, jumps...) {
			top = max(top, pos.Y)
		}
		return top
	}
	jump := func(time float64) lab.Action { return lab.Action{Time: time, Do: "jump"} }

	one, two, three := height(jump(2)), height(jump(2), jump(2.5)), height(jump(2), jump(2.5), jump(3))
	if two < one+1 || three != two {
		t.Errorf("one jump reaches %.2f m, two %.2f m and three %.2f m", one, two, three)
	}
}

func TestASecondJumpKeepsARunAtItsSpeed(t *testing.T) {
	run := lab.Action{Time: 1, Do: "move", Dir: geom.Vec2{X: 1}, Run: true}
	path := onABadLink(t, run, lab.Action{Time: 2, Do: "jump"}, lab.Action{Time: 2.5, Do: "jump"})

	var fastest, top float64
	for i := 1; i < len(path); i++ {
		fastest, top = max(fastest, path[i].Sub(path[i-1]).Ground().Len()*60), max(top, path[i].Y)
	}
	if fastest < 5.95 || fastest > 6.05 || top < 2 {
		t.Errorf("a run at 6 m/s reaches %.2f m/s, and a height of %.2f m", fastest, top)
	}
}
