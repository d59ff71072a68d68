package client

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Correction reports that the room's state replaced a predicted one that differed.
type Correction struct {
	// Tick is that of the room's state.
	Tick gait.Tick
	// Error is the distance between the two, in metres.
	Error float64
	Cause Cause

	// First is the first tick that differed, and Fields all that differed there, in the order of the state.
	// Unless Exact is set, the room could not say, and they are those of Tick.
	First  gait.Tick
	Fields []Difference
	Exact  bool
	// Reason is what lies behind the cause. Its What is empty if that is not known, as when the ends have diverged.
	Reason CorrectionReason
	// Also holds up to three more reasons for the same correction.
	Also []CorrectionReason
}

// Cause says why a prediction was wrong.
type Cause string

// The causes of a correction.
const (
	CauseRespawn  Cause = "respawn"
	CauseTeleport Cause = "teleport"
	// CauseInput means that an input was lost or late, or that the clock restarted.
	CauseInput Cause = "input"
	// CauseRoom means that game code in the room changed predicted state, or who moves the character.
	CauseRoom Cause = "room"
	// CauseRefused means that the room refused a pose or a predicted command.
	CauseRefused Cause = "refused"
	// CauseDiverged means that both ends had the same inputs and computed different states: a bug.
	CauseDiverged Cause = "diverged"
	// CauseEstimate means that predicted code read the body of a character that its owner moves, which the room only estimates,
	// or cast a ray into a chunk of the level that the client did not hold.
	CauseEstimate Cause = "estimate"
	// CauseContact means that another character or a body close by was not where it had been predicted to be.
	CauseContact Cause = "contact"
)

var causes = [wire.Causes]Cause{CauseRespawn, CauseTeleport, CauseInput, CauseRoom, CauseRefused, CauseDiverged, CauseEstimate, CauseContact}

// Difference is a field on which the two ends disagreed.
type Difference struct {
	// Trait is "body" for the movement state. Field is a path, such as "State.Pos.X".
	Trait, Field string
	// Predicted and Actual are each a float64 in the field's own units, a bool or a string.
	Predicted, Actual any
}

// CorrectionReason is one thing that a prediction did not have.
type CorrectionReason struct {
	// Tick is the character's at which it took effect. A change between two steps belongs to the earlier.
	Tick gait.Tick
	// What is the room's call, such as "Impulse" or "Grant"; or "missing input", "different input",
	// "late command", "clock restart", "scheduled change", "refused command", "refused pose", "unwanted pose" or "missing chunk".
	What string
	// Name is that of the trait, mode, motion, platform or command, if there is one.
	Name string
	// By is what made the call: game code, such as system "knockback"; the room itself, such as
	// "a fall"; or "a call from outside", which is Room.World, Server.Do or a lab action.
	By string
	// Refusal is a refused command's.
	Refusal gait.Refusal
	// Late says that the call was scheduled ahead, and that the client heard of it too late.
	Late bool
}

// String returns a phrase, such as: Grant "dash" by system "refill" at tick 90.
func (r CorrectionReason) String() string {
	text := r.What
	for _, part := range [...][3]string{{` "`, r.Name, `"`}, {" (", string(r.Refusal), ")"}, {" by ", r.By}} {
		if part[1] != "" {
			text += part[0] + part[1] + part[2]
		}
	}
	text += fmt.Sprintf(" at tick %d", r.Tick)
	if r.Late {
		text += ", heard of too late"
	}
	return text
}

// String returns a phrase, such as: dash.Charges was predicted as 1 and is 2.
func (d Difference) String() string {
	show := func(value any) string {
		if _, isNumber := value.(float64); isNumber {
			return fmt.Sprintf("%.9g", value)
		} else if _, isText := value.(string); isText {
			return fmt.Sprintf("%q", value)
		}
		return fmt.Sprintf("%v", value)
	}
	return d.Trait + "." + d.Field + " was predicted as " + show(d.Predicted) + " and is " + show(d.Actual)
}

// String returns one line that says why, where, and what may be done about it.
func (c Correction) String() string {
	const mostFields = 4
	var parts []string
	if c.Reason.What != "" {
		parts = append(parts, c.Reason.String())
	}
	for i, d := range c.Fields[:min(len(c.Fields), mostFields)] {
		switch last := len(parts) - 1; {
		case i == 0 && c.Exact:
			parts = append(parts, fmt.Sprintf("first at tick %d, %v", c.First, d))
		case i == 0:
			parts = append(parts, fmt.Sprintf("by tick %d, %v", c.First, d))
		case i == mostFields-1 && len(c.Fields) > mostFields:
			parts[last] += fmt.Sprintf(" and %d more", len(c.Fields)-i)
		case i == 1:
			parts = append(parts, "also differing: "+d.Trait+"."+d.Field)
		default:
			parts[last] += ", " + d.Trait + "." + d.Field
		}
	}
	for _, r := range c.Also {
		parts = append(parts, "also "+r.String())
	}
	switch {
	case c.Cause == CauseDiverged:
		parts = append(parts, "both ends had the same input, so look for what the code that sets this reads outside its step")
	case c.Cause == CauseEstimate && c.Reason.What == missingChunk:
		parts = append(parts, "a step cast a ray beyond the chunks that the client held, so shorten it or raise the view distance")
	case c.Cause == CauseEstimate:
		parts = append(parts, "the room only estimates where an owner is between its poses, so code that reads that may differ")
	case c.Cause == CauseContact:
		parts = append(parts, "something close by was not where it had been predicted to be")
	case c.Cause == CauseRoom && c.Reason.By != "" && !c.Reason.Late && !slices.Contains(unschedulable, c.Reason.What):
		parts = append(parts, "inside Room.Ahead it would be predicted")
	}
	return fmt.Sprintf("%s, %.3g m: %s", c.Cause, c.Error, strings.Join(parts, "; "))
}

func differences(l *world.Layout, traits world.Traits, predicted, actual schema.Row) (found []Difference) {
	for i := range traits.All() {
		t := l.Traits[i]
		for f, span := range t.Spans() {
			if was, is := t.In(predicted)[span[0]:span[1]], t.In(actual)[span[0]:span[1]]; !slices.Equal(was, is) {
				found = append(found, Difference{t.Name, f.Name, f.Value(was), f.Value(is)})
			}
		}
	}
	return found
}

const missingChunk = "missing chunk"

// unschedulable is the room's calls that cannot be scheduled.
var unschedulable = []string{"GiveToOwner", "TakeFromOwner", "Kill", "Attach or Detach"}
