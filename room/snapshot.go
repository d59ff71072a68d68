package room

import (
	"time"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// maxPackets bounds one client's snapshot, but for entities so large that they leave packets half empty.
	maxPackets = 8
	// ownShare is about what the header and the client's own character take, in bytes.
	ownShare = 24
	// spreadFrom is the sends from which sharing the work out is worth waking the workers.
	spreadFrom = 20_000
)

// sender sends each seat its snapshots.
type sender struct {
	settings *settings
	sim      *authority.World
	seats    *seating
	scene    *snapshot.Scene
	encoders []*encoder
	// encode is a worker's share of the work.
	encode func(worker int)
}

// encoder makes the snapshots of some of the seats.
type encoder struct {
	*snapshot.Coder
	writer bits.Writer
	// seats is those that are left. The packets made so far lie end to end in buffer.
	seats   []*seat
	buffer  []byte
	packets []packetEnd
}

type packetEnd struct {
	to  *seat
	end int
}

func newSender(set *settings, seats *seating) *sender {
	s, layout := &sender{settings: set, seats: seats}, &set.rules.Layout
	c := snapshot.Config{
		Format: snapshot.Format{Layout: layout, TickHz: set.TickHz, SnapshotHz: set.SnapshotHz},
		Radius: set.ViewRadius, Cap: set.Replication.SendsPerTick, FullEvery: set.Replication.KeyframeEvery,
	}
	if set.Replication.FullStates {
		c.FullEvery = 1
	}
	if layout.Ruled != 0 || set.rules.Relevant != nil || set.HideBehindWalls && len(set.rules.Missiles) > 0 {
		c.Allowed = s.allowed
	}
	s.scene = snapshot.NewScene(c)
	for len(s.encoders) == 0 || set.Workers != nil && len(s.encoders) < set.Workers.Len() {
		s.encoders = append(s.encoders, &encoder{Coder: s.scene.NewCoder()})
	}
	s.encode = func(worker int) { s.encoders[worker].encode(set.Replication.BufferSize) }
	return s
}

// allowed asks the game's rules which of an entity's traits a player may see.
func (s *sender) allowed(viewer, subject int64, traits, ruled world.Traits) world.Traits {
	if s.settings.isRelay {
		return traits | ruled // the rules were asked at the time
	}
	rules, game := s.sim.Rules, &s.sim.Game
	if rules.Relevant != nil && viewer != subject && traits|ruled != 0 && !rules.Relevant(game, viewer, subject) {
		return 0
	}
	if s.sim.WithholdsMissile(viewer, subject, traits) {
		return 0
	}
	for i := range ruled.All() {
		if rules.Layout.Traits[i].Visible(game, viewer, subject) {
			traits |= 1 << i
		}
	}
	return traits
}

func (s *sender) sendIfDue() {
	tick, hz, every := s.sim.Tick, s.settings.TickHz, s.settings.SnapshotHz
	if number := clock.Beat(tick, every, hz); number != clock.Beat(tick-1, every, hz) {
		s.sim.Aside(func() { s.send(number) })
	}
}

func (s *sender) send(number int64) {
	s.scene.Begin(number, s.sim.Tick)
	s.sim.Capture()
	s.scene.Index()
	if s.sim.Hiding() {
		s.sim.Veil.Update()
	}
	first, downlink := s.encoders[0], s.sim.Downlink()
	for _, seat := range s.seats.all {
		if seat.session == nil {
			continue
		}
		seat.lanes.view.Look(first.Coder)
		if downlink != nil {
			seat.section.prepare(downlink, seat, number)
		}
	}
	if sends := s.scene.Serve(); sends >= spreadFrom && len(s.encoders) > 1 {
		s.spread()
		return
	}
	for first.seats = s.seats.all; len(first.seats) > 0; first.flush() {
		first.encode(1)
	}
}

// spread has the workers encode a share of the seats each. Only this goroutine sends.
func (s *sender) spread() {
	for i, e := range s.encoders {
		e.seats = s.seats.all[i*len(s.seats.all)/len(s.encoders) : (i+1)*len(s.seats.all)/len(s.encoders)]
		if size := s.settings.Replication.BufferSize + 3*maxPackets*lane.MaxPayload; cap(e.buffer) < size {
			e.buffer = make([]byte, 0, size)
		}
	}
	for left := true; left; {
		s.settings.Workers.Run(s.encode)
		left = false
		for _, e := range s.encoders {
			e.flush()
			left = left || len(e.seats) > 0
		}
	}
}

// encode makes packets until it has so many bytes, or no seats are left.
func (e *encoder) encode(bytes int) {
	for ; len(e.seats) > 0 && len(e.buffer) < bytes; e.seats = e.seats[1:] {
		s := e.seats[0]
		if s.session == nil {
			continue
		}
		set := s.settings
		budget, skip := s.lanes.conn.Allowance(s.World.Now, time.Second/time.Duration(set.SnapshotHz), float64(set.Replication.Bandwidth))
		if skip {
			continue
		}
		s.section.budget = budget
		s.lanes.view.Plan(e.Coder, min(budget-ownShare-s.section.size, maxPackets*(lane.MaxPayload-lane.Share)))
		for n, more := 0, true; more || n < maxPackets && s.lanes.conn.More(); n++ {
			more = e.addPacket(s, n == 0)
		}
	}
}

func (e *encoder) addPacket(s *seat, first bool) (more bool) {
	w, start := &e.writer, len(e.buffer)
	header := s.lanes.conn.Begin(s.World.Now, w)
	w.Bits(uint64(s.World.Tick), header.CounterBits())
	if w.Bool(first) {
		statusOf(s).Write(w)
	}
	receipt, more := s.lanes.view.Write(e.Coder, w, first)
	e.buffer = w.AppendTo(e.buffer)
	e.packets = append(e.packets, packetEnd{s, len(e.buffer)})
	s.lanes.conn.Sent(len(e.buffer)-start, receipt)
	return more
}

func (e *encoder) flush() {
	start := 0
	for _, p := range e.packets {
		p.to.session.transmit(e.buffer[start:p.end:p.end])
		start = p.end
	}
	clear(e.packets)
	e.buffer, e.packets = e.buffer[:0], e.packets[:0]
}

// statusOf returns what a snapshot tells a client about its inputs and its prediction.
func statusOf(s *seat) (status wire.Status) {
	w, set := s.World, s.settings
	status.Depth, status.HasDepth = s.inputs.Depth()
	status.HasDepth = status.HasDepth && !set.Inputs.HideDepth
	// A client that has heard nothing for over a second may have missed every snapshot that flagged a cause.
	since := w.Tick
	if age, known := s.lanes.view.OwnAge(); known {
		silence := age * int64(set.TickHz) / int64(set.SnapshotHz)
		since -= max(silence-w.Ticks(time.Second)/2, 0)
	}
	status.Mispredictions = s.Mispredictions(since)
	return status
}

// sendLastMessages gives a leaving player's results and events one chance to get there.
func sendLastMessages(s *seat) {
	var w bits.Writer
	for n := 0; n < maxPackets && s.lanes.conn.Unsent(); n++ {
		w.Bits(uint64(s.World.Tick), s.lanes.conn.Begin(s.World.Now, &w).CounterBits())
		w.Bool(false) // not a snapshot's first packet
		snapshot.WriteNothing(&w)
		s.session.transmit(w.AppendTo(nil))
	}
}
