package navmesh_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

func TestWhatGameCodeAsksOfTheMeshReplays(t *testing.T) {
	t.Parallel()
	s := newSite(t, SquareFloor(t, 25), nil, 4)
	props := [4]gait.Entity{}
	for i := range props {
		props[i] = must(s.World().SpawnNPC(XYZ(20, 0, 20), 0))
	}
	statuses := map[nav.Status]int{}
	// Each answer goes into the state, so a replay that got another would differ.
	s.each = func(r *gait.Room) {
		mesh, ask := r.Navmesh(), nav.Request{From: west, To: east, Links: nav.Drop * nav.LinkKind(r.Now()/200%2)}
		path, ray := mesh.Path(ask), mesh.Ray(ask)
		nearest, _ := mesh.Nearest(nav.Request{From: XYZ(0.1, 0, 0), Reach: 3})
		random, _ := mesh.Random(ask, 5)
		for i, at := range [...]geom.Vec3{XYZ(path.Length()/2, 0, float64(path.Status)), ray.End.Add(ray.Normal.AtHeight(0)), nearest, random} {
			r.Teleport(props[i], at, 0)
		}
		statuses[path.Status]++
	}
	s.recorded(func() {
		s.run(20)
		s.build(XYZ(0, 0, -6), XYZ(0.5, 3, 6))
		s.run(15)
		ray := s.World().Navmesh().Ray(nav.Request{From: west, To: east}) // which is not recorded
		if ray.Status != nav.Partial || math.Abs(ray.End.X+0.5) > 0.11 || ray.Normal != (geom.Vec2{X: -1}) {
			t.Errorf("250 ms after the wall, the ray is %+v", ray)
		}
		if statuses[nav.Waiting] > 10 {
			t.Errorf("the statuses are %v", statuses)
		}
		s.run(4 * hz)
	})
	if statuses[nav.Waiting] == 0 || statuses[nav.Complete] == 0 {
		t.Errorf("the statuses are %v", statuses)
	}
}

func TestAreasAndLinksFromGameCodeAreSavedAndRemoved(t *testing.T) {
	t.Parallel()
	s := newSite(t, SquareFloor(t, 20), nil, inline)
	expect := func(when string, want nav.Status, legs int) {
		t.Helper()
		s.tick()
		for _, r := range []*room.Room{s.Room, must(room.Restore(s.config, s.Checkpoint()))} {
			if path := r.World().Navmesh().Path(nav.Request{From: west, To: east, Links: nav.Custom}); path.Status != want || len(path.Legs) != legs {
				t.Errorf("%s, the way is %+v", when, path)
			}
		}
	}
	s.recorded(func() {
		mesh := s.World().Navmesh()
		Must(t, mesh.AddArea(nav.Area{Name: "river", Box: geom.Box{Min: XYZ(-2, 0, -30), Max: XYZ(2, 1, 30)}, PerMetre: nav.Banned}))
		expect("with a river", nav.Unreachable, 0)
		Must(t, mesh.AddLink(nav.Link{Kind: nav.Custom, Name: "ferry", From: XYZ(3, 0, 9), To: XYZ(-3, 0, 9), BothWays: true}))
		expect("with a ferry", nav.Complete, 1)
		mesh.Remove("river")
		expect("with no river", nav.Complete, 0)
		if mesh.AddArea(nav.Area{PerMetre: -3}) == nil || mesh.AddLink(nav.Link{Kind: nav.Lift, Platform: 1}) == nil {
			t.Error("a bad area or link is accepted")
		}
	})
}

func TestARoomWithNoMeshAnswersOffMesh(t *testing.T) {
	t.Parallel()
	mesh := must(room.New(room.Config{Game: gait.NewGame("bare", "1"), Level: SquareFloor(t, 5)})).World().Navmesh()
	Must(t, mesh.AddArea(nav.Area{Name: "mud"}))
	mesh.Remove("mud")
	_, nearest := mesh.Nearest(nav.Request{})
	_, random := mesh.Random(nav.Request{}, 1)
	if got := [...]nav.Status{mesh.Path(nav.Request{}).Status, mesh.Ray(nav.Request{}).Status, nearest, random}; got != [4]nav.Status{} {
		t.Errorf("the statuses are %v", got)
	}
}
