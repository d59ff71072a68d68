//go:build cgo

package capi

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
)

func (c *caller) wantEnding(reason gait.Reason, detail string) {
	c.t.Helper()
	c.await(stateEnded)
	if got := c.text(textEnding); c.status.reason != i32(reason) || !strings.Contains(got, detail) {
		c.t.Errorf("it ended with %d and %q, want %v and %q", c.status.reason, got, reason, detail)
	}
}

func TestNoCallWaitsForAServerThatNeverAnswers(t *testing.T) {
	release := make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer site.Close()
	defer close(release)

	c := start(t, gait.NewGame("test", "1", command("wave", nothing)), cOptions{server: text(site.URL), timeout: 3600})
	c.must(gaitgo_update(c.handle, &c.status, sizeOf(&c.status)))
	c.must(gaitgo_set_input(c.handle, &cInput{}, sizeOf(&cInput{})))
	wantError(t, gaitgo_send(c.handle, idOf(binding.Command, "wave"), 0, nil, 0), errState, "still joining")
	if c.status.state != stateJoining || c.must(gaitgo_own(c.handle, &cCharacter{}, sizeOf(&cCharacter{}))) != 0 {
		t.Errorf("the status is %+v", c.status)
	}
	c.must(gaitgo_leave(c.handle))
	if c.must(gaitgo_drain(double(patience.Seconds()))) != 1 {
		t.Error("leaving did not cancel the join")
	}
	start(t, gait.NewGame("test", "1"), cOptions{server: text(site.URL), timeout: 0.01}).wantEnding(gait.Lost, "deadline")
}

func TestARefusedJoinEndsWithItsReason(t *testing.T) {
	address := text(serve(t, server.Config{Room: room.Config{Game: gait.NewGame("test", "1")}}))
	start(t, gait.NewGame("other", "1"), cOptions{server: address}).wantEnding(gait.GameDiffers, "other")
	start(t, gait.NewGame("test", "1"), cOptions{server: address, seat: text(strings.Repeat("ab", 16))}).wantEnding(gait.SeatLost, "")
	start(t, gait.NewGame("test", "1"), cOptions{server: text("no address")}).wantEnding(gait.Lost, "no address")
}

func TestLeavingFreesTheSeatAndASeatCanBeTakenBack(t *testing.T) {
	left := make(chan struct{})
	game := gait.NewGame("test", "1", func(g *gait.Game) { g.OnLeave(func(*gait.Room, gait.Entity) { close(left) }) })
	address := text(serve(t, server.Config{Room: room.Config{Game: game, Grace: 2 * patience}}))
	first := start(t, game, cOptions{server: address, transport: text("ws")})
	first.await(statePlaying)
	second := start(t, game, cOptions{server: address, seat: text(first.text(textSeat))})
	second.await(statePlaying)
	if second.status.self != first.status.self || first.text(textTransport) != "ws" {
		t.Errorf("entity %d came back as %d", first.status.self, second.status.self)
	}
	second.must(gaitgo_leave(second.handle))
	first.until("the room has seen it leave", func() bool {
		select {
		case <-left:
			return true
		default:
			return false
		}
	})
}

func TestALostConnectionIsResumed(t *testing.T) {
	game := gait.NewGame("test", "1")
	behind, err := url.Parse(serve(t, server.Config{Room: room.Config{Game: game, Grace: 2 * patience}, Guests: true}))
	if err != nil {
		t.Fatal(err)
	}
	sockets := make(chan func() error, 64)
	site := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(behind))
	site.Config.ConnState = func(c net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			sockets <- c.Close
		}
	}
	site.Start()
	defer site.Close()

	c := start(t, game, cOptions{server: text(site.URL)})
	c.await(statePlaying)
	self := c.status.self
	_ = (<-sockets)()
	c.await(stateReconnecting)
	c.await(statePlaying)
	if c.status.self != self {
		t.Errorf("entity %d came back as %d", self, c.status.self)
	}
}

func TestAPanicInGameCodeEndsOnlyThatStay(t *testing.T) {
	var broken atomic.Bool
	fragile := func(inClient bool) *gait.Game {
		return gait.NewGame("test", "1", func(g *gait.Game) {
			g.EachStep(gait.BeforeMove, "fragile", func(*gait.Step) {
				if inClient && broken.Load() {
					panic("out of cheese")
				}
			})
		})
	}
	c := start(t, fragile(true), cOptions{server: text(serve(t, server.Config{Room: room.Config{Game: fragile(false)}}))})
	c.await(statePlaying)
	broken.Store(true)
	result := i32(0)
	for deadline := time.Now().Add(patience); result == 0 && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		result = gaitgo_update(c.handle, &c.status, sizeOf(&c.status))
	}
	wantError(t, result, errGame, "out of cheese")
	c.wantEnding(gait.Crashed, "out of cheese")
}

func TestATransferredPlayerFollowsOnTheSameHandle(t *testing.T) {
	c := play(t, command("travel", func(r *gait.Room, player gait.Entity) { _ = r.Transfer(player, "garden", nil) }))
	c.must(gaitgo_send(c.handle, idOf(binding.Command, "travel"), 0, nil, 0))
	c.wantEnding(gait.Transferred, "garden")
	inView := c.count(i32(binding.Spawned))
	c.must(gaitgo_follow(c.handle))
	c.await(statePlaying)
	if c.text(textRoom) != "garden" || c.status.level != 2 || c.count(i32(binding.Despawned)) != inView || c.count(i32(binding.Spawned)) != 2*inView {
		t.Errorf("it is in %q, on level %d, and has heard %+v", c.text(textRoom), c.status.level, c.heard)
	}
	if results := c.count(noticeAccepted) + c.count(noticeRefused); results != 1 {
		t.Errorf("the command had %d results", results)
	}
}

func TestATraitThatGoesIsToldAndUnlisted(t *testing.T) {
	var trait *gait.Trait[score]
	c := play(t, func(g *gait.Game) { trait = gait.NewTrait(g, "score", score{3}, gait.OnCharacters()) },
		command("drop", func(r *gait.Room, player gait.Entity) { trait.Remove(r, player) }))
	id := idOf(binding.Trait, "score")
	if c.must(gaitgo_entities(c.handle, id, nil, 0)) != 1 {
		t.Error("the player is not listed")
	}
	c.must(gaitgo_send(c.handle, idOf(binding.Command, "drop"), 0, nil, 0))
	c.until("it is removed", func() bool {
		return slices.Contains(c.heard, cNotice{kind: i32(binding.Removed), id: id, entity: c.status.self})
	})
	if c.must(gaitgo_entities(c.handle, id, nil, 0)) != 0 || c.must(gaitgo_get(c.handle, id, c.status.self, unsafe.Pointer(new(score)), 4)) != 0 {
		t.Error("it can still be read")
	}
}

func TestAModeAndAPathShow(t *testing.T) {
	var hover *gait.Mode
	game := gait.NewGame("test", "1", func(g *gait.Game) {
		hover = gait.NewMode(g, "hover", func(*gait.Step) geom.Vec3 { return geom.Vec3{} })
	},
		command("rise", func(r *gait.Room, player gait.Entity) { hover.EnterOn(r, player) }))
	ground := []level.Triangle{{{X: -9, Z: -9}, {X: -9, Z: 9}, {X: 200}}}
	floor, err := level.Bake(level.Source{Triangles: ground, Spawns: []level.Spawn{{}}})
	if err != nil {
		t.Fatal(err)
	}
	mesh, err := nav.Import(ground, move.DefaultParams())
	if err != nil {
		t.Fatal(err)
	}
	c := start(t, game, cOptions{server: text(serve(t, server.Config{Room: room.Config{Game: game, Level: floor, Paths: room.PathRules{Mesh: mesh, AllowMoveTo: true}}}))})
	c.await(statePlaying)

	type cost struct {
		area     [33]byte
		perMetre float64
	}
	goal := struct {
		To                        geom.Vec3
		run, closest, noAvoidance bool
		links                     nav.LinkKind
		costs                     [8]cost
	}{To: geom.Vec3{X: 38}, links: nav.Drop, costs: [8]cost{{[33]byte{'a'}, 2}}}
	c.must(gaitgo_send(c.handle, idOf(binding.Command, "move_to"), 0, (*constVoid)(unsafe.Pointer(&goal)), sizeOf(&goal)))
	var path [8]cVec3
	c.until("the path ends at the goal", func() bool {
		n := c.must(gaitgo_path(c.handle, &path[0], 8))
		return n > 0 && fromVec3(path[n-1]).Sub(goal.To).Len() < 0.1
	})

	c.must(gaitgo_send(c.handle, idOf(binding.Command, "rise"), 0, nil, 0))
	var own cCharacter
	c.until("it hovers", func() bool {
		return gaitgo_own(c.handle, &own, sizeOf(&own)) == 1 && goString(gaitgo_name(own.mode)) == "hover"
	})
	if own.radius != 0.4 || own.height != 1.8 || own.crouch_height != 1.2 {
		t.Errorf("its size is %g by %g, and %g crouched", own.radius, own.height, own.crouch_height)
	}
}

func TestThinClientsAndSpectatorsMoveInTheirOwnWays(t *testing.T) {
	counting := func(steps *atomic.Int64) *gait.Game {
		return gait.NewGame("test", "1", func(g *gait.Game) { g.EachStep(gait.BeforeMove, "count", func(*gait.Step) { steps.Add(1) }) })
	}
	var inRoom, predicted atomic.Int64
	address := text(serve(t, server.Config{Room: room.Config{Game: counting(&inRoom), Seats: 1, Spectators: 1}}))
	thin := start(t, counting(&predicted), cOptions{server: address, flags: optionThin})
	thin.await(statePlaying)
	spectator := start(t, counting(new(atomic.Int64)), cOptions{server: address, flags: optionSpectator})
	spectator.await(statePlaying)

	var own, seen cCharacter
	input := cInput{move_x: 1, buttons: 2}
	spectator.must(gaitgo_set_input(spectator.handle, &input, sizeOf(&input)))
	spectator.until("its camera has flown up, and it sees the player", func() bool {
		return gaitgo_own(spectator.handle, &own, sizeOf(&own)) == 1 && own.position.y > 3 &&
			gaitgo_others(spectator.handle, &seen, 1, sizeOf(&seen)) == 1 && seen.entity == thin.status.self
	})

	input.buttons = 0
	thin.must(gaitgo_set_input(thin.handle, &input, sizeOf(&input)))
	thin.until("it has walked", func() bool {
		return gaitgo_own(thin.handle, &own, sizeOf(&own)) == 1 && own.position.x > seen.position.x+1
	})
	if others := thin.must(gaitgo_others(thin.handle, nil, 0, 0)); others != 0 || predicted.Load() != 0 || inRoom.Load() == 0 {
		t.Errorf("the thin client sees %d others, and predicted %d of %d steps", others, predicted.Load(), inRoom.Load())
	}
}
