package lab_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
)

func separating() *gait.Game { return gait.NewGame("test", "", (*gait.Game).Separate) }

func (r *run) nearest(players int) float64 {
	nearest := 1e9
	for a := range players {
		for b := range a {
			nearest = min(nearest, r.character(a).Pos.Sub(r.character(b).Pos).Len())
		}
	}
	return nearest
}

// wantNoShake fails if a player's own picture ever turns back on itself, or has not come to rest.
func (r *run) wantNoShake(player int, restFrom float64) {
	r.t.Helper()
	var last geom.Vec3
	rows, lastAt := r.drawn(player, player, 0), 0.0
	for i := 1; i < len(rows); i++ {
		step := rows[i].Pos.Sub(rows[i-1].Pos)
		if step.Len() < 0.001 {
			continue
		}
		if rows[i].T > restFrom || step.Len() > 0.03 || step.Dot(last) < 0 && rows[i].T-lastAt < 0.15 {
			r.t.Fatalf("at %.2f s player %d moved by %v after %v", rows[i].T, player, step, last)
		}
		last, lastAt = step, rows[i].T
	}
}

var width = 2 * move.DefaultParams().Radius

func TestThoseOnOneSpotAreEasedApartWithNoShakeOrCorrection(t *testing.T) {
	t.Parallel()
	for seed := range seeds(6) {
		for _, players := range []int{2, 3, 10} {
			s := lab.Scenario{Seconds: 20, Seed: seed, Link: bad, Players: []lab.Player{{Count: players, Spawn: origin}}}
			recorded(t, s, lab.Options{Game: separating()}, func(r *run) {
				if r.RunUntil(20); r.nearest(players) < width-0.1 {
					t.Errorf("seed %d: two of %d are %.2f m apart", seed, players, r.nearest(players))
				}
				r.wantNoCorrection(0)
				for player := range players {
					r.wantNoShake(player, 15)
				}
			})
		}
	}
}

func TestSeparationPushesNobodyThroughAWallOrOffALedge(t *testing.T) {
	t.Parallel()
	wall := func(x0, z0, x1, z1 float64) [2]geom.Vec3 { return [2]geom.Vec3{{X: x0, Z: z0}, {X: x1, Y: 3, Z: z1}} }
	const reach = 0.7
	for name, o := range map[string]lab.Options{
		"a cupboard": {Level: box(t, 9, wall(-reach, -9, -reach, 9), wall(reach, -9, reach, 9), wall(-9, -reach, 9, -reach), wall(-9, reach, 9, reach))},
		"a pillar":   {Level: box(t, reach)},
	} {
		o.Game = separating()
		r := play(t, lab.Scenario{Seconds: 20, Link: bad, Players: []lab.Player{{Count: 9, Spawn: origin}}}, o)
		for player := range 9 {
			if c := r.character(player); max(c.Pos.X, -c.Pos.X, c.Pos.Z, -c.Pos.Z) > reach+width/2 || c.Cut != 1 || c.Pos.Y < -0.2 {
				t.Errorf("%s: player %d is at %v, after %d cuts", name, player, c.Pos, c.Cut)
			}
			r.wantNoShake(player, 15)
		}
	}
}

func TestRunningThroughSomeoneJogsNeither(t *testing.T) {
	s := pair(bad, runEast(2))
	s.Players[1].Spawn = &geom.Vec3{X: 8, Z: 0.1}
	r := play(t, s, lab.Options{Game: separating()})
	if runner, stander := r.character(0).Pos, r.character(1).Pos; runner.Z != 0 || stander.Sub(*s.Players[1].Spawn).Len() > 0.01 {
		t.Errorf("the runner is at %v, and the other at %v", runner, stander)
	}
}
