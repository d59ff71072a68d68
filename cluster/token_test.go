package cluster

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/dial"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/server/token"
)

func TestThoseWhoLoseTheRaceForASeatKeepTheirTokensOnEveryNode(t *testing.T) {
	t.Parallel()
	const racers = 4
	nats := startNATS(t).ClientURL()
	oneSeat := func(c *server.Config, _ *Node) {
		c.Room.Seats = 1
		c.Auth = func(r *http.Request, _ string) (token.Pass, error) {
			return token.Pass{Once: server.Bearer(r), Expires: time.Now().Add(time.Hour)}, nil
		}
	}
	a := startSite(t, nats, oneSeat, func(c *server.Config, _ *Node) { c.Permanent = []string{"main"} })
	b := startSite(t, nats, oneSeat)
	results := make([]chan error, racers)
	for i := range results {
		results[i] = make(chan error, 1)
		go func() {
			_, err := a.try(t, dial.Options{Token: strconv.Itoa(i)})
			results[i] <- err
		}()
	}
	var losers []string
	for i, result := range results {
		if err := <-result; reason(err) == gait.RoomFull {
			losers = append(losers, strconv.Itoa(i))
		} else if err != nil {
			t.Fatal(err)
		}
	}
	if len(losers) != racers-1 {
		t.Fatalf("%d of %d lost", len(losers), racers)
	}
	for _, id := range losers {
		eventually(t, "another node can spend the token", func() bool {
			fresh, err := b.fleet.membership.Spend(t.Context(), id, time.Now())
			return fresh && err == nil
		})
	}
}
