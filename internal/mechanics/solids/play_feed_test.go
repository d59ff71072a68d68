package solids_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

// pave adds 10,000 slabs, each of its own height, as a floor 5 m up around the origin.
func (s *site) pave(r *gait.Room, width float64) {
	for i := range 10_000 {
		corner := XYZ(float64(i%100-50)*width, 4, float64(i/100-50)*width)
		_, _ = s.Add(r, box(corner.Sub(XYZ(0, float64(i%7)/8, 0)), corner.Add(XYZ(width, 1, width))))
	}
}

func TestAJoinerAmongTenThousandSolidsMovesWithinASecond(t *testing.T) {
	t.Parallel()
	var times []float64
	for seed := range sweep.Seeds(40) {
		s := newSite(gait.SolidRules{})
		s.game.OnStart(func(r *gait.Room) { s.pave(r, 2) })
		const join = 1
		scenario := lab.Scenario{Seconds: 60, Seed: seed, Link: BadLink, Players: []lab.Player{{Spawn: &geom.Vec3{X: -40, Y: 5}, Join: join}}, At: []lab.Action{RunEast(join), Stop(10)}}
		r := Start(t, scenario, s.on(level.Flat()))
		r.RunUntil(join)
		for moved := false; !moved && r.Now() < join+3; r.Wait(0.01) {
			own, ok := r.Client(0).Own()
			moved = ok && own.Pos.X > -39.99
		}
		times = append(times, r.Now()-join)
		r.EveryFrame(4, func() {
			if own, _ := r.Client(0).Own(); math.Abs(own.Pos.Y-5) > 0.01 {
				t.Fatalf("seed %d: at %.2f s the joiner is drawn at %v", seed, r.Now(), own.Pos)
			}
		})
		r.WantNoCorrection(0)
		if seed == 0 {
			for len(slices.Collect(s.All(r.View(0)))) < 10_000 && r.Now() < 40 {
				r.Wait(1)
			}
			s.wantSame(t, r, 0, nil)
			t.Logf("it has all after %.0f s and %d bytes", r.Now()-join, r.Client(0).Stats().BytesDown)
		}
	}
	slices.Sort(times)
	t.Logf("a joiner moves after %.2f s, and at worst %.2f s, of %d", times[len(times)/2], times[len(times)-1], len(times))
	if times[len(times)-1] > 1 {
		t.Error("that is over a second")
	}
}

func TestSolidsFollowInterestThroughRunsAndTeleports(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(20) {
		s := newSite(gait.SolidRules{Global: func(s gait.Solid) bool { return s.Kind == "beacon" }})
		s.game.OnStart(func(r *gait.Room) { s.pave(r, 8) })
		scenario := Pair(BadLink, RunEast(2), lab.Action{Time: 2, Do: "speed", Factor: new(5.0), Ahead: true})
		scenario.Seed, scenario.Room.ViewRadius, scenario.Players[0].Spawn = seed, 20, &geom.Vec3{X: -390, Y: 5}
		scenario.Players[1] = lab.Player{Spectator: true, Spawn: &geom.Vec3{Y: 9}}
		r := Start(t, scenario, s.on(level.Flat()))
		beacon := wallAt(5000, 0)
		beacon.Kind = "beacon"
		id := s.add(t, r, beacon)
		r.RunUntil(2)
		onTop := func() {
			if own, _ := r.Client(0).Own(); math.Abs(own.Pos.Y-5) > 0.01 {
				t.Fatalf("seed %d: at %.2f s the runner is drawn at %v", seed, r.Now(), own.Pos)
			}
		}
		r.EveryFrame(6, onTop)
		r.WantNoCorrection(0)
		r.World().Teleport(r.Entity(0), XYZ(0, 5, 300), 0)
		r.EveryFrame(4, onTop)
		if all := r.Corrections(0); len(all) != 1 {
			t.Errorf("seed %d: a teleport caused %d corrections", seed, len(all))
		}
		for player := range 2 {
			own, _ := r.Client(player).Own()
			near := geom.BoxAt(own.Pos).Grow(XYZ(20, 20, 20))
			_, hasBeacon := s.Get(r.View(player), id)
			if has := slices.Collect(s.All(r.View(player))); len(has) > 1500 || !hasBeacon || !slices.Equal(s.Near(r.View(player), near), s.Near(r.World(), near)) {
				t.Errorf("seed %d: player %d has %d solids, and the beacon: %v", seed, player, len(has), hasBeacon)
			}
		}
	}
}

func TestEveryoneAgreesAfterAnyMixOfChangesAndMishaps(t *testing.T) {
	t.Parallel()
	for i := range sweep.Size[uint64](1, 100) {
		seed := (48 + i) % 100 // in the first, a crash comes just as somebody joins
		random := rand.New(rand.NewPCG(seed, 2))
		s, scenario := newSite(gait.SolidRules{}), Pair(BadLink)
		scenario.Seed, scenario.Seconds = int64(seed), 100
		scenario.Players = append(scenario.Players, lab.Player{Thin: true, Join: 5}, lab.Player{Spectator: true, Join: 9})
		options := s.on(yard(t))
		options.Levels = map[string]room.Venue{"yard": {Level: options.Level}, "door": {Level: DoorLevel(t)}}
		r := Start(t, scenario, options)
		r.RunUntil(2)
		drawn := s.watch(r.View(0))
		var crashes []float64
		place := func() float64 { return float64(10 + random.IntN(40)) }
		for range 300 {
			w, one := r.World(), gait.SolidID(0)
			if all := slices.Collect(s.All(w)); len(all) > 0 {
				one = all[random.IntN(len(all))].ID
			}
			changes := []func(){
				func() { s.add(t, r, wallAt(place(), place())) },
				func() { s.build.Send(r.View(random.IntN(2)), plan{X: place(), Z: place()}) },
				func() { s.demolish.Send(r.View(random.IntN(2)), target{one}) },
				func() { s.Remove(w, one) },
				func() { s.SetData(w, one, random.Uint32()) },
				func() {
					_ = s.Move(w, one, geom.Placement{Pos: XYZ(place(), 1, place()), Yaw: place()}, time.Duration(random.IntN(2e9)))
				},
				func() { _ = s.RemovePart(w, "gate") },
				func() { _ = s.RestorePart(w, "gate") },
			}
			switch change, luck := changes[max(random.IntN(len(changes)+1)-1, 0)], random.IntN(200); {
			case luck < 8:
				if luck%4 == 1 {
					crashes = append(crashes, r.Now())
				}
				r.MustDo([]lab.Action{{Do: "migrate"}, {Do: "crash", After: 0.3}, {Do: "reconnect", After: 7}, {Do: "outage", Seconds: 2}}[luck%4])
			case luck == 8:
				Must(t, w.ChangeLevel([]string{"yard", "door"}[random.IntN(2)]))
			case luck < 100:
				w.Ahead(change)
			default:
				change()
			}
			r.Wait(0.05)
		}
		r.Wait(12)
		s.wantSame(t, r, 0, drawn)
		for player, spec := range scenario.Players {
			// A crash loses a seat that was taken after its checkpoint. That client has been told so, and shows what it last had.
			var ended *gait.Disconnect
			if errors.As(r.Client(player).Err(), &ended) {
				if ended.Reason != gait.SeatLost || !slices.ContainsFunc(crashes, func(at float64) bool { return math.Abs(at-spec.Join) < 1 }) {
					t.Errorf("seed %d: player %d: %v", seed, player, ended)
				}
				continue
			}
			s.wantSame(t, r, player, nil)
			if s.HasPart(r.View(player), "gate") != s.HasPart(r.World(), "gate") {
				t.Errorf("seed %d: player %d disagrees about the gate", seed, player)
			}
		}
	}
}

func TestAFloodOfChangesDropsNobodyAndHoldsUpNothingNear(t *testing.T) {
	t.Parallel()
	s := newSite(gait.SolidRules{})
	r := Start(t, Solo(BadLink, RunEast(2)), s.on(level.Flat()))
	r.RunUntil(2)
	for i := range sweep.Size(30_000, gait.MaxSolids-1) {
		s.add(t, r, wallAt(float64(100+i%300), float64(i/300)*4.001))
	}
	r.RunUntil(3)
	r.World().Ahead(func() { s.add(t, r, wallAt(12, 0)) })
	r.RunUntil(6)
	wantX(t, r, 0, 11.6)
	r.WantNoCorrection(0)
}
