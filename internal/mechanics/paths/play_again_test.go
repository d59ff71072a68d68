package paths_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// errand is a recorded room on the bad link, in which a player or an NPC walks from x = -8.
type errand struct {
	*Run
	walker gait.Entity
	ends   Results
	links  []string
	// before is called with the game, if it is set.
	before func(*gait.Game)
	// corrected says that the room teleports the walker, which no client can foresee.
	corrected bool
}

// walkers are the kinds of character that can be sent on an errand.
var walkers = map[string]lab.Player{"player": {}, "thin": {Thin: true}, "npc": {}}

func (e *errand) play(t *testing.T, source level.Source, test func()) {
	t.Helper()
	for _, kind := range sweep.Size([]string{"player", "npc"}, []string{"player", "npc", "thin"}) {
		for seed := range sweep.Size[int64](1, 3) {
			t.Run(fmt.Sprint(kind, seed), func(t *testing.T) {
				s, o := Solo(BadLink), lab.Options{Game: gait.NewGame("errand", "1")}
				s.Seed, s.Seconds, s.Room.AllowMoveTo, s.Room.TickHz = seed, 200, true, []int{60, 30, 20}[seed]
				s.Players = []lab.Player{walkers[kind]}
				s.Players[0].Spawn = &geom.Vec3{X: -8}
				if kind == "npc" {
					s.Players[0].Spawn.Z = 4
				}
				o.Level, o.Mesh = bake(t, source)
				e.ends, e.links = nil, nil
				o.Game.OnWalkEnd(func(_ *gait.Room, _ gait.Entity, err error) { e.ends.Add("arrived", err) })
				if e.before != nil {
					e.before(o.Game)
				}
				PlayRecorded(t, s, o, func(r *Run) {
					r.RunUntil(2)
					e.Run, e.walker = r, r.Entity(0)
					if kind == "npc" {
						e.walker = r.NewNPC(XYZ(-8, 0, 0))
					}
					test()
				})
			})
		}
	}
}

func (e *errand) send(goal gait.Goal) {
	if e.walker == e.Entity(0) {
		e.View(0).MoveTo(goal)
	} else {
		e.World().MoveTo(e.walker, goal)
	}
}

func (e *errand) pos() geom.Vec3 {
	pose, _ := e.World().Pose(e.walker)
	return pose.Pos
}

// wantEnd runs until the walk ends, which must be within some seconds, as said and near a place, with no correction.
func (e *errand) wantEnd(seconds float64, end string, at geom.Vec3, within float64) {
	e.T.Helper()
	start := e.Now()
	for len(e.ends) == 0 && e.Now() < start+seconds {
		e.Wait(0.1)
	}
	e.T.Logf("%q after %.1f s", e.ends, e.Now()-start)
	e.Wait(1)
	e.ends.Want(e.T, end)
	if e.pos().Sub(at).Len() > within || e.World().Walking(e.walker) || len(e.View(0).Path()) > 0 {
		e.T.Errorf("it is at %v, not %v, with %v ahead", e.pos(), at, e.World().Path(e.walker))
	}
	if !e.corrected {
		e.WantNoCorrection(1)
	}
	e.ends = nil
}

// withDoor has a wall across x = 0, and a door at z = 0 that starts open. It may have a second gap, at z = 10.
func withDoor(secondGap bool) level.Source {
	walls := slices.Concat(field, Box(XYZ(0, 0, -20), XYZ(0.5, 3, -1)), Box(XYZ(0, 0, 1), XYZ(0.5, 3, 9)), Box(XYZ(0, 0, 11), XYZ(0.5, 3, 20)))
	if !secondGap {
		walls = append(walls, Box(XYZ(0, 0, 9), XYZ(0.5, 3, 11))...)
	}
	path := geom.Curve{{Placement: geom.Placement{Pos: XYZ(0, 3, 0)}}, {Time: 0.3}}
	return level.Source{Triangles: walls, Platforms: []level.Platform{{Name: "door", Driven: true, Path: path, Triangles: Box(XYZ(0, 0, -1), XYZ(0.5, 3, 1))}}}
}

func TestAWallBuiltAcrossAWalkMakesItGoRound(t *testing.T) {
	t.Parallel()
	var solids *gait.Solids
	e := errand{before: func(g *gait.Game) { solids = gait.NewSolids(g, gait.SolidRules{}) }}
	e.play(t, level.Source{Triangles: field}, func() {
		e.send(gait.Goal{To: XYZ(10, 0, 0)})
		e.Wait(1)
		_, err := solids.Add(e.World(), gait.BoxSolid(geom.Box{Min: XYZ(0, 0, -3), Max: XYZ(0.5, 3, 3)}))
		Must(e.T, err)
		e.Wait(0.25 + 0.25) // the second is for a player to hear of its path, and to say so
		if len(e.World().Path(e.walker)) < 2 {
			e.T.Errorf("its path is still %v", e.World().Path(e.walker))
		}
		e.wantEnd(5.8, "arrived", XYZ(10, 0, 0), 0.05)
	})
}

func TestAWalkerThatIsBuiltOverWalksOn(t *testing.T) {
	t.Parallel()
	var solids *gait.Solids
	e := errand{corrected: true, before: func(g *gait.Game) { solids = gait.NewSolids(g, gait.SolidRules{}) }}
	e.play(t, level.Source{Triangles: field}, func() {
		e.send(gait.Goal{To: XYZ(10, 0, 0)})
		e.Wait(1)
		_, err := solids.Add(e.World(), gait.BoxSolid(geom.Box{Min: e.pos().Add(XYZ(-0.8, 0, -2)), Max: e.pos().Add(XYZ(2, 3, 2))}))
		Must(e.T, err)
		e.wantEnd(8, "arrived", XYZ(10, 0, 0), 0.05)
	})
}

func TestAClosedDoorSendsAWalkAnotherWay(t *testing.T) {
	t.Parallel()
	var e errand
	e.play(t, withDoor(true), func() {
		e.send(gait.Goal{To: XYZ(10, 0, 0)})
		e.Wait(1)
		e.World().Drive("door", 1)
		e.wantEnd(9.5, "arrived", XYZ(10, 0, 0), 0.05)
	})
}

func TestAWalkWithNoWayLeftEnds(t *testing.T) {
	t.Parallel()
	var e errand
	e.play(t, withDoor(false), func() {
		e.send(gait.Goal{To: XYZ(10, 0, 0)})
		e.Wait(1)
		e.World().Drive("door", 1)
		e.wantEnd(0.5, "unreachable", XYZ(-5, 0, 0), 1.5)

		// One that goes as near as it can takes the way that opens.
		e.send(gait.Goal{To: XYZ(10, 0, 0), Closest: true})
		e.Wait(0.6)
		e.World().Drive("door", 0)
		e.wantEnd(6, "arrived", XYZ(10, 0, 0), 0.05)
	})
}

func TestAWalkThatGetsNoNearerTriesAgainAndThenEnds(t *testing.T) {
	t.Parallel()
	// The mesh knows nothing of a platform that loops.
	path := BackAndForth(*Origin, XYZ(0, 0, 0.1), 50)
	var e errand
	e.play(t, level.Source{Triangles: field, Platforms: []level.Platform{{Path: path, Triangles: Box(XYZ(-5, 0, -9), XYZ(-4.5, 3, 9))}}}, func() {
		e.send(gait.Goal{To: XYZ(10, 0, 0)})
		e.Wait(5)
		e.ends.Want(e.T)
		e.wantEnd(4, "blocked", XYZ(-5.4, 0, 0), 0.2)
	})
}

func TestAWalkerThatIsThrownBehindAWallFindsItsWayOut(t *testing.T) {
	t.Parallel()
	var e errand
	e.play(t, level.Source{Triangles: slices.Concat(field, Box(XYZ(0, 0, -20), XYZ(0.5, 3, -1)))}, func() {
		e.send(gait.Goal{To: XYZ(10, 0, 0)})
		e.Wait(1)
		e.World().Ahead(func() { e.World().Impulse(e.walker, geom.Vec2{Y: -1}, 9, 20) })
		e.wantEnd(9, "arrived", XYZ(10, 0, 0), 0.05)
	})
}

func TestAPlayerWhoHasTakenOverIsNotSentOnAgain(t *testing.T) {
	t.Parallel()
	for ms := 0.0; ms < 300; ms += sweep.Size(100.0, 20) {
		s, o := onField(t, withDoor(true), int64(ms), lab.Player{})
		r := Start(t, s, o)
		r.RunUntil(2)
		r.World().MoveTo(r.Entity(0), gait.Goal{To: XYZ(10, 0, 3)})
		r.Wait(1)
		r.World().Drive("door", 1)
		r.Wait(ms / 1000)
		r.MustDo(lab.Action{Do: "move", Dir: geom.Vec2{X: -1}})
		r.Wait(0.05)
		r.MustDo(Stop(0))
		r.Wait(2)
		r.WantNoCorrection(1)
		if r.Character(0).Pos.X > -4 || r.World().Walking(r.Entity(0)) {
			t.Errorf("after a key at %g ms it is at %v", ms, r.Character(0).Pos)
		}
	}
}
