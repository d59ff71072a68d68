package snapshot_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// The wall is thick and tall, and runs from x = 10 to 14 across the whole floor.
var (
	wall          = Box(XYZ(10, -1, -300), XYZ(14, 60, 300))
	behindTheWall = XYZ(40, 0, 0)
)

// acrossTheWall is an actor, player 0, behind the wall from a viewer, player 1.
func acrossTheWall(link lab.Link, actions ...lab.Action) lab.Scenario {
	s := Pair(link, actions...)
	s.Room.HideBehindWalls, s.Players[0].Spawn, s.Players[1].Spawn = true, &behindTheWall, &geom.Vec3{X: -10}
	return s
}

func walled(t *testing.T, g *gait.Game) lab.Options {
	return lab.Options{Game: g, Level: OnWideFloor(t, level.Source{Triangles: wall})}
}

func TestAHiddenCharacterStaysKnown(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	score := gait.NewTrait(g, "score", Count{}, gait.OnCharacters())
	stance := gait.NewTrait(g, "stance", Count{}, gait.OnCharacters(), gait.HiddenWithPose())
	ammo := gait.NewTrait(g, "ammo", Count{}, gait.HiddenWithPose())
	r := Start(t, acrossTheWall(BadLink), walled(t, g))
	r.RunUntil(2)
	gun := must(r.World().SpawnFor(r.Entity(0)))
	Must(t, ammo.Set(r.World(), gun, Count{}))
	r.Wait(1)
	actor, view, watched := r.Entity(0), r.View(1), 0
	stays := func(e gait.Entity) {
		if e == actor {
			t.Errorf("it spawned or despawned at %.2f s", r.Now())
		}
	}
	view.OnSpawn(stays)
	view.OnDespawn(stays)
	score.Watch(view, func(gait.Change[Count]) { watched++ })

	for round := 1; round <= 5; round++ {
		hidden, to := round%2 == 1, *Origin
		if hidden {
			to = behindTheWall
		}
		r.World().Teleport(actor, to, 0)
		r.Wait(1)
		switch round {
		case 3, 4:
			r.MustDo(lab.Action{Do: "migrate"})
		case 5:
			r.MustDo(lab.Action{Player: 1, Do: "reconnect"})
		}
		r.Wait(2.5)
		Must(t, score.Set(r.World(), actor, Count{N: round}))
		Must(t, stance.Set(r.World(), actor, Count{N: round}))
		r.Wait(1)
		points, _ := score.Get(view, actor)
		_, hasStance := stance.Get(view, actor)
		_, hasAmmo := ammo.Get(view, gun)
		own, _ := stance.Get(r.View(0), actor)
		_, drawn := view.Pose(actor)
		rows := r.Rows(r.Now()-1, func(row *lab.Row) bool { return row.Kind == lab.DrawnRow && row.Viewer == 1 && row.Player == 0 })
		got := fmt.Sprint(points.N, watched, own.N, hasStance, hasAmmo, drawn, !slices.Contains(r.Client(1).Hidden(), actor), len(rows) > 0, r.World().Sees(r.Entity(1), actor))
		if want := fmt.Sprint(round, round, round, !hidden, !hidden, !hidden, !hidden, !hidden, !hidden); got != want {
			t.Errorf("round %d has %s, not %s", round, got, want)
		}
	}
}

func TestARoomInWhichWallsPartPlayersReplaysExactly(t *testing.T) {
	t.Parallel()
	s := lab.Scenario{Seconds: 100, Link: BadLink, Room: lab.Room{HideBehindWalls: true, Blocking: true, AllowMoveTo: true}, Players: []lab.Player{
		{Spawn: &byTheWall}, {Spawn: &geom.Vec3{X: -0.45}, Thin: true},
	}}
	PlayRecorded(t, s, lab.Options{Game: gait.NewGame("test", ""), Level: hideoutLevel(t)}, func(r *Run) {
		r.RunUntil(3)
		r.MustDo(lab.Action{Player: 1, Do: "move_to", To: &geom.Vec3{X: -0.6, Z: 3}})
		r.MustDo(lab.Action{Do: "outage", Seconds: 0.3})
		r.Wait(2)
		if len(r.Client(1).Hidden()) != 1 {
			t.Error("nobody is hidden")
		}
	})
}
