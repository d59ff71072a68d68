package delay_test

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/room/internal/delay"
)

func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestALineKeepsWithinItsMemory(t *testing.T) {
	const ticks, most = 1200, 1 << 20
	g := gait.NewGame("busy", "1")
	r, err := room.New(room.Config{Game: g, Level: level.Flat(), Warn: func(string) {}})
	Must(t, err)
	var props []gait.Entity
	for range 100 {
		e, _ := r.World().Spawn()
		props = append(props, e)
	}
	sim := authority.Of((*world.Room)(r.World()))
	run := func(each func()) {
		for range ticks {
			for _, e := range props {
				r.World().SetPose(e, gait.Pose{Pos: geom.Vec3{X: float64(r.Now())}})
			}
			each()
			r.Tick(time.Duration(r.Now()) * time.Second / 60)
		}
	}
	run(func() {})
	before := heap()
	line := delay.NewLine(sim, ticks, most, func(_, _ int64, traits, _ world.Traits) world.Traits { return traits })
	run(func() {
		for range 10 {
			line.Emit(wire.Event{Payload: make(schema.Row, 20)}, func(int64) bool { return true })
		}
	})
	// Unchecked, it would hold 7 MiB.
	if grown := heap() - before; grown > most*11/10 || grown < most/4 {
		t.Errorf("it holds %d bytes", grown)
	}
	runtime.KeepAlive(line)
}

func TestADelayedSpectatorSeesBodiesFall(t *testing.T) {
	t.Parallel()
	game, kinds := ShapesGame()
	s := lab.Scenario{Seconds: 9, Players: []lab.Player{{Spectator: true}}, Room: lab.Room{SpectatorDelay: 2 * time.Second}}
	r := Start(t, s, lab.Options{Game: game})
	r.RunUntil(1)
	_, err := kinds[0].Spawn(r.World(), physics.State{Pos: XYZ(3, 9, 0)})
	Must(t, err)
	r.RunUntil(2.9)
	early := len(slices.Collect(physics.Drawn(r.View(0))))
	r.RunUntil(4)
	if drawn := slices.Collect(physics.Drawn(r.View(0))); early != 0 || len(drawn) != 1 || drawn[0].Pos.Y > 7 || drawn[0].Pos.Y < 3 {
		t.Errorf("it draws %d too early, and then %+v", early, drawn)
	}
}
