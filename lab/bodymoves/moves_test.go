package bodymoves_test

import (
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/lab/bodymoves"
	"github.com/gaitnet/gait/physics"
)

var worst = lab.Link{RTT: 0.3, Jitter: 0.03, Loss: 0.05}

func TestMatrix(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("bodies", "")
	m := lab.Matrix{Game: g, Moves: bodymoves.Add(g), SkipStock: !sweep.Full(), Room: lab.Room{Blocking: true}}
	if !sweep.Full() {
		m.Links, m.FPS = []lab.Link{worst}, []float64{15}
	}
	cells, err := m.Cells()
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range cells {
		if !sweep.Full() && (cell.Hosting != lab.Dedicated || cell.Role != lab.Owner) {
			continue
		}
		t.Run(cell.String(), func(t *testing.T) {
			t.Parallel()
			if err := cell.Run(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestACellFailsIfAScreenEndsWithABodyElsewhere(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("bodies", "", physics.Use)
	// It is always asleep, and never for long enough in one place for a screen to catch up.
	g.EachTick(gait.AfterSteps, "creep", func(r *gait.Room) {
		for b := range physics.All(r) {
			_ = b.Teleport(physics.State{Pos: geom.Vec3{X: float64(r.Now()), Z: 9}})
		}
	})
	cells, err := lab.Matrix{Game: g, SkipStock: true, Links: []lab.Link{worst}, FPS: []float64{15}, Moves: []lab.Move{{
		Name: "creep", Seconds: 0.1, Happened: func(lab.Take) error { return nil },
		Cues: []lab.Cue{{Run: func(r *gait.Room, _ gait.Entity) {
			_, _ = physics.Spawn(r, physics.Box(1, 1, 1), physics.State{Pos: geom.Vec3{Z: 9}}, physics.Fixed())
		}}},
	}}}.Cells()
	if err == nil {
		err = cells[len(cells)-1].Run()
	}
	if err == nil || !strings.Contains(err.Error(), "player 0: draws body 0 at") {
		t.Errorf("got %v", err)
	}
}
