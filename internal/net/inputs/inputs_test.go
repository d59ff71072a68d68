package inputs

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// packet returns inputs as a room reads them. Each is one word: its tick.
func packet(epoch uint8, first, last int64) *wire.Inputs {
	layout := &schema.Must[struct{ Tick int32 }]().Layout
	var w bits.Writer
	wire.WriteInputs(&w, lane.Header{}, layout, epoch, first, last, func(tick int64) schema.Row { return schema.Row{tick} })
	r, in := bits.NewReader(w.AppendTo(nil)), new(wire.Inputs)
	in.Read(&r, lane.Header{}, layout, last)
	return in
}

const neutral, waits = 0, -1

// steps returns what comes of asking for the inputs after one tick, up to the room's.
func steps(s Source, stepped, now int64) (got []int64) {
	for ; stepped < now; stepped++ {
		switch input, wait := s.Next(stepped, now, true); {
		case wait:
			return append(got, waits)
		case input == nil:
			got = append(got, neutral)
		default:
			got = append(got, input[0])
		}
	}
	return got
}

func TestAQueueGivesEachInputAtItsTick(t *testing.T) {
	for name, c := range map[string]struct {
		refuseNewest bool
		packets      []*wire.Inputs
		now          int64
		want         []int64
		counts       Counts
	}{
		"repeats count once":        {false, []*wire.Inputs{packet(0, 1, 2), packet(0, 1, 3)}, 4, []int64{1, 2, 3, waits}, Counts{Accepted: 3, Repeats: 2, Late: 1}},
		"a gap is not waited for":   {false, []*wire.Inputs{packet(0, 3, 3)}, 3, []int64{neutral, neutral, 3}, Counts{Accepted: 1, Filled: 2}},
		"nor is more than the bank": {false, nil, 7, []int64{neutral, neutral, waits}, Counts{Filled: 2, Late: 1}},
		"the oldest overflow":       {false, []*wire.Inputs{packet(0, 1, 5)}, 3, []int64{neutral, 2, 3}, Counts{Accepted: 5, Overflow: 1, Filled: 1}},
		"or the newest":             {true, []*wire.Inputs{packet(0, 1, 5)}, 5, []int64{1, 2, 3, 4, waits}, Counts{Accepted: 4, Overflow: 1, Late: 1}},
		"past the horizon":          {false, []*wire.Inputs{packet(0, 9, 9)}, 1, []int64{waits}, Counts{FarFuture: 1, Late: 1}},
		"a new clock voids the old": {false, []*wire.Inputs{packet(0, 1, 3), packet(1, 1, 1)}, 2, []int64{1, waits}, Counts{Accepted: 4, Late: 1}},
	} {
		var counts Counts
		q := NewQueue(&Rules{Len: 4, Width: 1, RefuseNewest: c.refuseNewest, Bank: 5, Horizon: 8}, &counts, 0)
		for _, in := range c.packets {
			q.Take(in, 0, 0)
		}
		if got := steps(q, 0, c.now); !slices.Equal(got, c.want) || counts != c.counts {
			t.Errorf("%s: got %v and %+v, want %v and %+v", name, got, counts, c.want, c.counts)
		}
	}
}

func TestAQueueReportsItsShallowestDepthButNotALongSilence(t *testing.T) {
	q := NewQueue(&Rules{Len: 8, Width: 1, Horizon: 8, Patience: 4}, new(Counts), 0)
	q.Take(packet(0, 1, 3), 0, 0)
	for now := range int64(10) {
		q.Tick(now + 1)
	}
	if depth, ok := q.Depth(); !ok || depth != -1 {
		t.Errorf("the depth is %d: %t", depth, ok)
	}
	q.Tick(11)
	if _, ok := q.Depth(); ok {
		t.Error("a silent client has a depth")
	}
}

func TestAThinClientsInputHoldsForAWhileAndNeverWaits(t *testing.T) {
	l := &Latest{Lasts: 2, Counts: new(Counts)}
	got := steps(l, 0, 1)
	l.Take(packet(0, 6, 7), 1, 1)
	for now := int64(2); now <= 4; now++ {
		got = append(got, steps(l, now-1, now)...)
	}
	if want := []int64{neutral, 7, 7, neutral}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	call := world.Call{Tick: 2}
	l.Retime(&call, 4)
	if call.Tick != 5 || call.Claim.Behind != 3*world.ClaimParts {
		t.Errorf("a call is for tick %d, and saw others %d behind", call.Tick, call.Claim.Behind)
	}
}
