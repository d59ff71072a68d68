// Package trace follows an animated node through the world, and turns where it
// goes into a curve.
package trace

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

const (
	// beats is the time units in a second. With whole units, loops have an exact common
	// multiple. Every usual frame rate divides it, and so does a thousand.
	beats = 3000
	// maxSeconds is the longest that a curve may last.
	maxSeconds = 4 * 3600
)

// ErrNotRigid is the error for a node that breaks [Node.Rigid].
var ErrNotRigid = errors.New("it changes size or shape, and a platform can only move, turn and tilt")

var errWork = errors.New("the file has more animation than Gait reads")

// Link is a node on the way down from the world.
type Link struct {
	Local scene.Affine
	Clip  *scene.Clip // nil leaves it at Local

	beats int64 // in the clip
	back  bool  // it loops by playing there and back
}

// Node says what to follow and how.
type Node struct {
	// Chain ends with the node itself.
	Chain []Link
	// Loop repeats each clip until all of them end together. Otherwise each plays once.
	Loop bool
	// Rigid makes it an error for the node to scale or, without Tilts, to tilt.
	Rigid bool
	// Tilts gives the keys tilts, about the world's axes as they are before the yaw.
	Tilts bool
	// NoVertical and NoTurn leave those parts out.
	NoVertical, NoTurn bool
	// Radius is how far from the node's origin the curve must be accurate.
	Radius float64
	// Work is how many more transforms may be evaluated. Nodes may share it.
	Work *int

	start scene.Affine
	keys  geom.Curve
	err   error
}

// Curve returns the node's transform at the start, and a curve of its origin in
// the world and its turn since the start.
func (n *Node) Curve() (start scene.Affine, curve geom.Curve, err error) {
	length, err := n.measure()
	if err != nil {
		return start, nil, err
	}
	n.start = n.world(0)
	n.keys = geom.Curve{n.sample(0, geom.Key{})}
	for _, knot := range n.knots(length) {
		// Starting from halves finds an S-bend, whose middle lies on the straight line.
		if from := n.keys.Duration(); knot > from+shortest/4 && n.err == nil {
			n.refine(float64((from + knot) / 2))
			n.refine(knot)
		}
	}
	if n.err != nil {
		return start, nil, n.err
	}
	last := &n.keys[len(n.keys)-1]
	last.Time = float64(length) / beats
	if n.Loop {
		last.Tilt = wholeTurns(last.Tilt)
		last.Placement = geom.Placement{Pos: n.keys[0].Pos, Yaw: float64(2 * math.Pi * math.Round(last.Yaw/(2*math.Pi)))}
	}
	curve = n.simplify(n.keys)
	return n.start, curve, curve.Validate()
}

// measure works out how each link plays, and returns the beats in the whole curve.
func (n *Node) measure() (length int64, err error) {
	length = 1
	parent := scene.Identity()
	for i := range n.Chain {
		link := &n.Chain[i]
		if link.Clip == nil {
			parent = parent.Mul(link.Local)
			continue
		}
		seconds := min(link.Clip.End-link.Clip.Start, maxSeconds+1)
		link.beats = max(int64(math.Round(seconds*beats)), 3)
		first, last := parent.Mul(link.Clip.At(link.Clip.Start)), parent.Mul(link.Clip.At(link.Clip.End))
		link.back = last.Origin.Sub(first.Origin).Len() > 2*tolerance || !turned(first, last, geom.Frame{})
		parent = first
		if n.Loop {
			length = length / gcd(length, link.period()) * link.period()
		} else {
			length = max(length, link.beats)
		}
		if length > maxSeconds*beats {
			return 0, fmt.Errorf("with its parents' animations it takes over %d hours to finish or repeat", maxSeconds/3600)
		}
	}
	return length, nil
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// period returns the beats in one loop.
func (l *Link) period() int64 {
	if l.back {
		return 2 * l.beats
	}
	return l.beats
}

// knots returns the times, in order, at which any link passes a key.
func (n *Node) knots(length int64) []float64 {
	knots := []float64{float64(length) / beats}
	for _, link := range n.Chain {
		for pass := int64(0); link.Clip != nil && pass*link.beats < length && (n.Loop || pass == 0); pass++ {
			for _, track := range link.Clip.Tracks {
				if track == nil || !track.Varies {
					continue
				}
				if !n.spend(len(track.Times)) {
					return nil
				}
				for _, t := range track.Times {
					part := (t - link.Clip.Start) / (link.Clip.End - link.Clip.Start)
					if link.back && pass%2 == 1 {
						part = 1 - part
					}
					knots = append(knots, float64((float64(pass)+part)*float64(link.beats))/beats)
				}
			}
		}
	}
	slices.Sort(knots)
	return knots
}

func (n *Node) spend(work int) bool {
	*n.Work -= work
	if *n.Work < 0 {
		n.err = errWork
	}
	return n.err == nil
}

func (n *Node) world(seconds float64) scene.Affine {
	n.spend(len(n.Chain))
	world := scene.Identity()
	for _, link := range n.Chain {
		if clip := link.Clip; clip != nil {
			part := float64(seconds*beats) / float64(link.beats)
			switch {
			case n.Loop && link.back:
				part = 1 - math.Abs(1-math.Mod(part, 2))
			case n.Loop:
				part = math.Mod(part, 1)
			}
			// Rounding must not stop short of a jump at the last key.
			at := clip.End
			if part < 1-1e-9 {
				at = geom.Lerp(clip.Start, clip.End, part)
			}
			link.Local = clip.At(at)
		}
		world = world.Mul(link.Local)
	}
	return world
}
