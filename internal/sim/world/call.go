package world

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/sim/schema"
)

// Refusal is why a command was not carried out.
type Refusal string

// Error returns the reason.
func (r Refusal) Error() string { return string(r) }

// The refusals that every command has, and the result that is no answer at all.
const (
	Unknown     Refusal = "unknown"
	Invalid     Refusal = "invalid"
	TooFast     Refusal = "too fast"
	Late        Refusal = "late"
	CoolingDown Refusal = "cooling down"
	TimedOut    Refusal = "timed out"
)

// builtIn is in the order of the wire's codes, where 0 is acceptance.
var builtIn = [...]Refusal{"", Unknown, Invalid, TooFast, Late, CoolingDown}

// CommonRefusals returns those that any command may get, whatever it declares.
func CommonRefusals() []Refusal { return append(slices.Clone(builtIn[1:]), TimedOut) }

// Code returns the wire's code for a refusal that is built in or declared.
// The command may be nil for one that is built in.
func (c *Command) Code(r Refusal) int {
	if i := slices.Index(builtIn[:], r); i >= 0 {
		return i
	}
	return len(builtIn) + slices.Index(c.Refusals, r)
}

// Refusal is the inverse of Code.
func (c *Command) Refusal(code uint64) Refusal {
	if code < uint64(len(builtIn)) {
		return builtIn[code]
	}
	if declared := code - uint64(len(builtIn)); declared < uint64(len(c.Refusals)) {
		return c.Refusals[declared]
	}
	return Unknown
}

// Call is one use of a command.
type Call struct {
	ID int64
	// Index is the command's place in the rules.
	Index   int
	Command *Command
	// Tick is the client's when it made the call.
	Tick    int64
	Target  int64
	Payload schema.Row
	Claim   Claim
	// Received is when it reached the room.
	Received time.Duration
	// A weapon's step sets Aimed and Shot. On its sender's client, Drawn may be the picture that it was aimed at.
	Aimed Look
	Shot  Shot
	Drawn *Sight

	// Refusal is empty unless the call has been refused. Cause is an error
	// from its handler that the command does not declare.
	Refusal Refusal
	Cause   error
	// Answered says that a client has the call's result.
	Answered bool
}

// Conclude sets the call's refusal from what its handler returned. An error that
// the command does not declare is Invalid, and is kept as the Cause.
func (c *Call) Conclude(err error) {
	var r Refusal
	switch {
	case err == nil:
		c.Refusal = ""
	case errors.As(err, &r) && r != "" && (slices.Contains(builtIn[:], r) || slices.Contains(c.Command.Refusals, r)):
		c.Refusal = r
	default:
		c.Refusal, c.Cause = Invalid, err
	}
}

// Displaced reports whether a rewound call was aimed from where its sender no
// longer is. A player who has just been respawned must not shoot from the spawn point.
// A call that builds outlasts one cut, but not the two that a change of level makes.
func (c *Call) Displaced(sender Body) bool {
	cuts := sender.Cut - c.Claim.Cut
	if c.Command.Builds && cuts > 1 {
		return true
	}
	return c.Command.Rewound && (cuts > 1 || cuts == 1 && sender.Why != HandedOver)
}

// Rate is a steady rate with a burst.
type Rate struct {
	PerSecond float64
	Burst     int
}

func (r Rate) valid() bool {
	return r.PerSecond >= 0.001 && r.PerSecond <= 1000 && r.Burst >= 1 && r.Burst <= 1000
}

// Take reports whether the rate allows one more use at a tick, and if so counts
// it. Its whole state is one word: when the uses so far will have been paid for.
func (r Rate) Take(paidUntil *int64, tick int64, hz int) bool {
	const parts = 256 // of a tick
	now, price := tick*parts, int64(math.Round(float64(hz*parts)/r.PerSecond))
	if *paidUntil-now > int64(r.Burst-1)*price {
		return false
	}
	*paidUntil = max(*paidUntil, now) + price
	return true
}

// LimitWords is the state that a command's rate and cooldown need for each player.
const LimitWords = 2

// Admit applies the command's rate and cooldown at a tick, counted from the player's join.
func (c *Command) Admit(limits schema.Row, tick int64, hz int) Refusal {
	own := limits[c.limits*LimitWords:]
	switch {
	case !c.Rate.Take(&own[0], tick, hz):
		return TooFast
	case tick < own[1]:
		return CoolingDown
	}
	return ""
}

// CoolDown starts the cooldown of a command that was accepted.
func (c *Command) CoolDown(limits schema.Row, tick int64, hz int) {
	if c.Cooldown > 0 {
		limits[c.limits*LimitWords+1] = tick + Ticks(c.Cooldown, hz)
	}
}

// Ticks returns the nearest number of ticks to a time.
func Ticks(d time.Duration, hz int) int64 { return int64(math.Round(d.Seconds() * float64(hz))) }
