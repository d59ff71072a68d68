package wasm

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/level"
)

// playOffline makes a request a second into an offline game, and returns the notices of the next second as text.
func playOffline(t *testing.T, asked writer) (notices []string) {
	t.Helper()
	b, next := &bridge{game: game}, request(opStart, bridgeVersion, 1, 0)
	next.text("")
	next.bytes(level.Flat().Bytes())
	if _, failure := ask(b, next); failure != "" {
		t.Fatal(failure)
	}
	for frame := range 120 {
		if next = nil; frame == 60 {
			next, notices = asked, nil
		}
		next.numbers(opUpdate, float64(16*frame))
		reply, failure := ask(b, next)
		if failure != "" {
			t.Fatal(failure)
		}
		if packets := reply.number(); packets != 0 {
			t.Fatalf("offline, the SDK was given %v packets to send", packets)
		}
		for range reply.integer(100) {
			notices = append(notices, readNotice(reply))
		}
	}
	return notices
}

func readNotice(r *reader) string {
	switch kind := r.number(); kind {
	case noticeEntity:
		return fmt.Sprint("entity ", r.number(), r.flag())
	case noticeChange:
		r.take(16)
		return fmt.Sprint("change ", r.plain(0))
	case noticeAccepted:
		return fmt.Sprint("accepted ", r.number(), r.plain(0))
	case noticeRefused:
		return fmt.Sprintf("refused %v %s: %s", r.number(), r.bytes(), r.bytes())
	case noticeMisfit:
		return string(r.bytes())
	default:
		return fmt.Sprint("kind ", kind)
	}
}

func withValue(value any, numbers ...float64) writer {
	w := request(numbers...)
	w.plain(value)
	return w
}

func TestACommandGetsOneResultAndAWriteOneChange(t *testing.T) {
	three := map[string]any{"n": 3.0}
	got := playOffline(t, append(withValue(three, opSend, 7, 0, 0), withValue(three, opWrite, 0)...))
	if want := []string{"change map[n:3]", "accepted 7 map[n:4]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAValueThatDoesNotFitIsExplainedAndSparesTheRestOfTheRequest(t *testing.T) {
	for want, value := range map[string]any{
		"N":            map[string]any{"n": 10.0},
		"NaN":          map[string]any{"n": math.NaN()},
		`no field "m"`: map[string]any{"m": 1.0},
		"seven":        map[string]any{"n": "seven"},
		"true":         true,
	} {
		got := playOffline(t, slices.Concat(withValue(value, opSend, 1, 0, 0), withValue(value, opWrite, 0), withValue(nil, opSend, 2, 0, 0)))
		if len(got) != 3 || !strings.HasPrefix(got[0], "refused 1 invalid") || !strings.Contains(got[0], want) ||
			!strings.Contains(got[1], `"mood" was not set`) || got[2] != "accepted 2 map[n:1]" {
			t.Errorf("%v: got %q", value, got)
		}
	}
}
