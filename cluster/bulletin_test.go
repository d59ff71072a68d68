package cluster

import (
	"log/slog"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
)

func FuzzHear(f *testing.F) {
	f.Add([]byte(`{"id": "b", "url": "http://b.test", "open": true, "full": true, "new": true}`))
	f.Add([]byte(`{"hold": {"node": "b", "url": "http://b.test", "room": "YQ==", "term": 9000000000000000000}}`))
	f.Add([]byte(`{"origins": {"http://b.test": 5, "http://c.test": -9000000000000000000}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m := &member{membership: &membership{id: "a", log: slog.New(slog.DiscardHandler), roster: newRoster("http://a.test"), ledger: new(ledger)}}
		m.member = m
		m.hear(&nats.Msg{Data: data})
		for _, url := range m.Nodes() {
			if !isBaseURL(url) {
				t.Errorf("clients would be sent to %q", url)
			}
		}
		for room, h := range m.holds.rooms {
			if time.Until(h.until) > longestLease {
				t.Errorf("%q is held until %v", room, h.until)
			}
		}
		for origin, age := range m.roster.recentOrigins() {
			if age < 0 {
				t.Errorf("%q will be heard from in %v", origin, -age)
			}
		}
	})
}
