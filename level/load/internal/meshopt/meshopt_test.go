package meshopt

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// sample is a stream that meshoptimizer encoded, with what it decodes it to.
type sample struct {
	Layout
	Name    string
	Encoded []byte
	SHA256  string
	Near    []byte // for the filters that may be one unit off
}

func samples(t testing.TB) []sample {
	t.Helper()
	text, err := os.ReadFile("testdata/streams.json")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	if err := json.Unmarshal(text, &all); err != nil || len(all) == 0 {
		t.Fatalf("%d samples: %v", len(all), err)
	}
	return all
}

func TestDecodesLikeTheReferenceDecoder(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.Name, func(t *testing.T) {
			got, err := Decode(s.Encoded, s.Layout)
			if err != nil {
				t.Fatal(err)
			}
			if s.Near == nil {
				if sum := fmt.Sprintf("%x", sha256.Sum256(got)); sum != s.SHA256 {
					t.Fatalf("decoded to SHA-256 %s, want %s", sum, s.SHA256)
				}
				return
			}
			component := quad.signed
			if s.Filter == "COLOR" {
				component = quad.unsigned
			}
			for at := 0; at < len(s.Near); at += s.Stride {
				for c := range 4 {
					g, w := component(got[at:at+s.Stride], c), component(s.Near[at:at+s.Stride], c)
					if g < w-1 || g > w+1 {
						t.Errorf("element %d, component %d is %d, want %d ± 1", at/s.Stride, c, g, w)
					}
				}
			}
		})
	}
}

func TestStreamOfTheWrongLengthIsRefused(t *testing.T) {
	for _, s := range samples(t) {
		for n := range len(s.Encoded) {
			if _, err := Decode(s.Encoded[:n], s.Layout); err == nil {
				t.Errorf("%s: decoded from %d of its %d bytes", s.Name, n, len(s.Encoded))
			}
		}
		if _, err := Decode(slices.Concat(s.Encoded, []byte{0}), s.Layout); err == nil {
			t.Errorf("%s: decoded with a byte too many", s.Name)
		}
	}
}

func TestHugeCountIsRefusedBeforeAllocating(t *testing.T) {
	for _, s := range samples(t) {
		s.Count = 3 << 29
		if _, err := Decode(s.Encoded, s.Layout); err == nil {
			t.Errorf("%s: decoded %d elements", s.Name, s.Count)
		}
	}
}

func TestBadLayoutOrStreamNamesItsFlaw(t *testing.T) {
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	for _, c := range []struct {
		src    string
		layout Layout
		want   string
	}{
		{"\xa0", Layout{Mode: "POINTS"}, `unknown mode "POINTS"`},
		{"\xa0", Layout{Mode: "ATTRIBUTES", Stride: 6}, "multiple of 4"},
		{"\xa0", Layout{Mode: "ATTRIBUTES", Stride: 4, Filter: "BLUR"}, `unknown filter "BLUR"`},
		{"\xa0", Layout{Mode: "ATTRIBUTES", Stride: 4, Filter: "QUATERNION"}, "byteStride of 4"},
		{"\xa2", Layout{Mode: "ATTRIBUTES", Stride: 4}, "0xa2"},
		{"\xa1\xaa" + zeros(23) + "\x03", Layout{Mode: "ATTRIBUTES", Stride: 4, Count: 1}, "channel mode 0x03"},
		{"\xd1", Layout{Mode: "INDICES", Stride: 1}, "2 or 4"},
		{"\xd1", Layout{Mode: "INDICES", Stride: 4, Filter: "COLOR"}, "no filter"},
		{"\xd1\xff\xff\xff\xff\xff" + zeros(4), Layout{Mode: "INDICES", Stride: 4, Count: 1}, "longer than 5 bytes"},
		{"\xe1", Layout{Mode: "TRIANGLES", Stride: 2, Count: 4}, "multiple of 3"},
		{"\xe1\x00" + zeros(16), Layout{Mode: "TRIANGLES", Stride: 2, Count: 3}, "does not come before"},
	} {
		if _, err := Decode([]byte(c.src), c.layout); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: error %v, want %q", c.layout, err, c.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	modes := []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}
	filters := []string{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
	for _, s := range samples(f) {
		f.Add(s.Encoded, uint(slices.Index(modes, s.Mode)), uint(slices.Index(filters, s.Filter)), s.Count, s.Stride)
	}
	f.Fuzz(func(t *testing.T, src []byte, mode, filter uint, count, stride int) {
		dst, err := Decode(src, Layout{Mode: modes[mode%3], Filter: filters[filter%5], Count: count, Stride: stride})
		if err == nil && (len(dst) != count*stride || len(dst) > 1024*len(src)) {
			t.Fatalf("%d bytes gave %d, for %d elements of %d", len(src), len(dst), count, stride)
		}
	})
}
