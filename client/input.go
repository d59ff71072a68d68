package client

import (
	"errors"
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// ErrNotFinite is returned for an input that holds a NaN or an infinity.
var ErrNotFinite = errors.New("client: the input has a number that is not finite")

// SetInput says what the player holds from the given time on. Pass each
// event's own time, in order: every tick then gets the input of its own moment,
// whatever the frame rate, and a tap that falls between two ticks still counts.
//
// An input that is not finite is dropped and counted, and the last one holds.
func (c *Client) SetInput(at time.Duration, in gait.Input) error {
	if !in.Move.Finite() || !geom.Finite(in.Yaw) || !geom.Finite(in.Pitch) {
		c.stats.NotFinite++
		return ErrNotFinite
	}
	in.Move = in.Move.Limit(1) // before rounding, which would clamp each axis and bend it
	c.keys.add(at, in)
	return nil
}

// maxChanges bounds the changes that wait for a tick. Older ones are merged.
const maxChanges = 128

// keys turns changes of input at any time into one input a tick.
type keys struct {
	waiting []change
	latest  time.Duration
	held    gait.Input
	// last is what the last tick was given, and the rest is what has happened since.
	last              gait.Input
	pressed, released move.Buttons
	nudge             geom.Vec2
}

type change struct {
	at time.Duration
	in gait.Input
}

func (k *keys) add(at time.Duration, in gait.Input) {
	if len(k.waiting) == maxChanges {
		k.apply(1)
	}
	k.waiting, k.latest = append(k.waiting, change{at, in}), at
}

// apply takes in the n oldest changes.
func (k *keys) apply(n int) {
	for _, c := range k.waiting[:n] {
		k.pressed |= c.in.Buttons &^ k.held.Buttons
		k.released |= k.held.Buttons &^ c.in.Buttons
		if c.in.Move != (geom.Vec2{}) {
			k.nudge = c.in.Move
		}
		k.held = c.in
	}
	k.waiting = slices.Delete(k.waiting, 0, n)
}

// next returns the input for a tick that falls at the given time.
func (k *keys) next(at time.Duration) gait.Input {
	n := 0
	for n < len(k.waiting) && k.waiting[n].at <= at {
		n++
	}
	k.apply(n)

	// A button changes once a tick at most, and what does not fit is left for the next.
	down, up := k.last.Buttons, ^k.last.Buttons
	in := k.held
	in.Buttons = down&k.held.Buttons&^k.released | up&(k.held.Buttons|k.pressed)
	k.pressed, k.released = k.pressed&down&k.released, 0

	if zero := (geom.Vec2{}); in.Move == zero && k.last.Move == zero {
		in.Move = k.nudge
	}
	k.last, k.nudge = in, geom.Vec2{}
	return in
}

// newest returns the last input that was set.
func (k *keys) newest() gait.Input {
	if n := len(k.waiting); n > 0 {
		return k.waiting[n-1].in
	}
	return k.held
}
