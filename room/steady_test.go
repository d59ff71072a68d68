package room_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait/bot"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

const warmUpTicks, steadyTicks = 600, 600

// match is what real clients sent to a room before each tick. Playing it to a
// fresh room repeats that room's work with no client in the way.
type match [][]sent

type sent struct {
	player int
	packet []byte
}

func matchConfig() room.Config { return room.Config{Game: game, Level: level.Flat()} }

func recordMatch(t testing.TB, players int) match {
	r, m := newRig(t, matchConfig()), make(match, warmUpTicks+steadyTicks)
	var frames []func()
	for player := range players {
		var c *client.Client
		s := r.Connect(func(packet []byte) { c.Receive(r.now, packet) })
		var outbox [][]byte
		c, err := client.New(client.Config{Game: game, Level: level.Flat(), Send: func(packet []byte) { outbox = append(outbox, slices.Clone(packet)) }})
		if err != nil {
			t.Fatal(err)
		}
		b := bot.New(bot.Config{Style: bot.Romp, Seed: uint64(player)})
		frames = append(frames, func() {
			_ = c.SetInput(r.now, b.Input(r.now, geom.Vec3{}))
			c.Update(r.now)
			for ; len(outbox) > player%4; outbox = outbox[1:] { // so that baselines differ in age
				s.Receive(r.now, outbox[0])
				m[r.Now()] = append(m[r.Now()], sent{player, outbox[0]})
			}
		})
	}
	for range m {
		for _, frame := range frames {
			frame()
		}
		r.ticks(1)
	}
	return m
}

// warmUp returns a function that plays the steady part of the match.
func (m match) warmUp(t testing.TB, players int) (play func()) {
	r := newRig(t, matchConfig())
	var sessions []*room.Session
	for range players {
		sessions = append(sessions, r.Connect(func([]byte) {}))
	}
	run := func(ticks match) {
		for _, packets := range ticks {
			for _, p := range packets {
				sessions[p.player].Receive(r.now, p.packet)
			}
			r.ticks(1)
		}
	}
	run(m[:warmUpTicks])
	return func() {
		run(m[warmUpTicks:])
		if s := sessions[0].Stats(); s.Accepted < len(m)-10 || s.Malformed > 0 || s.RTT > 100*time.Millisecond {
			t.Fatalf("the match did not play: %+v", s)
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	const players = 32
	m, fewest := recordMatch(t, players), uint64(math.MaxUint64)
	// The count includes the runtime's own, which come and go. The room's would be in every try.
	for try := 0; try < 5 && fewest > 0; try++ {
		play := m.warmUp(t, players)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		play()
		runtime.ReadMemStats(&after)
		fewest = min(fewest, after.Mallocs-before.Mallocs)
	}
	if fewest > 0 {
		t.Errorf("%d allocations in %d ticks", fewest, steadyTicks)
	}
}

// BenchmarkTick covers receiving, stepping and sending.
func BenchmarkTick(b *testing.B) {
	for _, players := range []int{8, 32, 100} {
		m := recordMatch(b, players)
		b.Run(fmt.Sprint(players, " players"), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				play := m.warmUp(b, players)
				b.StartTimer()
				play()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steadyTicks), "ns/tick")
		})
	}
}
