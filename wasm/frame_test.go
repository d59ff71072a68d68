package wasm

import (
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
)

// yard starts an offline game on a floor with a navmesh, under a platform that is 5 m up.
// Its one mode rises while its controls say so.
func yard(t *testing.T) *bridge {
	t.Helper()
	floor := level.Cuboid(geom.Box{Min: geom.Vec3{X: -9, Y: -1, Z: -9}, Max: geom.Vec3{X: 9, Z: 9}})
	l, err := level.Bake(level.Source{
		Triangles: floor, Spawns: []level.Spawn{{}},
		Platforms: []level.Platform{{Triangles: floor, Path: level.Spin(geom.Vec3{Y: 6}, 10)}},
	})
	if err != nil {
		t.Fatal(err)
	}
	mesh, err := nav.Bake(t.Context(), l, move.DefaultParams(), nil)
	if err != nil {
		t.Fatal(err)
	}
	b := &bridge{room: room.Config{Paths: room.PathRules{AllowMoveTo: true}}, game: gait.NewGame("yard", "1", func(g *gait.Game) {
		lift := gait.NewControls[count](g, "lift")
		rise := gait.NewMode(g, "rise", func(*gait.Step) geom.Vec3 { return geom.Vec3{Y: 1} })
		g.EachStep(gait.BeforeMove, "rise", func(s *gait.Step) {
			if lift.Get(s).N > 0 {
				rise.Enter(s)
			}
		})
	})}
	if _, failure := ask(b, offlineRequest(0, l, mesh.Bytes())); failure != "" {
		t.Fatal(failure)
	}
	return b
}

// frames makes a request half a second in, and returns the notices of the next half, and the last reply from the own character on.
func frames(t *testing.T, b *bridge, asked writer) (notices []string, reply *reader) {
	t.Helper()
	for frame := range 60 {
		var next writer
		if frame == 30 {
			next, notices = asked, nil
		}
		next.numbers(opUpdate, float64(16*frame))
		var failure string
		if reply, failure = ask(b, next); failure != "" {
			t.Fatal(failure)
		}
		reply.number() // of packets
		for range reply.integer(100) {
			notices = append(notices, readNotice(reply))
		}
	}
	reply.take(7 * 8) // resuming, moved, ended, three of the level, and joined
	return notices, reply
}

func TestControlsReachTheStepAndTheModeReachesTheFrame(t *testing.T) {
	notices, reply := frames(t, yard(t), append(withValue(map[string]any{"n": 10.0}, opControls, 0), withValue(map[string]any{"n": 1.0}, opControls, 0)...))
	pos, _, small := reply.vec3(), reply.take(2*8), reply.take(8)
	if mode := small[4]; mode != 1 || pos.Y < 0.3 {
		t.Errorf("it is in mode %d, at %v", mode, pos)
	}
	if len(notices) != 1 || !strings.Contains(notices[0], `"lift" were not set`) {
		t.Errorf("the notices are %q", notices)
	}
}

func TestTheOfflineRoomPlansOnThePagesNavmesh(t *testing.T) {
	b := yard(t)
	goal := map[string]any{"to": map[string]any{"x": 7.0, "y": 0.0, "z": 0.0}}
	notices, _ := frames(t, b, withValue(goal, opSend, 1, float64(b.rules().MoveTo), 0))
	if path := b.client.View().Path(); !slices.Equal(notices, []string{"accepted 1 map[partial:false]"}) || len(path) != 1 || path[0].X != 7 {
		t.Errorf("the path is %v, after %q", path, notices)
	}
	if _, failure := ask(&bridge{game: game}, offlineRequest(0, level.Flat(), []byte("junk"))); !strings.Contains(failure, "nav") {
		t.Errorf("a damaged navmesh gave %q", failure)
	}
}

func TestACastStopsAtAPlatform(t *testing.T) {
	b := yard(t)
	frames(t, b, nil)
	if reply, _ := ask(b, request(opCast, 1, 0, 1, 0, 0, 9, 0)); reply.number() != 0.5 {
		t.Error("it did not stop half way")
	}
}

func TestAFramesEyeIsWhereShotsStart(t *testing.T) {
	b := yard(t)
	var crouchAndWalk writer
	crouchAndWalk.numbers(opInput, 16*30, 1, 0, 0, 0, float64(move.Crouch))
	frames(t, b, crouchAndWalk)
	if got, want := b.client.Eye(), b.guest.Sight().Eye; got != want || got.X == 0 {
		t.Errorf("the eye is at %v, and shots start at %v", got, want)
	}
}
