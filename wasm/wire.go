package wasm

import (
	"encoding/binary"
	"errors"
	"math"
	"time"

	"github.com/gaitnet/gait/geom"
)

// Requests and replies are made of numbers, each a little-endian float64, and
// of bytes, which follow their length. Times are milliseconds.
//
// Inlining the helpers here at their many calls would add 11 KB to the download.

var errMalformed = errors.New("the SDK sent a malformed request")

// reader reads a request. Its first error sticks.
type reader struct {
	rest []byte
	err  error
}

//go:noinline
func (r *reader) take(n int) []byte {
	if n > len(r.rest) {
		r.err = errMalformed
	}
	if r.err != nil {
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

//go:noinline
func (r *reader) number() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// within reads a number that is safe to convert to an integer.
//
//go:noinline
func (r *reader) within(lo, hi float64) float64 {
	x := r.number()
	if x >= lo && x <= hi {
		return x
	}
	r.err = errors.New("a number is not finite, or is out of range")
	return 0
}

//go:noinline
func (r *reader) integer(most int) int { return int(r.within(0, float64(most))) }

func (r *reader) flag() bool { return r.number() != 0 }

//go:noinline
func (r *reader) bytes() []byte { return r.take(r.integer(math.MaxInt32)) }

//go:noinline
func (r *reader) vec3() geom.Vec3 { return geom.Vec3{X: r.number(), Y: r.number(), Z: r.number()} }

//go:noinline
func (r *reader) duration() time.Duration {
	const century = 100 * 365 * 24 * 3600e3
	return time.Duration(r.within(-century, century) * float64(time.Millisecond))
}

// writer builds a reply.
type writer []byte

//go:noinline
func (w *writer) numbers(values ...float64) {
	for _, x := range values {
		*w = binary.LittleEndian.AppendUint64(*w, math.Float64bits(x))
	}
}

//go:noinline
func (w *writer) flag(on bool) {
	if on {
		w.numbers(1)
	} else {
		w.numbers(0)
	}
}

//go:noinline
func (w *writer) bytes(b []byte) {
	w.numbers(float64(len(b)))
	*w = append(*w, b...)
}

//go:noinline
func (w *writer) text(s string) {
	w.numbers(float64(len(s)))
	*w = append(*w, s...)
}

//go:noinline
func (w *writer) vec3(v geom.Vec3) { w.numbers(v.X, v.Y, v.Z) }

//go:noinline
func (w *writer) durations(values ...time.Duration) {
	for _, d := range values {
		w.numbers(float64(d) / float64(time.Millisecond))
	}
}

// batch gathers items for the next frame's reply, where they follow their count.
type batch struct {
	items writer
	count int
}

// add starts an item, and returns where to write it.
func (b *batch) add() *writer {
	b.count++
	return &b.items
}

//go:noinline
func (b *batch) moveTo(w *writer) {
	w.numbers(float64(b.count))
	*w = append(*w, b.items...)
	b.items, b.count = b.items[:0], 0
}
