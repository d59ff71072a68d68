package room_test

import (
	"errors"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/room"
)

func TestTheHandshakeSaysWhatDiffers(t *testing.T) {
	for _, test := range []struct {
		change func(*wire.Hello)
		reason gait.Reason
		detail string
	}{
		{func(h *wire.Hello) { h.Protocol = 9 }, gait.ProtocolDiffers, "the client speaks version 9, the room version 2"},
		{func(h *wire.Hello) { h.Game = "chess" }, gait.GameDiffers, `"chess"`},
		{func(h *wire.Hello) { h.GameVersion = "2" }, gait.GameDiffers, `version "2"`},
		{func(h *wire.Hello) { h.Layout[0]++ }, gait.GameDiffers, "declare"},
		{func(h *wire.Hello) { h.Level[0]++ }, gait.LevelDiffers, hello().Level.String()[:12]},
	} {
		r, h := newRig(t, config()), hello()
		test.change(&h)
		p := r.connect()
		p.Receive(0, h.Append(nil))
		p.Receive(0, h.Append(nil)) // as if the first answer was lost
		goodbye, _ := wire.ReadGoodbye(p.inbox[1])
		reason, detail := goodbye.Reason, goodbye.Detail
		refusal, ok := errors.AsType[*gait.Disconnect](p.Err())
		if !ok || refusal.Reason != test.reason || gait.Reason(reason) != test.reason || !strings.Contains(detail, test.detail) || r.Players() != 0 {
			t.Errorf("want %v with %q; got %v, and told the client %v: %s", test.reason, test.detail, p.Err(), reason, detail)
		}
	}
}

func TestAFullRoomRefusesUntilASeatIsFree(t *testing.T) {
	c := config()
	c.Seats = 1
	r := newRig(t, c)
	first, second := r.join(), r.connect()
	second.Receive(0, hello().Append(nil))
	if err := second.Err(); err == nil || err.Error() != "room full: all 1 seats are taken" {
		t.Errorf("got %v", err)
	}
	first.Kick("")
	if third := r.join(); third.Entity() == first.Entity() {
		t.Error("an entity was given out twice")
	}
}

func TestLeavingFreesEverything(t *testing.T) {
	r := newRig(t, config())
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	visit := func() *room.Session {
		p := r.join()
		p.send(int64(r.Now())+1, int64(r.Now())+20, east)
		r.ticks(3)
		p.Kick("")
		p.Close()
		if _, ok := r.Character(p.Entity()); ok || r.Players() != 0 || p.Stats().Accepted != 20 {
			t.Fatalf("after leaving: %+v", p.Stats())
		}
		p.inbox, p.conn = nil, nil
		return p.Session
	}
	for range 200 {
		visit() // these take the blocks of histories that the rest reuse
	}
	var kept []*room.Session // as a careless caller might
	before := heap()
	for range 2000 {
		kept = append(kept, visit())
	}
	if each := (heap() - before) / int64(len(kept)); each > 900 {
		t.Errorf("%d bytes are left of each session", each)
	}
	runtime.KeepAlive(kept)
}

func TestPlayersSpawnApart(t *testing.T) {
	c := config()
	c.Spawn = nil
	r := newRig(t, c)
	var places []geom.Vec3
	for range 500 {
		pos := r.join().character().Pos
		for _, other := range places {
			if pos.Sub(other).Len() < 2*c.Move.Radius {
				t.Fatalf("player %d at %v overlaps another at %v", len(places), pos, other)
			}
		}
		places = append(places, pos)
	}
}

func TestTeleportNeedsACharacterAndAFinitePlace(t *testing.T) {
	c, warnings := config(), 0
	c.Warn = func(string) { warnings++ }
	r := newRig(t, c)
	p := r.join()
	before := r.StateHash()
	r.World().Teleport(p.Entity()+1, geom.Vec3{X: 5}, 0)
	r.World().Teleport(gait.TheRoom, geom.Vec3{X: 5}, 0)
	r.World().Teleport(p.Entity(), geom.Vec3{X: math.NaN()}, 0)
	if r.StateHash() != before || warnings != 1 {
		t.Error("a meaningless teleport was not ignored")
	}
	r.World().Teleport(p.Entity(), geom.Vec3{X: 5}, 1)
	p.want(0, 50, 0)
}

func TestAWrongSettingIsNamed(t *testing.T) {
	for want, change := range map[string]func(*room.Config){
		"no game":             func(c *room.Config) { c.Game = nil },
		"no level":            func(c *room.Config) { c.Level = nil },
		"TickHz is 19":        func(c *room.Config) { c.TickHz = 19 },
		"TickHz is 129":       func(c *room.Config) { c.TickHz = 129 },
		"SnapshotHz is 61":    func(c *room.Config) { c.SnapshotHz = 61 },
		"StartTick is -1":     func(c *room.Config) { c.StartTick = -1 },
		"Radius is 0":         func(c *room.Config) { c.Move.Radius = 0 },
		"DefaultInputRules":   func(c *room.Config) { c.Inputs = &room.InputRules{} },
		"Inputs.QueueLen":     func(c *room.Config) { c.Inputs.QueueLen = 1000 },
		"Inputs.Bank":         func(c *room.Config) { c.Inputs.Bank = -time.Second },
		"Inputs.StepsPerTick": func(c *room.Config) { c.Inputs.StepsPerTick = 0 },
		"Inputs.Headroom":     func(c *room.Config) { c.Inputs.Headroom = math.NaN() },
	} {
		c := config()
		change(&c)
		if _, err := room.New(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
