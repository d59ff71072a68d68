package solids

import (
	"maps"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
)

// The reliable lane is ordered, so all that is put on it delays what comes after. These bound its backlog, in bytes.
const (
	// bulkBacklog is for what is not pressing. It fits in the packets of one snapshot.
	bulkBacklog = 1500
	// newsBacklog is for changes far from the player, and pressingBacklog for what it could soon touch.
	newsBacklog, pressingBacklog = 4 << 10, 32 << 10
	// messageBytes is about where a message ends, as none of it counts until all has come.
	messageBytes = 740
)

// messages writes records for one player.
type messages struct {
	coder
	writer bits.Writer
	to     *authority.Player
	// backlog is the lane's, without the message in hand.
	backlog int
	urgent  bool
}

// begin reports whether the player is connected.
func (m *messages) begin(p *authority.Player) (connected bool) {
	m.to, m.w, m.urgent = p, &m.writer, false
	m.backlog, connected = p.World.Network.Backlog(p)
	return connected
}

func (m *messages) within(backlog int) bool { return m.backlog+m.writer.Len()/8 < backlog }

// record starts one.
func (m *messages) record(kind uint64) {
	if m.writer.Len() > 8*messageBytes {
		m.send()
	}
	if m.writer.Len() == 0 {
		m.writer.Bits(wire.SolidsMessage, 8)
		m.start(m.to.World.Tick)
	}
	m.writer.Uint(kind, 0)
}

func (m *messages) send() {
	if m.writer.Len() > 0 {
		m.writer.Uint(endOfMessage, 0)
		m.to.Send(&m.writer, m.urgent)
		m.backlog += m.writer.Len() / 8
		m.writer.Reset()
	}
}

// flush sends a player what it is owed, as far as its lane has room.
func (f *feed) flush(p *authority.Player) {
	r, m := f.recipients.Of(p.Character), &f.messages
	if connected := m.begin(p); !connected {
		return
	}
	body := p.Body()
	speed := speedOf(p, &body)
	if body.Cut != r.cut {
		r.settled, r.cut = false, body.Cut
	}
	f.scan(r, body.Pos, speed)
	f.sendFresh(r, body.Pos, reachIn(speed, authority.LongestLead.Seconds()))
	f.sendWaiting(r, body.Pos)
	f.sendDrops(r)
	if len(r.waiting) == 0 && !r.unsorted {
		r.synced = f.w.Tick + 1
	}
	m.send()
	for _, note := range r.notes {
		p.Report(note)
	}
	r.notes = r.notes[:0]
}

// sendFresh sends the changes within the player's reach, and then the others unless there is a flood of them.
func (f *feed) sendFresh(r *recipient, pos geom.Vec3, reach float64) {
	const flood = 256
	m, sent := &f.messages, false
	for _, slot := range r.fresh {
		if r.owed.has(slot) && m.within(pressingBacklog) && distance(&f.items[slot].box, pos) <= reach {
			m.urgent, sent = true, true
			f.send(r, slot)
		}
	}
	for _, slot := range r.fresh {
		r.isFresh.set(slot, false)
		switch {
		case !r.owed.has(slot):
		case len(r.fresh) < flood && m.within(newsBacklog):
			// A shot can meet it from afar. One that is steered will soon be sent again anyway.
			e, isSolid := f.items[slot].subject.(*entry)
			m.urgent, sent = m.urgent || !isSolid || len(e.glides) < 2, true
			f.send(r, slot)
		default:
			r.unsorted = true
		}
	}
	r.fresh = r.fresh[:0]
	if sent {
		m.record(heardRecord)
	}
}

// sendWaiting sends the rest, nearest first. A character that has just been put somewhere gets all that is next to it at once.
func (f *feed) sendWaiting(r *recipient, pos geom.Vec3) {
	const beside = 4 // metres
	m := &f.messages
	if r.settled && !m.within(bulkBacklog/2) {
		return
	}
	f.sort(r, pos)
	slot, distance, more := r.nearest()
	waits := f.w.Stage.Building != nil // for a readyRecord
	m.urgent = m.urgent || !r.settled && (more || waits)
	for more && (m.within(bulkBacklog) || !r.settled && distance <= beside && m.within(pressingBacklog)) {
		f.send(r, slot)
		slot, distance, more = r.nearest()
	}
	if !r.settled && (!more || distance > beside) && m.within(2*pressingBacklog) {
		r.settled = true
		if waits {
			m.record(readyRecord)
			m.bits(uint64(r.cut), 8)
		}
	}
}

// sendDrops has the client forget solids. It may be a little over the bulk's backlog, or a long stream of solids would hold it up.
func (f *feed) sendDrops(r *recipient) {
	m := &f.messages
	if len(r.drops) == 0 || !m.within(bulkBacklog+100) {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(r.drops)) {
		if !m.within(bulkBacklog + 500) {
			return
		}
		m.record(dropRecord)
		m.id(id)
		delete(r.drops, id)
	}
}

func (f *feed) send(r *recipient, slot int) {
	it := &f.items[slot]
	delete(r.drops, it.dropID()) // it has come back into the interest
	it.write(&f.messages, r.held.has(slot), r.synced)
	r.held.set(slot, true)
	r.owed.set(slot, false)
}

// confirm sends a player its own edits at once, so that they come before the answers to its calls.
func (f *feed) confirm(p *authority.Player, slots []int) {
	m := &f.messages
	if connected := m.begin(p); connected && m.within(2*pressingBacklog) {
		for _, slot := range slots {
			f.send(f.recipients.Of(p.Character), slot)
		}
		m.send()
	}
}

func (e *entry) dropID() int64 { return e.ID }

func (e *entry) write(m *messages, held bool, since int64) {
	sent := entry{Solid: e.Solid, born: e.born, gone: e.gone}
	if e.born < m.to.World.Tick-int64(memory*m.to.World.Stage.Hz) {
		sent.born = longAgo
	}
	if !held {
		m.record(solidRecord)
		m.id(e.ID)
		m.origin(&sent)
		since = longAgo
	} else {
		m.record(changeRecord)
		m.id(e.ID)
	}
	for _, g := range e.glides {
		if g.madeAt >= since {
			sent.glides = append(sent.glides, g)
		}
	}
	m.changes(&sent)
}
