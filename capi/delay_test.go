//go:build cgo

package capi

import (
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/server"
)

func TestAnInputDelayIsAnOptionAndCanChangeInPlay(t *testing.T) {
	var config server.Config
	config.Room.Game = gait.NewGame("test", "1")
	c := start(t, config.Room.Game, cOptions{server: text(serve(t, config)), input_delay: 0.1})
	want := func(delay time.Duration) {
		t.Helper()
		s := sessions.lock(c.handle)
		defer s.mu.Unlock()
		if got := s.display.InputDelay; got != delay {
			t.Errorf("the delay is %v, not %v", got, delay)
		}
	}
	c.await(statePlaying)
	want(100 * time.Millisecond)
	c.must(gaitgo_set_input_delay(c.handle, 0.05))
	for _, bad := range []float64{-1, 0.11, math.NaN()} {
		wantError(t, gaitgo_set_input_delay(c.handle, double(bad)), errArgument, "from 0 to 0.1")
		options := cOptions{server: text("http://127.0.0.1:1"), input_delay: double(bad)}
		wantError(t, gaitgo_join(&options, sizeOf(&options)), errArgument, "from 0 to 0.1")
	}
	want(50 * time.Millisecond)
}
