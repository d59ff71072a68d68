package authority_test

import (
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// script is a network with no packets, whose players all hold one input.
type script struct {
	authority.Network
	input schema.Row
	wait  bool
	sent  []byte // the kind of each message
}

func (s *script) NextInput(*authority.Player, bool) (schema.Row, bool) { return s.input, s.wait }
func (s *script) LeadTicks(*authority.Player, int64) int64             { return 10 }
func (s *script) NextToLeave() *authority.Player                       { return nil }
func (s *script) ChooseSpawn(*authority.Player) (level.Spawn, bool)    { return level.Spawn{}, true }
func (s *script) Send(_ *authority.Player, message []byte, _ bool) {
	s.sent = append(s.sent, message[0])
}

type rig struct {
	*authority.World
	net *script
}

// newRig returns a simulation in which each running step is 0.1 m, and all run east.
func newRig(t *testing.T, plugins ...gait.Plugin) rig {
	t.Helper()
	g := gait.NewGame("test", "", plugins...)
	if err := g.Err(); err != nil {
		t.Fatal(err)
	}
	rules, params := world.Open((*world.Game)(g)), move.DefaultParams()
	params.Acceleration = 0
	net := &script{input: slices.Clone(rules.Input.Zero)}
	world.Inputs.Pack(&move.Input{Move: geom.Vec2{X: 1}, Buttons: move.Run}, net.input)
	w, err := authority.New(authority.Config{
		Rules: rules, Level: level.Flat(), Client: wire.Settings{TickHz: 60, SnapshotHz: 20, Move: params},
		StepsPerTick: 2, MaxSpawned: 2, Warn: func(message string) { t.Error(message) },
	}, snapshot.NewScene(snapshot.Config{Format: snapshot.Format{Layout: &rules.Layout, TickHz: 60, SnapshotHz: 20}}), net)
	if err != nil {
		t.Fatal(err)
	}
	w.Start()
	return rig{w, net}
}

func (r rig) join(client authority.Client) *authority.Player {
	authority.Enter(r.World, authority.Join{Client: client})
	return r.Players[len(r.Players)-1]
}

func (r rig) ticks(n int) {
	for range n {
		authority.Enter(r.World, authority.Tick{Now: r.Now + time.Second/60})
	}
}

func (r rig) game() *gait.Room { return (*gait.Room)(&r.Outside) }

func TestAPredictedCharacterWaitsAndThenCatchesUpTwoStepsATick(t *testing.T) {
	r := newRig(t)
	p := r.join(authority.Client{})
	r.net.wait = true
	r.ticks(4)
	r.net.wait = false
	for _, want := range []int64{2, 4, 6, 8, 9} {
		r.ticks(1)
		if p.Tick != want {
			t.Fatalf("at the room's tick %d it is at %d, want %d", r.Tick, p.Tick, want)
		}
	}
}

func TestOnlyAClientThatPredictsIsSentChangesAhead(t *testing.T) {
	for client, waits := range map[authority.Client]bool{{}: true, {Thin: true}: false} {
		r := newRig(t)
		p := r.join(client)
		r.game().Ahead(func() { r.game().SetSpeed(gait.Entity(p.ID), 2) })
		r.ticks(9)
		if waiting := p.State.Boost == 0; waiting != waits || slices.Contains(r.net.sent, wire.OrderMessage) != waits {
			t.Errorf("%+v: its boost is %g, and it was sent %v", client, p.State.Boost, r.net.sent)
		}
		r.ticks(1)
		if p.State.Boost != 1 || len(p.Orders) != 0 {
			t.Errorf("%+v: at its tick, the boost is %g, and %d orders wait", client, p.State.Boost, len(p.Orders))
		}
	}
}

func TestTheGameNeverHearsOfASpectator(t *testing.T) {
	for _, thin := range []bool{false, true} {
		r := newRig(t, func(g *gait.Game) {
			g.OnJoin(func(*gait.Room, gait.Entity) { t.Error("a hook ran") })
			g.EachStep(gait.BeforeMove, "any", func(*gait.Step) { t.Error("a system ran") })
		})
		p := r.join(authority.Client{Thin: thin, Spectator: true})
		r.ticks(3)
		if _, posed := r.game().Pose(gait.Entity(p.ID)); posed || len(slices.Collect(r.game().Entities())) != 1 || p.State.Pos.X <= 0 {
			t.Errorf("it has a pose: %t, and is at %v", posed, p.State.Pos)
		}
	}
}

func TestOnlyEditsFromOutsideTheSimulationAreObserved(t *testing.T) {
	r := newRig(t, func(g *gait.Game) {
		g.OnSpawn(func(r *gait.Room, e gait.Entity) { r.Teleport(e, geom.Vec3{X: 5}, 0) })
	})
	edits, arrivals := r.EditKinds()
	var seen []string
	r.On.Entered.Add(func(e authority.Edit) {
		for _, kind := range slices.Concat(edits, arrivals) {
			if kind.Edit == e {
				seen = append(seen, kind.Name)
			}
		}
	})
	p := r.join(authority.Client{})
	r.game().Respawn(gait.Entity(p.ID))
	r.ticks(1)
	if want := []string{"join", "respawn", "tick"}; !slices.Equal(seen, want) || p.State.Pos.X < 5 {
		t.Errorf("got %q with the player at %v, want %q", seen, p.State.Pos, want)
	}
}

func TestAnEditAllocatesNothing(t *testing.T) {
	r := newRig(t)
	npc, _ := r.game().SpawnNPC(geom.Vec3{}, 0)
	if n := testing.AllocsPerRun(10, func() { r.game().Steer(npc, gait.Input{Yaw: 1}) }); n != 0 {
		t.Errorf("it takes %g allocations", n)
	}
}

func TestWhatIsDrawnAsideChangesNoOtherNumber(t *testing.T) {
	roll := func(aside bool) (numbers []uint64) {
		r := newRig(t, func(g *gait.Game) {
			g.EachTick(gait.AfterSteps, "roll", func(r *gait.Room) {
				numbers = append(numbers, r.Random().Uint64())
				if aside {
					authority.Of((*world.Room)(r)).Aside(func() { r.Random().Uint64() })
				}
				numbers = append(numbers, r.Random().Uint64())
			})
		})
		r.ticks(2)
		return numbers
	}
	if with, without := roll(true), roll(false); !slices.Equal(with, without) || len(with) != 4 {
		t.Errorf("got %v, and %v without", with, without)
	}
}
