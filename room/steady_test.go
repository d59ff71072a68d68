package room_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gaitnet/gait/bot"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// workload is players on a flat floor, spread over a square.
type workload struct {
	players    int
	side, view float64
	style      bot.Style
	// hz is the tick rate. At 20 there is no inertia.
	hz int
	// warmUp and steady are in ticks.
	warmUp, steady int
}

func crowd(players int) workload {
	return workload{players: players, side: 100, hz: 20, warmUp: 45, steady: 30}
}

// field has the density of 1,000 players in a 500 m square.
func field(players int) workload {
	return workload{players: players, side: 500 * math.Sqrt(float64(players)/1000), view: 50, hz: 20, warmUp: 45, steady: 30}
}

var flat = level.Flat()

func (w workload) config() room.Config {
	params := move.DefaultParams()
	if w.hz == 20 {
		params.Acceleration = 0
	}
	return room.Config{Game: game, Level: flat, Move: &params, TickHz: w.hz, Seats: w.players, ViewRadius: w.view, Spawn: func(s *room.Session) (level.Spawn, bool) {
		random := rand.New(rand.NewPCG(uint64(s.Entity()), 1))
		return level.Spawn{Pos: geom.Vec3{X: random.Float64() - 0.5, Z: random.Float64() - 0.5}.Scale(w.side)}, true
	}}
}

// match is what real clients sent to a room before each tick. Playing it to a
// fresh room repeats that room's work with no client in the way.
type match struct {
	workload
	ticks [][]sent
}

type sent struct {
	player int
	packet []byte
}

func (w workload) record(t testing.TB) *match {
	r, m := newRig(t, w.config()), &match{w, make([][]sent, w.warmUp+w.steady)}
	var frames []func()
	for player := range w.players {
		var c *client.Client
		s := r.Connect(func(packet []byte) { c.Receive(r.now, packet) })
		var outbox [][]byte
		c, err := client.New(client.Config{Game: game, Level: flat, Send: func(packet []byte) { outbox = append(outbox, slices.Clone(packet)) }})
		if err != nil {
			t.Fatal(err)
		}
		b := bot.New(bot.Config{Style: w.style, Seed: uint64(player), Area: w.side})
		frames = append(frames, func() {
			state, _ := c.Predicted()
			_ = c.SetInput(r.now, b.Input(r.now, state.Pos))
			c.Update(r.now)
			for ; len(outbox) > player%3; outbox = outbox[1:] { // so that baselines differ in age
				s.Receive(r.now, outbox[0])
				m.ticks[r.Now()] = append(m.ticks[r.Now()], sent{player, outbox[0]})
			}
		})
	}
	for range m.ticks {
		for _, frame := range frames {
			frame()
		}
		r.ticks(1)
	}
	return m
}

// replay is a fresh room that has been played the warm-up of a match.
type replay struct {
	*match
	rig      *rig
	sessions []*room.Session
}

func (m *match) warm(t testing.TB, c room.Config, send func(player int, packet []byte)) *replay {
	r := &replay{match: m, rig: newRig(t, c)}
	for player := range m.players {
		r.sessions = append(r.sessions, r.rig.Connect(func(packet []byte) { send(player, packet) }))
	}
	r.play(m.ticks[:m.warmUp])
	return r
}

func discard(int, []byte) {}

func (r *replay) play(ticks [][]sent) {
	for _, packets := range ticks {
		for _, p := range packets {
			r.sessions[p.player].Receive(r.rig.now, p.packet)
		}
		r.rig.ticks(1)
	}
}

func (r *replay) playSteady() {
	r.play(r.ticks[r.warmUp:])
	if s := r.sessions[0].Stats(); s.Accepted < len(r.ticks)-15 || s.Malformed > 0 || s.RTT > 100*time.Millisecond {
		r.rig.t.Fatalf("the match did not play: %+v", s)
	}
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	for name, w := range map[string]workload{
		"all in view": {players: 32, style: bot.Romp, hz: 60, warmUp: 600, steady: 600},
		"with a view": {players: 40, side: 60, view: 20, hz: 20, warmUp: 400, steady: 200},
	} {
		m, fewest := w.record(t), uint64(math.MaxUint64)
		// The count includes the runtime's own, which come and go. The room's would be in every try.
		for try := 0; try < 5 && fewest > 0; try++ {
			r := m.warm(t, w.config(), discard)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r.playSteady()
			runtime.ReadMemStats(&after)
			fewest = min(fewest, after.Mallocs-before.Mallocs)
		}
		if fewest > 0 {
			t.Errorf("%s: %d allocations in %d ticks", name, fewest, w.steady)
		}
	}
}

func TestAPlayerInAFieldTakesUnder40KiB(t *testing.T) {
	w := field(200)
	m := w.record(t)
	before := heap()
	r := m.warm(t, w.config(), discard)
	r.playSteady()
	if each := (heap() - before) / w.players; each > 40<<10 {
		t.Errorf("%d bytes each", each)
	}
	runtime.KeepAlive(r)
}

// goroutines are room.Workers.
type goroutines struct{ count, runs int }

func (g *goroutines) Len() int { return g.count }

func (g *goroutines) Run(work func(int)) {
	g.runs++
	var all sync.WaitGroup
	for worker := range g.count {
		all.Go(func() { work(worker) })
	}
	all.Wait()
}

func TestSpreadingTheEncodingChangesNoByte(t *testing.T) {
	w := workload{players: 160, side: 40, view: 50, style: bot.Romp, hz: 20, warmUp: 10, steady: 20}
	m := w.record(t)
	sentWith := func(workers room.Workers) [][]byte {
		c, all := w.config(), make([][]byte, w.players)
		c.Workers, c.Replication = workers, new(room.DefaultReplication())
		c.Replication.BufferSize = 10_000 // so that it takes several rounds
		m.warm(t, c, func(player int, packet []byte) { all[player] = append(all[player], packet...) }).playSteady()
		return all
	}
	workers := &goroutines{count: 3}
	if !slices.EqualFunc(sentWith(nil), sentWith(workers), slices.Equal) || workers.runs <= len(m.ticks) {
		t.Errorf("the packets differ, or %d runs of the workers are too few", workers.runs)
	}
}

// BenchmarkTick covers receiving, stepping and encoding: all of a room's work but the sockets.
// An update is one entity in one client's view, in one snapshot. Read a profile with -tagfocus=tick.
func BenchmarkTick(b *testing.B) {
	spot := crowd(1000)
	spot.side = 4
	for _, c := range []struct {
		name string
		workload
		workers int
	}{
		{"crowd", crowd(250), 1}, {"crowd", crowd(500), 1}, {"spread", crowd(500), runtime.GOMAXPROCS(0)},
		{"field", field(1000), 1}, {"field", field(10_000), 1}, {"spot", spot, 1},
	} {
		b.Run(fmt.Sprint(c.name, "-", c.players), func(b *testing.B) {
			m := c.record(b)
			var took []time.Duration
			var r *replay
			before := heap()
			for b.Loop() {
				config := c.config()
				config.Workers = &goroutines{count: c.workers}
				r = m.warm(b, config, discard)
				runtime.GC()
				for i := c.warmUp; i < len(m.ticks); i++ {
					start := time.Now()
					pprof.Do(b.Context(), pprof.Labels("part", "tick"), func(context.Context) { r.play(m.ticks[i : i+1]) })
					took = append(took, time.Since(start))
				}
			}
			inView := 0
			for _, s := range r.sessions {
				inView += s.Stats().InView
			}
			slices.Sort(took)
			median := took[len(took)/2]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median.Seconds()*1000, "ms/tick")
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "ms/tick-95%")
			b.ReportMetric(float64(median)/float64(inView), "ns/update")
			b.ReportMetric(float64(heap()-before)/1024/float64(c.players), "KiB/player")
			runtime.KeepAlive(r)
		})
	}
}
