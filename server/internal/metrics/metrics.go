// Package metrics defines what a server shows to Prometheus.
package metrics

import (
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/fleet"
	"github.com/gaitnet/gait/room"
)

// Set is one server's metrics. Every label's values are fixed here, so no player can add to them.
type Set struct {
	Registry *prometheus.Registry

	Crashes, SaveFailures, RecordingFailures prometheus.Counter
	Moves, LostLeases                        prometheus.Counter
	Refusals, Disconnects                    ByReason

	factory                   promauto.Factory
	tickTime, roundTrip, loss prometheus.Histogram
	overruns                  prometheus.Counter
	sums                      []sum
}

// sum is a counter that follows one of every room's stats.
type sum struct {
	prometheus.Counter
	of func(*room.Stats) int64
}

// ByReason has a counter for each reason, and at 0 one for any that a game has made up.
type ByReason []prometheus.Counter

// Add counts one.
func (b ByReason) Add(reason gait.Reason) {
	if int(reason) >= len(b) {
		reason = 0
	}
	b[reason].Inc()
}

func newByReason(vec *prometheus.CounterVec) ByReason {
	b := ByReason{vec.WithLabelValues("other")}
	for r := gait.Reason(1); !strings.HasPrefix(r.String(), "reason "); r++ {
		b = append(b, vec.WithLabelValues(r.String()))
	}
	return b
}

// New returns a set with the counters and histograms, to which the server adds its gauges.
func New() *Set {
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
	bytes := counters("bytes_total", "Bytes in players' packets, without the transports' own.", "direction")
	inputs := counters("inputs_dropped_total", "Inputs that were not stepped.", "cause")
	packets := counters("packets_dropped_total", "Packets that a room did not use.", "cause")
	corrections := counters("corrections_total", "Corrections that clients have reported.", "cause")
	return &Set{
		Registry:          registry,
		factory:           factory,
		tickTime:          histogram("tick_seconds", "The time that a room's tick takes, with its sending.", prometheus.ExponentialBuckets(0.000125, 2, 12)...),
		roundTrip:         histogram("round_trip_seconds", "Each connected player's round trip, sampled once a second.", .01, .025, .05, .075, .1, .15, .2, .3, .5, 1),
		loss:              histogram("loss_ratio", "The share of each connected player's packets that is lost, sampled once a second.", .001, .01, .02, .05, .1, .2, .5),
		overruns:          counter("tick_overruns_total", "Ticks that took longer than the time between two."),
		Crashes:           counter("room_crashes_total", "Rooms that ended with a panic."),
		RecordingFailures: counter("recording_failures_total", "Recordings that could not be opened or written."),
		SaveFailures:      counter("save_failures_total", "Checkpoints that could not be stored."),
		Moves:             counter("rooms_handed_over_total", "Rooms whose last checkpoint was left for another node."),
		LostLeases:        counter("leases_lost_total", "Rooms that stopped because their lease could not be renewed."),
		Refusals:          newByReason(counters("refusals_total", "Requests and connections that were turned away.", "reason")),
		Disconnects:       newByReason(counters("disconnects_total", "Seated connections that ended.", "reason")),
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
			{corrections.WithLabelValues("contact"), func(s *room.Stats) int64 { return int64(s.Corrections.Contact) }},
			{inputs.WithLabelValues("stale"), func(s *room.Stats) int64 { return int64(s.Stale) }},
			{inputs.WithLabelValues("far future"), func(s *room.Stats) int64 { return int64(s.FarFuture) }},
			{inputs.WithLabelValues("overflow"), func(s *room.Stats) int64 { return int64(s.Overflow) }},
			{packets.WithLabelValues("rate"), func(s *room.Stats) int64 { return int64(s.RateLimited) }},
			{packets.WithLabelValues("duplicate"), func(s *room.Stats) int64 { return int64(s.Duplicates) }},
			{packets.WithLabelValues("malformed"), func(s *room.Stats) int64 { return int64(s.Malformed) }},
		},
	}
}

// Gauge adds one whose value is read at each scrape.
func (m *Set) Gauge(name, help string, value func() int) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
}

// Flag adds a gauge that is 1 or 0.
func (m *Set) Flag(name, help string, value func() bool) {
	m.Gauge(name, help, func() int {
		if value() {
			return 1
		}
		return 0
	})
}

// WatchFleet adds the gauges of a fleet's node.
func (m *Set) WatchFleet(health func() fleet.Health) {
	m.Flag("fleet_ready", "1 while the fleet can open new rooms.", func() bool { return health().Fault == nil })
	m.Flag("fleet_storage_full", "1 while NATS refuses writes for lack of space.", func() bool { return health().Full })
	m.Flag("fleet_saves_full", "1 while the fleet's stream takes no more saved rooms.", func() bool { return health().SavesFull })
	m.Gauge("fleet_storage_bytes", "The size of the fleet's stream.", func() int { return int(health().Bytes) })
	m.Gauge("fleet_storage_limit_bytes", "The limit of the fleet's stream.", func() int { return int(health().MaxBytes) })
}

// Tick notes how long one took, and counts it as an overrun if that is over its budget.
func (m *Set) Tick(took, budget time.Duration) {
	m.tickTime.Observe(took.Seconds())
	if took > budget {
		m.overruns.Inc()
	}
}

// Room adds what a room has counted between two readings of its stats.
func (m *Set) Room(before, now *room.Stats) {
	for _, s := range m.sums {
		s.Add(float64(max(s.of(now)-s.of(before), 0)))
	}
}

// Link takes a sample of a session's round trip and loss, if it is seated and not silent.
func (m *Set) Link(session *room.Session) {
	if link := session.Stats(); session.Joined() && !link.Silent() {
		m.roundTrip.Observe(link.RTT.Seconds())
		m.loss.Observe(link.Loss)
	}
}
