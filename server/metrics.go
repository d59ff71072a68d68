package server

import (
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/room"
)

// metrics are a server's own. Every label's values are fixed here, so no player can add to them.
type metrics struct {
	registry *prometheus.Registry

	tickTime, roundTrip, loss       prometheus.Histogram
	overruns, crashes, saveFailures prometheus.Counter
	recordingFailures               prometheus.Counter
	moves, lostLeases               prometheus.Counter
	refusals, disconnects           byReason
	sums                            []sum
}

// sum is a counter that follows one of every room's stats.
type sum struct {
	prometheus.Counter
	of func(*room.Stats) int64
}

// byReason has a counter for each reason, and at 0 one for any that a game has made up.
type byReason []prometheus.Counter

func (b byReason) add(reason gait.Reason) {
	if int(reason) >= len(b) {
		reason = 0
	}
	b[reason].Inc()
}

func newByReason(vec *prometheus.CounterVec) byReason {
	b := byReason{vec.WithLabelValues("other")}
	for r := gait.Reason(1); !strings.HasPrefix(r.String(), "reason "); r++ {
		b = append(b, vec.WithLabelValues(r.String()))
	}
	return b
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(prometheus.WrapRegistererWithPrefix("gait_", registry))
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	counter := func(name, help string) prometheus.Counter { return counters(name, help).WithLabelValues() }
	histogram := func(name, help string, buckets ...float64) prometheus.Histogram {
		return factory.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	gauge := func(name, help string, value func() int) {
		factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	overRooms := func(of func(RoomInfo) int) func() int {
		return func() (total int) {
			for _, r := range s.Rooms() {
				total += of(r)
			}
			return total
		}
	}

	gauge("rooms", "Open rooms.", overRooms(func(RoomInfo) int { return 1 }))
	gauge("players", "Players who hold a seat.", overRooms(func(r RoomInfo) int { return r.Players }))
	gauge("players_connected", "Players who hold a seat and are not away.", overRooms(func(r RoomInfo) int { return r.Connected }))
	gauge("connections", "Players' connections, seated or not.", s.Connections)
	gauge("http_connections", "Other HTTP connections.", s.sockets.count)
	s.addFleetMetrics(factory)
	if s.config.Store != nil {
		gauge("store_writable", "0 while the last write to the store has failed, that of the check at start-up included.", s.saver.writable)
		gauge("rooms_unsaved", "Rooms whose last save has failed, and is being tried again.", s.saver.failures)
	}
	bytes := counters("bytes_total", "Bytes in players' packets, without the transports' own.", "direction")
	inputs := counters("inputs_dropped_total", "Inputs that were not stepped.", "cause")
	packets := counters("packets_dropped_total", "Packets that a room did not use.", "cause")
	corrections := counters("corrections_total", "Corrections that clients have reported.", "cause")
	return &metrics{
		registry:          registry,
		tickTime:          histogram("tick_seconds", "The time that a room's tick takes, with its sending.", prometheus.ExponentialBuckets(0.000125, 2, 12)...),
		roundTrip:         histogram("round_trip_seconds", "Each connected player's round trip, sampled once a second.", .01, .025, .05, .075, .1, .15, .2, .3, .5, 1),
		loss:              histogram("loss_ratio", "The share of each connected player's packets that is lost, sampled once a second.", .001, .01, .02, .05, .1, .2, .5),
		overruns:          counter("tick_overruns_total", "Ticks that took longer than the time between two."),
		crashes:           counter("room_crashes_total", "Rooms that ended with a panic."),
		recordingFailures: counter("recording_failures_total", "Recordings that could not be opened or written."),
		saveFailures:      counter("save_failures_total", "Checkpoints that could not be stored."),
		moves:             counter("rooms_handed_over_total", "Rooms whose last checkpoint was left for another node."),
		lostLeases:        counter("leases_lost_total", "Rooms that stopped because their lease could not be renewed."),
		refusals:          newByReason(counters("refusals_total", "Requests and connections that were turned away.", "reason")),
		disconnects:       newByReason(counters("disconnects_total", "Seated connections that ended.", "reason")),
		sums: []sum{
			{bytes.WithLabelValues("up"), func(s *room.Stats) int64 { return s.BytesUp }},
			{bytes.WithLabelValues("down"), func(s *room.Stats) int64 { return s.BytesDown }},
			{counter("inputs_total", "Inputs that were taken."), func(s *room.Stats) int64 { return int64(s.Accepted) }},
			{counter("inputs_late_total", "Ticks on which a character waited for an input."), func(s *room.Stats) int64 { return int64(s.Late) }},
			{counter("inputs_filled_total", "Steps taken with a neutral input."), func(s *room.Stats) int64 { return int64(s.Filled) }},
			{corrections.WithLabelValues("respawn"), func(s *room.Stats) int64 { return int64(s.Corrections.Respawn) }},
			{corrections.WithLabelValues("teleport"), func(s *room.Stats) int64 { return int64(s.Corrections.Teleport) }},
			{corrections.WithLabelValues("input"), func(s *room.Stats) int64 { return int64(s.Corrections.Input) }},
			{corrections.WithLabelValues("room"), func(s *room.Stats) int64 { return int64(s.Corrections.Room) }},
			{corrections.WithLabelValues("refused"), func(s *room.Stats) int64 { return int64(s.Corrections.Refused) }},
			{corrections.WithLabelValues("diverged"), func(s *room.Stats) int64 { return int64(s.Corrections.Diverged) }},
			{corrections.WithLabelValues("estimate"), func(s *room.Stats) int64 { return int64(s.Corrections.Estimate) }},
			{inputs.WithLabelValues("stale"), func(s *room.Stats) int64 { return int64(s.Stale) }},
			{inputs.WithLabelValues("far future"), func(s *room.Stats) int64 { return int64(s.FarFuture) }},
			{inputs.WithLabelValues("overflow"), func(s *room.Stats) int64 { return int64(s.Overflow) }},
			{packets.WithLabelValues("rate"), func(s *room.Stats) int64 { return int64(s.RateLimited) }},
			{packets.WithLabelValues("duplicate"), func(s *room.Stats) int64 { return int64(s.Duplicates) }},
			{packets.WithLabelValues("malformed"), func(s *room.Stats) int64 { return int64(s.Malformed) }},
		},
	}
}

func (m *metrics) timeTick(took, budget time.Duration) {
	if m.tickTime.Observe(took.Seconds()); took > budget {
		m.overruns.Inc()
	}
}

// report adds what the room has counted since the last call, and samples its players' links.
func (h *host) report() {
	m, before, now := h.server.metrics, &h.reported[0], &h.reported[1]
	*now = h.room.Stats()
	for _, s := range m.sums {
		s.Add(float64(max(s.of(now)-s.of(before), 0)))
	}
	*before = *now
	for _, p := range h.peers {
		if link := p.session.Stats(); p.session.Joined() && !link.Silent() {
			m.roundTrip.Observe(link.RTT.Seconds())
			m.loss.Observe(link.Loss)
		}
	}
}
