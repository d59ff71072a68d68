package geom

import (
	"fmt"
	"math"
)

const (
	// MaxKeys is the most keys that a [Curve] may have.
	MaxKeys = 1 << 16
	// maxKeyValue bounds a key's seconds, metres and radians.
	maxKeyValue = 1e6
)

// Key is where a [Curve] is at a time, in seconds.
type Key struct {
	Time float64
	Placement
	// Tilt is for platforms. Like the yaw, it is not wrapped.
	Tilt Tilt
}

// Frame returns the key's placement with its tilt.
func (k Key) Frame() Frame { return Frame{k.Placement, k.Tilt} }

// String leaves out a zero tilt. Recordings hold a hash of this text for each motion, so it must not change.
func (k Key) String() string {
	if k.Tilt == (Tilt{}) {
		return fmt.Sprintf("{%v %v}", k.Time, k.Placement)
	}
	return fmt.Sprintf("{%v %v %v}", k.Time, k.Placement, k.Tilt)
}

// Curve is a placement that moves, in straight lines from key to key. Times rise
// strictly from 0. Yaw is not wrapped between keys: 0 to 2π is one full turn.
type Curve []Key

// Sample bakes a function of time into a curve of evenly spaced keys, at least two.
func Sample(seconds float64, keys int, at func(seconds float64) Placement) Curve {
	c := make(Curve, max(keys, 2))
	for i := range c {
		t := float64(seconds * (float64(i) / float64(len(c)-1)))
		c[i] = Key{Time: t, Placement: at(t)}
	}
	return c
}

// At returns the placement at a time. It holds still before the first key and after
// the last. An empty curve gives the zero placement.
func (c Curve) At(seconds float64) Placement { return c.FrameAt(seconds).Placement }

// FrameAt is [Curve.At] with the tilt.
func (c Curve) FrameAt(seconds float64) Frame {
	lo, hi := 0, len(c)-1
	switch {
	case hi < 0:
		return Frame{}
	case seconds >= c[hi].Time:
		return c[hi].Frame()
	case seconds <= c[0].Time || math.IsNaN(seconds):
		return c[0].Frame()
	}
	for hi-lo > 1 {
		if middle := (lo + hi) / 2; c[middle].Time <= seconds {
			lo = middle
		} else {
			hi = middle
		}
	}
	a, b := &c[lo], &c[hi]
	t := (seconds - a.Time) / (b.Time - a.Time)
	return Frame{Placement{a.Pos.Lerp(b.Pos, t), Lerp(a.Yaw, b.Yaw, t)}, Tilt{Lerp(a.Tilt.X, b.Tilt.X, t), Lerp(a.Tilt.Z, b.Tilt.Z, t)}}
}

// Duration returns the time of the last key.
func (c Curve) Duration() float64 {
	if len(c) == 0 {
		return 0
	}
	return c[len(c)-1].Time
}

// Validate reports the first key that breaks the rules of a curve. It needs 1 to
// [MaxKeys] keys, and no number in them may be beyond a million.
func (c Curve) Validate() error {
	if len(c) == 0 || len(c) > MaxKeys {
		return fmt.Errorf("a curve needs 1 to %d keys, and this has %d", MaxKeys, len(c))
	}
	for i, k := range c {
		for _, x := range [...]float64{k.Time, k.Pos.X, k.Pos.Y, k.Pos.Z, k.Yaw, k.Tilt.X, k.Tilt.Z} {
			if !Finite(x) || math.Abs(x) > maxKeyValue {
				return fmt.Errorf("key %d holds %g, which is not a number within a million of 0", i, x)
			}
		}
		if i == 0 && k.Time != 0 || i > 0 && k.Time <= c[i-1].Time {
			return fmt.Errorf("key %d is at %g s, but times must start at 0 and rise", i, k.Time)
		}
	}
	return nil
}
