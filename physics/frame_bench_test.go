package physics_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

// BenchmarkFrame times one client's frames, packets and replays included, as six players chase a ball at a round trip of 300 ms.
// All of them and all the bodies are predicted. It is meant for wasm: see docs/performance.md.
func BenchmarkFrame(b *testing.B) {
	for name, crates := range map[string]int{"ball": 0, "ball and 30 awake crates": 30} {
		b.Run(name, func(b *testing.B) {
			// Every match is the same, so a frame's time is its median over them, which leaves out the machine's own hiccups.
			var matches [][]time.Duration
			for b.Loop() {
				matches = append(matches, playMatch(b, crates))
			}
			var frames []time.Duration
			for i := range matches[0] {
				var times []time.Duration
				for _, match := range matches {
					times = append(times, match[i])
				}
				slices.Sort(times)
				frames = append(frames, times[(len(times)-1)/2])
			}
			slices.Sort(frames)
			b.ReportMetric(frames[len(frames)/2].Seconds()*1000, "ms/median-frame")
			b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "ms/99%-frame")
		})
	}
}

func playMatch(b *testing.B, crates int) (frames []time.Duration) {
	const players, half, oneWay, frame = 6, 15, 9, time.Second / 60
	var ball physics.Body
	var roamer *physics.Kind
	y := newYard(func(y *yard) {
		settings := physics.DefaultSettings()
		settings.Radius = 100
		physics.Tune(y.Game, settings)
		// These crates keep sliding round the middle, into each other and the players.
		roamer = physics.NewKind(y.Game, "roamer", physics.Box(1, 1, 1), physics.Mass(10), physics.Friction(0.2))
		roamer.Forces(func(f physics.Forces) {
			s := f.State()
			f.Push(XYZ(-s.Pos.Z, 0, s.Pos.X).Unit().Scale(2.5).Sub(s.Velocity).Ground().Scale(30).AtHeight(0))
		})
	})
	floor := Box(XYZ(-half, -1, -half), XYZ(half, 0, half))
	for _, side := range []float64{-half - 1, half} {
		floor = slices.Concat(floor, Box(XYZ(side, 0, -half), XYZ(side+1, 20, half)), Box(XYZ(-half, 0, side), XYZ(half, 20, side+1)))
	}
	pitch, err := level.Bake(level.Source{Triangles: floor})
	if err != nil {
		b.Fatal(err)
	}
	r, err := room.New(room.Config{Game: y.Game, Level: pitch, Blocking: true})
	if err != nil {
		b.Fatal(err)
	}
	ball, _ = y.ball.Spawn(r.World(), physics.State{Pos: XYZ(0, 3, 0)})
	for i := range crates {
		_, _ = roamer.Spawn(r.World(), physics.State{Pos: geom.Heading(2.4 * float64(i)).Scale(3 + float64(i)/3).AtHeight(0.5)})
	}

	// A packet is a call that is made so many frames later.
	var now time.Duration
	var tick int
	due := map[int][]func(){}
	later := func(f func()) { due[tick+oneWay] = append(due[tick+oneWay], f) }
	var spent time.Duration
	timed := func(player int, f func()) {
		start := time.Now()
		f()
		if player == 0 {
			spent += time.Since(start)
		}
	}
	clients := make([]*client.Client, players)
	for i := range clients {
		session := r.Connect(func(packet []byte) {
			packet = slices.Clone(packet)
			later(func() { timed(i, func() { clients[i].Receive(now, packet) }) })
		})
		clients[i], _ = client.New(client.Config{Game: y.Game, Level: pitch, Send: func(packet []byte) {
			packet = slices.Clone(packet)
			later(func() { session.Receive(now, packet) })
		}})
	}

	random, awake, predicted := rand.New(rand.NewPCG(1, 2)), 0, 0
	for ; tick < 20*60; tick, now = tick+1, now+frame {
		spent = 0
		for _, f := range due[tick] {
			f()
		}
		delete(due, tick)
		r.Tick(now)
		for i, c := range clients {
			if own, joined := c.Own(); joined {
				// Each heads for the ball with a wobble, so that every snapshot shows every guess at an input to be wrong.
				yaw := ball.State().Pos.Sub(own.Pos).Ground().Yaw() + random.Float64() - 0.5
				_ = c.SetInput(now, gait.Input{Move: geom.Heading(yaw), Yaw: yaw, Buttons: 1})
				if random.IntN(90) == 0 {
					y.kick.Send(c.View(), gait.None{})
				}
			}
			timed(i, func() { c.Update(now) })
		}
		if tick < 3*60 {
			continue
		}
		frames = append(frames, spent)
		for p := range roamer.Drawn(clients[0].View()) {
			if p.Predicted && !p.Asleep {
				awake++
			}
		}
		for _, other := range clients[0].Others() {
			if other.Predicted {
				predicted++
			}
		}
	}
	b.ReportMetric(float64(awake)/float64(len(frames)), "awake-crates")
	b.ReportMetric(float64(predicted)/float64(len(frames)), "predicted-others")
	return frames
}
