package keyframes

import "strings"

// The text is a list of numbers, in the base-64 VLQ of source maps. Each track is its count of keys, and then
// each key's difference from the one before. Games check this text in, so the format must never change.
const (
	digits    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	digitBits = 5
	more      = 1 << digitBits
	// Largest bounds each part of a key.
	Largest = 1 << 20
)

// Pack returns tracks as text.
func Pack(tracks []Track) string {
	var text []byte
	for _, t := range tracks {
		text = appendNumber(text, int32(len(t)))
		var last Key
		for _, k := range t {
			for i := range k {
				text = appendNumber(text, k[i]-last[i])
			}
			last = k
		}
	}
	return string(text)
}

func appendNumber(text []byte, n int32) []byte {
	rest := n << 1
	if n < 0 {
		rest = -n<<1 | 1
	}
	for ; rest >= more; rest >>= digitBits {
		text = append(text, digits[more|rest%more])
	}
	return append(text, digits[rest])
}

// Unpack undoes Pack. It fails if the text is damaged.
func Unpack(text string) (tracks []Track, ok bool) {
	for r := (reader{text: text}); r.text != ""; {
		var t Track
		var k Key
		for n := r.number(); n > 0 && !r.failed; n-- {
			was := k[0]
			for i := range k {
				k[i] += r.number()
				r.failed = r.failed || max(k[i], -k[i]) > Largest
			}
			t, r.failed = append(t, k), r.failed || k[0] < was
		}
		if r.failed || t == nil {
			return nil, false
		}
		tracks = append(tracks, t)
	}
	return tracks, true
}

type reader struct {
	text   string
	failed bool
}

func (r *reader) number() (n int32) {
	for shift := 0; shift < 5*digitBits && r.text != ""; shift += digitBits {
		digit := int32(strings.IndexByte(digits, r.text[0]))
		if digit < 0 {
			break
		}
		r.text, n = r.text[1:], n|digit%more<<shift
		if digit < more {
			return n >> 1 * (1 - n&1*2)
		}
	}
	r.failed = true
	return 0
}
