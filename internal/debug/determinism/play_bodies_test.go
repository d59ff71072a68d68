package determinism_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

// hoverGame has a ball that its player keeps kicking, and a raft that hovers over a far crate. Each takes a number from its function.
func hoverGame(kick, wind func() float64) (g *gait.Game, kicks, hits *int) {
	g, kicks, hits = gait.NewGame("hover", ""), new(int), new(int)
	ball, crate := physics.NewKind(g, "ball", physics.Sphere(0.5)), physics.NewKind(g, "crate", physics.Box(4, 1, 4))
	raft := physics.NewKind(g, "raft", physics.Box(1, 0.2, 1), physics.Damping(1, 1))
	g.EachStep(gait.BeforeMove, "kick", func(s *gait.Step) {
		if b, ok := ball.Nearest(s, physics.MaxReach); ok && s.Now()%20 == 0 {
			*kicks++
			b.Impulse(geom.Vec3{Y: 1})
			b.Impulse(geom.Vec3{Y: kick()})
		}
	})
	raft.Forces(func(f physics.Forces) {
		pos := f.State().Pos
		if ground, ok := f.Ray(pos, pos.Sub(geom.Vec3{Y: 30})); ok && ground.Point.Y > 0.5 {
			*hits++
			f.Push(geom.Vec3{X: wind(), Y: f.Gravity() + 20 - ground.Distance})
		}
	})
	g.OnLevel(func(r *gait.Room) {
		_, _ = ball.Spawn(r, physics.State{Pos: XYZ(2, 0.5, 0)})
		_, _ = crate.Spawn(r, physics.State{Pos: XYZ(-8, 0.5, 0)})
		_, _ = raft.Spawn(r, physics.State{Pos: XYZ(-8, 15, 0)})
	})
	return g, kicks, hits
}

func TestCodeThatMovesBodiesIsChecked(t *testing.T) {
	t.Parallel()
	var combo float64
	gusts := map[string]float64{"north": 0.1, "east": 0.2, "west": 0.3}
	steady := func() float64 { return 0.01 }
	for name, c := range map[string]struct {
		kick, wind func() float64
		bugs       []PlantedBug
	}{
		"correct": {steady, steady, nil},
		"a kick that reads a global": {
			func() float64 { combo += 0.001; return combo }, steady,
			[]PlantedBug{{Code: `system "kick"`, Trait: "rigid", Field: "Velocity.Y", Suspect: lab.OwnVariable}},
		},
		"forces that read a map's order": {steady, func() (sum float64) {
			for _, gust := range gusts {
				sum = sum/2 + gust/10
			}
			return sum
		}, []PlantedBug{{Code: `forces of body "raft"`, Trait: "rigid", Field: "Velocity.X", Suspect: lab.MapOrder}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, kicks, hits := hoverGame(c.kick, c.wind)
			result, err := lab.Run(lab.Scenario{Seconds: 3, Link: BadLink, Players: []lab.Player{{Spawn: new(geom.Vec3)}}}, lab.Options{Game: g})
			Must(t, err)
			if *kicks == 0 || *hits == 0 {
				t.Fatalf("%d kicks, and %d rays met the crate", *kicks, *hits)
			}
			if c.bugs != nil {
				wantFindings(t, result, c.bugs...)
			} else if !result.OK {
				t.Error(result.Problems)
			}
		})
	}
}
