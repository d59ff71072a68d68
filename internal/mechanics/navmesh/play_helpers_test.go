package navmesh_test

import (
	"bytes"
	"context"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/replaytest"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

const hz = 60

var west, east = XYZ(-15, 0, 0), XYZ(15, 0, 0)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// site is a room whose jobs finish when a test says.
type site struct {
	*room.Room
	t      testing.TB
	config room.Config
	solids *gait.Solids
	// each is the game's code for every tick.
	each func(*gait.Room)
	// delay is how many ticks a job takes. jobs are those under way, and launched counts all.
	delay, launched int
	jobs            []job
}

type job struct {
	due gait.Tick
	run func(context.Context) func()
}

// inline is the delay of a room that has no way to run jobs.
const inline = -1

func newSite(t testing.TB, l *level.Level, mesh *nav.Mesh, delay int) *site {
	s, game := &site{t: t, delay: delay, each: func(*gait.Room) {}}, gait.NewGame("site", "1")
	s.solids = gait.NewSolids(game, gait.SolidRules{})
	game.EachTick(gait.AfterSteps, "each", func(r *gait.Room) { s.each(r) })
	if mesh == nil {
		mesh = must(nav.Bake(t.Context(), l, move.DefaultParams(), nil))
	}
	s.config = room.Config{Game: game, Level: l, TickHz: hz, Paths: room.PathRules{Mesh: mesh}, Warn: func(m string) { t.Log(m) }}
	if delay != inline {
		s.config.Go = func(run func(context.Context) func()) {
			s.launched++
			s.jobs = append(s.jobs, job{s.Now() + gait.Tick(s.delay), run})
		}
	}
	s.Room = must(room.New(s.config))
	return s
}

func (s *site) tick() {
	for len(s.jobs) > 0 && s.jobs[0].due <= s.Now() {
		j := s.jobs[0]
		s.jobs = s.jobs[1:]
		j.run(s.t.Context())()
	}
	s.Tick(time.Duration(s.Now()+1) * time.Second / hz)
}

func (s *site) run(ticks int) {
	for range ticks {
		s.tick()
	}
}

// until returns how many ticks it takes for something to be so.
func (s *site) until(most int, what string, done func() bool) (ticks int) {
	s.t.Helper()
	for ; !done(); ticks++ {
		if ticks == most {
			s.t.Fatalf("after %d ticks, it is not yet so that %s", most, what)
		}
		s.tick()
	}
	return ticks
}

func (s *site) send(from geom.Vec3, goal gait.Goal) gait.Entity {
	e := must(s.World().SpawnNPC(from, 0))
	s.World().MoveTo(e, goal)
	return e
}

func (s *site) build(lo, hi geom.Vec3) gait.SolidID {
	return must(s.solids.Add(s.World(), gait.BoxSolid(geom.Box{Min: lo, Max: hi})))
}

func (s *site) wantArrival(e gait.Entity, at geom.Vec3, seconds int) {
	s.t.Helper()
	s.until(seconds*hz, "it has arrived", func() bool {
		pose, _ := s.World().Pose(e)
		return pose.Pos.Sub(at).Len() < 0.3
	})
}

// recorded runs a test, and checks that it replays exactly.
func (s *site) recorded(test func()) {
	var file bytes.Buffer
	recorder := replay.Record(s.Room, &file, replay.Options{Wait: true})
	test()
	recorder.Stop()
	if err := recorder.Wait(); err != nil {
		s.t.Fatal(err)
	}
	replaytest.Exact(s.t, file.Bytes(), s.config.Game, s.StateHash())
}
