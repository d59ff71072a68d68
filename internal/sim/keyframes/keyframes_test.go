package keyframes_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/gaitnet/gait/internal/sim/keyframes"
)

// Games have this text in their source, so it must mean the same for ever.
func TestTheTextNeverChanges(t *testing.T) {
	const text = "EACDgBoGA/BACAAAA"
	want := []keyframes.Track{{{0, 1, -1, 16}, {100, 1, -32, 16}}, {{}}}
	if got, ok := keyframes.Unpack(text); !ok || !reflect.DeepEqual(got, want) || keyframes.Pack(want) != text {
		t.Errorf("it unpacks as %v, and packs as %q", got, keyframes.Pack(want))
	}
}

func TestDamagedTextIsRefused(t *testing.T) {
	for _, text := range []string{"A", "D", "CAAA", "CAAAg", "CAA A", "ECAAADAAA", "CA////fAA", "+///fAAAA"} {
		if tracks, ok := keyframes.Unpack(text); ok {
			t.Errorf("%q gave %v", text, tracks)
		}
	}
}

func TestASimplerTrackStaysNear(t *testing.T) {
	var track keyframes.Track
	for i := range int32(3000) {
		track = append(track, keyframes.Key{4 * i, int32(500 * math.Sin(float64(i)/50)), i / 2000 * 300, i})
	}
	simple := track.Simplify(0.004)
	for _, k := range track {
		if off := simple.At(float64(k[0]) / 1000).Sub(k.Pos()).Len(); off > 0.0041 || len(simple) > 400 {
			t.Fatalf("with %d keys, it is %g m off at %v", len(simple), off, k)
		}
	}
	if simple.At(-1) != track[0].Pos() || simple.At(99).Sub(track[2999].Pos()).Len() > 1e-9 {
		t.Error("it does not rest at its ends")
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add("EACDgBoGA/BACAAAA")
	f.Fuzz(func(t *testing.T, text string) {
		tracks, _ := keyframes.Unpack(text)
		if again, _ := keyframes.Unpack(keyframes.Pack(tracks)); !reflect.DeepEqual(again, tracks) {
			t.Errorf("%v came back as %v", tracks, again)
		}
		for _, track := range tracks {
			if !track.At(0.05).Finite() {
				t.Errorf("%v has no place", track)
			}
		}
	})
}
