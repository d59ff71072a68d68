// Package keyframes stores the paths of points compactly, as printable text that can be checked in with a game.
package keyframes

import "github.com/gaitnet/gait/geom"

// A key counts in milliseconds and millimetres.
const (
	PerSecond = 1000
	PerMetre  = 1000
)

// Key is a time, and then a place.
type Key [4]int32

// Pos returns the place, in metres.
func (k Key) Pos() geom.Vec3 {
	return geom.Vec3{X: float64(k[1]) / PerMetre, Y: float64(k[2]) / PerMetre, Z: float64(k[3]) / PerMetre}
}

// Track is one key or more, in order of time. A point goes straight from each to the next.
type Track []Key

// At returns the point at a time. It rests before the first key and after the last.
func (t Track) At(seconds float64) geom.Vec3 {
	at, from, to := float64(seconds*PerSecond), 0, len(t)-1
	for to-from > 1 {
		if middle := (from + to) / 2; float64(t[middle][0]) <= at {
			from = middle
		} else {
			to = middle
		}
	}
	return between(t[from], t[to], at)
}

func between(from, to Key, at float64) geom.Vec3 {
	return from.Pos().Lerp(to.Pos(), geom.Clamp((at-float64(from[0]))/float64(max(to[0]-from[0], 1)), 0, 1))
}

// Simplify returns few of the keys, on a path that passes within some metres of all the rest.
func (t Track) Simplify(tolerance float64) Track {
	const window = 1024 // keys, which keeps the work in proportion to the length
	kept := Track{t[0]}
	for from := 0; from < len(t)-1; from += window {
		kept = t[from:min(from+window+1, len(t))].appendNeeded(kept, tolerance)
	}
	if len(kept) == 2 && [3]int32(kept[0][1:]) == [3]int32(kept[1][1:]) {
		return kept[:1]
	}
	return kept
}

// appendNeeded is Douglas and Peucker's method. It leaves out the first key.
func (t Track) appendNeeded(kept Track, tolerance float64) Track {
	last, worst, furthest := len(t)-1, 0, tolerance
	for i := 1; i < last; i++ {
		if off := between(t[0], t[last], float64(t[i][0])).Sub(t[i].Pos()).Len(); off > furthest {
			worst, furthest = i, off
		}
	}
	if worst == 0 {
		return append(kept, t[last])
	}
	return t[worst:].appendNeeded(t[:worst+1].appendNeeded(kept, tolerance), tolerance)
}
