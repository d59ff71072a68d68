package room_test

import (
	"testing"
	"time"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/room"
)

func (p *peer) ask(message []byte) { p.conn.SendLossy(message, p.rig.now) }

func messageOf(q wire.Question) []byte {
	var w bits.Writer
	q.Write(&w)
	return w.AppendTo(nil)
}

func TestTheLargestQuestionFitsInALossyMessage(t *testing.T) {
	q := wire.Question{Snapshot: wire.MaxTick, Tick: wire.MaxTick, Heard: wire.MaxTick, Digests: make([]wire.Digest, wire.MaxDigests)}
	if message := messageOf(q); len(message) > lane.MaxLossy || new(wire.Question).Read(message) != nil {
		t.Errorf("%d bytes", len(message))
	}
}

func TestAClientsQuestionsAreBoundedAndChangeNothing(t *testing.T) {
	play := func(questions int) (string, room.Stats) {
		r := newRig(t, config())
		p := r.join()
		for tick := int64(1); tick <= 120; tick += 2 {
			for range questions {
				p.ask(messageOf(wire.Question{Guess: wire.ByInput, Tick: tick, From: tick - 1, Digests: make([]wire.Digest, 2)}))
			}
			p.send(tick, tick+1, east)
			r.ticks(2)
		}
		return r.StateHash(), p.Stats()
	}
	quiet, _ := play(0)
	// Three for each snapshot, and a second of burst.
	if state, stats := play(6); state != quiet || stats.Corrections.Input < 120 || stats.Corrections.Total() > 180 || stats.Malformed > 0 {
		t.Errorf("%s against %s, with %+v", state, quiet, stats)
	}
}

func TestAQuestionOutOfRangeIsCountedAsMalformed(t *testing.T) {
	r := newRig(t, config())
	p := r.join()
	p.ask(nil)
	p.ask(messageOf(wire.Question{Tick: 9, From: 9, Digests: make([]wire.Digest, 2)}))
	p.send(1, 1, east)
	if p.Stats().Malformed != 2 || p.Stats().Corrections.Total() != 0 || p.Stats().Accepted != 1 {
		t.Errorf("%+v", p.Stats())
	}
}

func FuzzQuestion(f *testing.F) {
	f.Add(messageOf(wire.Question{Since: 2, Snapshot: 5, From: 6, Tick: 15, Cut: true, Digests: make([]wire.Digest, 10)}))
	f.Add(messageOf(wire.Question{Snapshot: wire.MaxTick, Tick: 20, Bodiless: true, Guess: wire.ByRoom, Digests: make([]wire.Digest, 21)}))
	f.Fuzz(func(t *testing.T, message []byte) {
		r := newRig(t, config())
		p := r.join()
		p.send(1, 10, east)
		r.ticks(12)
		r.World().SetSpeed(p.Entity(), 2)
		r.ticks(20)
		p.conn.SendLossy(message[:min(len(message), lane.MaxLossy)], time.Hour)
		p.send(1, 0, nil)
		r.ticks(3)
		if p.Stats().Malformed+p.Stats().Corrections.Total() != 1 || !p.Joined() {
			t.Errorf("%+v", p.Stats())
		}
	})
}
