package world

import (
	"math"
	"time"

	"github.com/gaitnet/gait/geom"
)

// Claim is what a client says that it had drawn when it made a call.
type Claim struct {
	// Behind is how far others were drawn behind the call's tick, in 1/ClaimParts ticks.
	Behind int64
	// Platforms is the same for the platforms.
	Platforms int64
	// Heard is how many whole ticks behind it the last news of solids and doors was, or 0 if there has been none lately.
	Heard int64
	// Own is how far the sender was drawn between its last two steps, in 1/ClaimParts.
	Own int64
	// Cut is the count of cuts of the sender's own character.
	Cut uint8
	// Seen says exactly where the likeliest targets were drawn, and what carries them or the sender.
	Seen []Seen
	// Timed says when the likeliest were drawn, of those that no snapshot holds.
	Timed []Timed
	// Hit is the client's own verdict on a shot from Eye. Only its entity and head are sent.
	Eye geom.Vec3
	Hit Hit
	// NamesEye says that Eye is sent too, as the sender's steps do not tell where it was drawn.
	// Before a predicted call runs, the room replaces that with as much of it as it believes.
	NamesEye bool
}

// Seen says that a character or a body was drawn Fraction/ClaimParts of the way from
// its sample in one snapshot to that in another, or beyond it.
type Seen struct{ Entity, From, To, Fraction int64 }

// Timed says that an entity was drawn as it was predicted to be Behind/ClaimParts ticks before the platforms.
type Timed struct{ Entity, Behind int64 }

const (
	// ClaimParts is the precision of a claim, in parts of a tick or of a metre.
	ClaimParts = 4096
	// ExactTargets is how many characters a claim places exactly, and how many bodies.
	ExactTargets = 4
	// MaxSeen bounds each of its lists. Each of those characters may need its parent placed too, as may the sender.
	MaxSeen = 3*ExactTargets + 1
	// MaxInputDelay is how far ahead of what it draws a client may stamp its inputs and calls.
	MaxInputDelay = 100 * time.Millisecond
)

// NameEye has the claim send an eye, which it rounds.
func (c *Claim) NameEye(eye geom.Vec3) {
	round := func(x float64) float64 { return math.Round(float64(x*ClaimParts)) / ClaimParts }
	c.Eye, c.NamesEye = geom.Vec3{X: round(eye.X), Y: round(eye.Y), Z: round(eye.Z)}, true
}

// HasEye reports whether the claim names an eye, and its sender has not been cut since.
func (c *Claim) HasEye(sender *Body) bool { return c.NamesEye && c.Cut == sender.Cut }

// Find returns what the claim says of an entity, or nil.
func (c *Claim) Find(entity int64) *Seen {
	for i := range c.Seen {
		if c.Seen[i].Entity == entity {
			return &c.Seen[i]
		}
	}
	return nil
}

// FindTimed is Find for the other list.
func (c *Claim) FindTimed(entity int64) *Timed {
	for i := range c.Timed {
		if c.Timed[i].Entity == entity {
			return &c.Timed[i]
		}
	}
	return nil
}
