package compat_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/replaytest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/replay"
	"github.com/gaitnet/gait/room"
)

// everything is the frozen game with every other kind of declaration. Its files are in testdata/everything,
// and are of version 1. They were written by record with a seed of 17, and the checkpoint is of frame 238.
type everything struct {
	*frozen
	flags   *gait.Trait[count]
	wave    *gait.OwnerTrait[count]
	lenient *gait.Policy
	glide   *gait.Mode
	sway    *gait.Motion
	poke    *gait.Command[gait.None, gait.None]
	kick    *gait.Command[gait.None, gait.None]
	ledger  *gait.Job[count, count]
}

func newEverything() *everything {
	f := new(frozen)
	g := &everything{frozen: f}
	f.Game = gait.NewGame("everything", "1", f.addState, f.addShop, f.addMoves, f.addWeapons, f.addLife, g.addDeclarations, g.addHooks)
	return g
}

func (g *everything) addDeclarations(game *gait.Game) {
	type wide struct {
		Far  geom.Vec3 `gait:"-1e7..1e7,step=1/4096"`
		Fine float64   `gait:"0..0.5,step=0.00001"`
	}
	g.flags = gait.NewTrait(game, "flag", count{}, gait.MaxCount(3))
	gait.NewTrait(game, "wide", wide{Fine: 0.25}, gait.Interpolated())
	gait.NewTrait(game, "notes", count{}, gait.RoomOnly())
	gait.NewTrait(game, "badge", count{}, gait.VisibleTo(func(_ gait.World, viewer, subject gait.Entity) bool { return viewer < subject }))
	g.wave = gait.NewOwnerTrait(game, "wave", count{}, gait.WithPose())
	gait.NewOwnerTrait(game, "mood", struct{ Glad bool }{}, gait.Rate(0.5, 3))
	g.lenient = gait.NewPolicy(game, "lenient", gait.PlainPolicy(20, time.Second))
	g.glide = gait.NewMode(game, "glide", func(*gait.Step) geom.Vec3 { return geom.Vec3{X: 0.5} })
	g.sway = gait.NewMotion(game, "sway", geom.Curve{{}, {Time: 1.0 / 3, Placement: geom.Placement{Pos: geom.Vec3{X: 0.7, Z: 1e-7}, Yaw: -0.1}}}, gait.Adds)
	g.ledger = gait.NewJob[count, count](game, "ledger")
	g.poke = gait.NewCommand[gait.None, gait.None](game, "poke", gait.Targeted(), gait.Timeout(1500*time.Millisecond), gait.Refusals("too far", "too soon"))
	g.poke.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		r.Ahead(func() { r.Launch(c.Target, geom.Vec3{Y: 3}) })
		return gait.None{}, nil
	})
	g.kick = gait.NewCommand[gait.None, gait.None](game, "kick", gait.Rewound())
	g.kick.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		g.score(r, int32(len(c.Sight().Overlap(c.Sight().Eye(), 8))))
		return gait.None{}, nil
	})
	game.Speeds(func(*gait.Step) (walk, run float64) { return 3, 0 })
	game.HitShape(0.45, 0.2)
	game.Separate()
	game.RemoveWhileAway()
}

// addHooks counts each hook in the room's state, so that one which is missed or out of order changes the hash.
func (g *everything) addHooks(game *gait.Game) {
	mark := func(r *gait.Room, what int32, e gait.Entity) {
		g.hits.Edit(r, gait.TheRoom, func(c *count) { c.N = (c.N*31 + what + int32(e)) % 1000003 })
	}
	for i, on := range []func(func(*gait.Room, gait.Entity)){game.OnJoin, game.OnSpawn, game.OnDisconnect, game.OnResume, game.OnLeave, game.OnFall} {
		on(func(r *gait.Room, e gait.Entity) { mark(r, int32(i), e) })
	}
	game.OnLevel(func(r *gait.Room) { mark(r, 6, 0) })
	game.OnPlan(func(r *gait.Room, e gait.Entity, _ gait.Plan, err error) { mark(r, int32(len(fmt.Sprint(err))), e) })
	g.ledger.Done(func(r *gait.Room, in, _ count, err error) { mark(r, in.N+int32(len(fmt.Sprint(err))), 0) })
	game.EachStep(gait.AfterMove, "rest", func(*gait.Step) {})
	game.EachTick(gait.BeforeSteps, "dice", func(r *gait.Room) { mark(r, int32(r.Random().IntN(9)), 0) })
	game.EachTick(gait.AfterSteps, "watch", func(r *gait.Room) {
		for player := range r.Players() {
			if r.Now()%25 == 0 && r.Sees(player, 2) {
				mark(r, 7, player)
			}
		}
	})
}

func (g *everything) config(v room.Venue) room.Config {
	c := g.frozen.config(v)
	c.Levels = map[string]room.Venue{"yard": v}
	c.Jobs = append(c.Jobs, g.ledger.Work(func(context.Context, count) (count, error) { return count{}, errors.New("closed") }))
	return c
}

// edits has each change that a room's caller can make, but for one of level. Each is given an entity, and another entity and a place.
func (g *everything) edits(w *gait.Room, e, other gait.Entity, at geom.Vec3) []func() {
	return []func(){
		func() { _, _ = w.Spawn() },
		func() { _, _ = w.SpawnFor(e) },
		func() { _, _ = w.SpawnNPC(at, 1) },
		func() { w.Despawn(e) },
		func() { w.SetAlwaysRelevant(e, other%2 == 0) },
		func() { _ = g.flags.Set(w, e, count{int32(other)}) },
		func() { g.flags.Remove(w, e) },
		func() { g.stamina.Grant(w, e, func(s *stamina) { s.Left = float64(other % 10) }) },
		func() { g.seats.Detach(w, e) },
		func() { w.Teleport(e, at, 2) },
		func() { w.Kill(e) },
		func() { w.Respawn(e) },
		func() {
			_ = g.seats.Attach(w, e, gait.Mount{Parent: other, Offset: geom.Vec3{Y: 1}, Loose: other%2 == 0})
		},
		func() { w.Impulse(e, at.Ground(), 2, 8) },
		func() { w.Launch(e, geom.Vec3{X: 1, Y: 4}) },
		func() { w.SetSpeed(e, 1.5) },
		func() {
			_ = w.SetParams(e, func(p *move.Params) { p.Resize(0.2*float64(1+other%4), 2); p.Gravity = float64(3 + other%9) })
		},
		func() { w.Freeze(e, w.Now()+20) },
		func() { g.glide.EnterOn(w, e) },
		func() { w.LeaveMode(e) },
		func() { g.sway.StartOn(w, e) },
		func() { g.sway.CancelOn(w, e) },
		func() { w.Drive("door", w.Random().Float64()) },
		func() { w.SetPose(e, gait.Pose{Pos: at, Yaw: 1, Pitch: 0.2, Crouched: true}) },
		func() { w.Steer(e, gait.Input{Move: geom.Vec2{Y: 1}, Yaw: at.X}) },
		func() { g.boost.Steer(w, e, count{int32(other % 2)}) },
		func() { w.MoveTo(e, gait.Goal{To: at, Run: true, Closest: true}) },
		func() { w.GiveToOwner(e, nil) },
		func() { w.GiveToOwner(e, g.lenient) },
		func() { w.TakeFromOwner(e) },
		func() { _ = g.ledger.Start(w, count{int32(e)}) },
	}
}

// moves has what a client may do.
func (g *everything) moves(m *match, player int, other gait.Entity, at geom.Vec3) []func() {
	c := m.clients[player]
	v := c.View()
	return []func(){
		func() { _ = c.SetInput(m.now(), gait.Input{Move: geom.Vec2{Y: 1}, Yaw: at.X}) },
		func() { _ = c.SetInput(m.now(), gait.Input{Yaw: at.X}) },
		func() { v.MoveTo(gait.Goal{To: at}) },
		func() { g.buy.Send(v, count{1}) },
		func() { g.dash.Send(v, gait.None{}) },
		func() { g.kick.Send(v, gait.None{}) },
		func() { g.poke.SendTo(v, other, gait.None{}) },
		func() { g.rifle.Fire(v, gait.Aim{Yaw: at.X}) },
		func() { g.rocket.Fire(v, gait.Aim{Yaw: at.X, Pitch: -0.2}) },
		func() { _ = g.wave.Set(v, count{int32(other)}) },
		func() { _ = g.paints.Set(v, paint{Hue: at.X, Tilt: geom.Quat{W: 1}}) },
	}
}

// record plays a match in which every edit is made several times, with and without Ahead, to entities picked by
// the seed. It calls each after every frame, and returns the recording and the last state hash.
func (g *everything) record(t *testing.T, v room.Venue, seed uint64, each func(*match)) (file []byte, hash string) {
	const length, levelAt, awayAt, backAt = 420, 390, 200, 230
	m, dice := &match{t: t, game: g.frozen}, rand.NewPCG(seed, 0)
	below := func(n int) int { return int(dice.Uint64() % uint64(n)) }
	place := func() geom.Vec3 { return geom.Vec3{X: float64(below(21) - 10), Z: float64(below(21) - 10)} }
	c := g.config(v)
	c.Warn = func(string) {}
	c.Spawn = func(*room.Session) (level.Spawn, bool) {
		g.score(m.room.World(), 1)
		return level.Spawn{Pos: place()}, below(2) == 0
	}
	r, err := room.New(c)
	must(t, err)
	var recording bytes.Buffer
	recorder := replay.Record(r, &recording, replay.Options{Wait: true})
	m.seat(r)
	m.addClients(v)
	for w := r.World(); m.frame < length; {
		m.step()
		// Players are picked as often as all the rest.
		entities := slices.Collect(w.Entities())
		pick := func() gait.Entity {
			if players := slices.Collect(w.Players()); len(players) > 0 && below(2) == 0 {
				return players[below(len(players))]
			}
			return entities[below(len(entities))]
		}
		edits := g.edits(w, pick(), pick(), place())
		if edit := edits[(m.frame+int(seed))%len(edits)]; m.frame/len(edits)%2 == 0 {
			edit()
		} else {
			w.Ahead(edit)
		}
		if moves := g.moves(m, below(players), pick(), place()); m.frame > 20 {
			moves[below(len(moves))]()
		}
		switch away := int(seed % players); m.frame {
		case awayAt:
			m.sessions[away].Close()
		case backAt:
			m.connect(away)
			m.clients[away].Reconnect()
		case levelAt:
			must(t, w.ChangeLevel("yard"))
		case length - 10:
			m.sessions[thin].Kick("time is up")
		}
		each(m)
	}
	r.Close()
	recorder.Stop()
	must(t, recorder.Wait())
	return recording.Bytes(), r.StateHash()
}

// runOn restores a checkpoint, and tells what comes of it in two seconds.
func (g *everything) runOn(t *testing.T, v room.Venue, checkpoint []byte) (s story) {
	r, err := room.Restore(g.config(v), checkpoint)
	must(t, err)
	s.add("declarations", path.Base(g.Build()))
	s.addRoom(g.frozen, r)
	for m := (&match{t: t, game: g.frozen, room: r}); m.frame < 100; {
		m.step()
		if m.frame%20 == 0 {
			s.add("tick", r.Now(), "hash", r.StateHash())
		}
	}
	return s
}

func TestAnOldRecordingOfEveryEditReplaysToItsHash(t *testing.T) {
	t.Parallel()
	old := golden{t, "testdata/everything"}
	replaytest.Exact(t, old.read("match.gaitplay"), newEverything().Game, string(old.read("match.hash")))
}

func TestAnOldCheckpointOfEveryMechanicGoesOnAsItDid(t *testing.T) {
	t.Parallel()
	old := golden{t, "testdata/everything"}
	told := newEverything().runOn(t, golden{t, "testdata/v1"}.venue(), old.read("room.checkpoint"))
	told.wantAllOf(t, old.read("restored.txt"))
}

func TestEveryEditIsRecordedAndSaved(t *testing.T) {
	t.Parallel()
	g, v := newEverything(), golden{t, "testdata/v1"}.venue()
	file, hash := g.record(t, v, 2, func(m *match) {
		if m.frame%20 != 0 {
			return
		}
		restored, err := room.Restore(g.config(v), m.room.Checkpoint())
		must(t, err)
		if restored.StateHash() != m.room.StateHash() {
			t.Errorf("the checkpoint of frame %d has another state", m.frame)
		}
	})
	replaytest.Exact(t, file, g.Game, hash)
}
