package cluster

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait/server"
)

func (s *site) get(t *testing.T, path string) (status int, body string) {
	t.Helper()
	response := httptest.NewRecorder()
	s.Admin().ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response.Code, response.Body.String()
}

func (s *site) awaitProbe(t *testing.T, status int, says string, metrics ...string) {
	t.Helper()
	eventually(t, "/readyz says "+says, func() bool {
		got, body := s.get(t, "/readyz")
		return got == status && strings.Contains(body, says)
	})
	_, got := s.get(t, "/metrics")
	for _, want := range metrics {
		if !strings.Contains(got, "\n"+want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
}

func TestAFullFleetSaysSoAndItsDrainWaitsForSpace(t *testing.T) {
	t.Parallel()
	nats := configured(t, smallServer).ClientURL()
	a := startSite(t, nats)
	conn := a.enter(t)
	addOne(t, conn, 1)
	b := startSite(t, nats)
	b.awaitProbe(t, http.StatusOK, "ok", "gait_fleet_ready 1", "gait_fleet_storage_full 0", "gait_fleet_storage_limit_bytes 1.953125e+06")

	hog := startHog(t, b.fleet.membership, false)
	for _, s := range []*site{a, b} {
		s.awaitProbe(t, http.StatusServiceUnavailable, "full", "gait_fleet_ready 0", "gait_fleet_storage_full 1", "gait_fleet_saves_full 1")
	}
	addOne(t, b.enter(t), 2)
	a.drain(t)
	addOne(t, conn, 3)

	hog.leave(t)
	eventually(t, "the room moves", func() bool { _ = conn.Update(); return len(b.Rooms()) == 1 })
	addOne(t, conn, 4)
	b.awaitProbe(t, http.StatusOK, "ok", "gait_fleet_storage_full 0")
}

func TestANodeIsNotReadyWhileNATSIsAway(t *testing.T) {
	t.Parallel()
	link := startRelay(t, startNATS(t))
	a := startSite(t, link.url, func(_ *server.Config, n *Node) { n.membership.config.Lease = 2 * time.Second })
	link.cut.Store(true)
	a.awaitProbe(t, http.StatusServiceUnavailable, "not answered", "gait_fleet_ready 0", "gait_fleet_storage_full 0")
	link.cut.Store(false)
	a.awaitProbe(t, http.StatusOK, "ok")
}

func TestABadVersionThatComesLaterStopsNewRoomsAlone(t *testing.T) {
	t.Parallel()
	for _, field := range []string{serverVersion, leaderVersion} {
		link := startRelay(t, startNATS(t))
		a := startSite(t, link.url)
		conn := a.enter(t)
		link.age(field)
		if err := a.fleet.membership.conn.ForceReconnect(); err != nil {
			t.Fatal(err)
		}
		a.awaitProbe(t, http.StatusServiceUnavailable, "NATS 2.11.9", "gait_fleet_ready 0")
		if _, err := a.fleet.membership.Find(t.Context(), anew("another")); err == nil {
			t.Error("a new room opened")
		}
		addOne(t, conn, 1)
	}
}
