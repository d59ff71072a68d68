package wasm

import (
	"strings"
	"testing"
	"time"
)

func TestThePagesInputDelayReachesTheClient(t *testing.T) {
	b := startedOnline(t)
	if _, failure := ask[none](b, request("setDisplay", display{InputDelay: 100 * time.Millisecond})); failure != "" {
		t.Error(failure)
	}
	if _, failure := ask[none](b, request("setDisplay", display{InputDelay: 101 * time.Millisecond})); !strings.Contains(failure, "InputDelay is 101ms") {
		t.Errorf("one that is too long gave %q", failure)
	}
}
