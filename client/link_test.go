package client

import (
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

func rulesOf(t *testing.T, g *gait.Game) *world.Rules {
	if err := g.Err(); err != nil {
		t.Fatal(err)
	}
	return world.Open((*world.Game)(g))
}

// welcomedLink returns a link with a grace of a second, and the count of the packets that it sends.
func welcomedLink(t *testing.T) (l link, sent *int) {
	sent = new(int)
	l = newLink(rulesOf(t, game), &Config{Level: level.Flat(), Send: func([]byte) { *sent++ }})
	welcome := wire.Welcome{Settings: wire.Settings{TickHz: 60, SnapshotHz: 20, PacketHz: 30}, Grace: 1000, Epoch: 5}
	if err := l.takeWelcome(welcome.Append(nil), func(*wire.Welcome) error { return nil }); err != nil {
		t.Fatal(err)
	}
	return l, sent
}

func TestALinkAsksForItsSeatUntilTheGraceHasRunOut(t *testing.T) {
	l, sent := welcomedLink(t)
	now := time.Hour
	for ; l.ended == nil; now += 10 * ms {
		if now%time.Second == 0 {
			l.reconnect() // a further attempt gets no more time
		}
		l.sayHello(now)
	}
	if l.ended.Reason != gait.SeatLost || now != time.Hour+6020*ms || *sent != 61 {
		t.Errorf("%v after %v and %d hellos", l.ended, now-time.Hour, *sent)
	}
}

func TestOnlyAResumingLinkTakesNewLanesAndOnlyFromANewOwner(t *testing.T) {
	l, _ := welcomedLink(t)
	l.conn.RTT = 80 * ms
	if l.renewLanes(wire.Afresh{Epoch: 6, Lanes: 1}) {
		t.Error("it dropped lanes that work")
	}
	l.reconnect()
	if l.renewLanes(wire.Afresh{Epoch: 4, Lanes: 1}) {
		t.Error("it obeyed an older owner")
	}
	first, again := l.renewLanes(wire.Afresh{Epoch: 6, Lanes: 1}), l.renewLanes(wire.Afresh{Epoch: 6, Lanes: 1})
	if !first || again || l.welcomed || l.conn.RTT != 80*ms {
		t.Errorf("renewed: %t, then %t", first, again)
	}
}

func TestTheUplinkIgnoresDepthsFromBeforeARestart(t *testing.T) {
	u := uplink{seat: new(predict.Seat), clock: &clock.Input{Base: clock.Base{Hz: 60}, Lead: clock.NewLead(60, 20, 8)}, tickHz: 60, packetHz: 30, lastSeq: 2}
	u.sent[1], u.sent[2], u.sent[3] = sentPacket{seq: 1, tick: 103}, sentPacket{seq: 2}, sentPacket{seq: 3}
	if depth, ok := u.steer(lane.Header{Ack: 1}, wire.Status{}, 100); !ok || depth != 2 {
		t.Errorf("the acknowledgement shows a depth of %d", depth)
	}
	u.steer(lane.Header{Ack: 1}, wire.Status{HasDepth: true, Depth: 100}, 100)
	_, old := u.steer(lane.Header{Ack: 2}, wire.Status{HasDepth: true}, 100)
	if epoch := u.epoch; old || epoch != 1 {
		t.Errorf("in epoch %d, it took an old depth: %t", epoch, old)
	}
	if _, ok := u.steer(lane.Header{Ack: 3}, wire.Status{HasDepth: true, Depth: 100}, 100); !ok {
		t.Error("it ignored a new one")
	}
}
