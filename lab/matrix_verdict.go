package lab

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// verdict compares every client with the room. For the actor's player, it uses the recorded prediction at an index.
func (t *trial) verdict(prediction int) error {
	final, ok := t.room.World().Pose(t.actor)
	if !ok {
		return errors.New("the actor is no longer in the room")
	}
	var faults []error
	fault := func(who, what string) { faults = append(faults, fmt.Errorf("%s: %s", who, what)) }
	result := t.Result()
	for _, problem := range result.Problems {
		fault("the run", problem)
	}
	if err := t.plan.Happened(Take{t.room.World(), t.actor, t.poses, result}); err != nil {
		fault("the move did not happen", err.Error())
	}
	for _, p := range t.players {
		found := slices.Concat(t.excessCorrections(p), t.neverDrawn(p), t.pictureDiffers(p, final), t.bodiesDiffer(p))
		if p == t.mover && prediction >= 0 {
			found = append(found, t.predictionDiffers(t.predicted[prediction])...)
		} else {
			found = append(found, t.traitsDiffer(t.stateOn(p.guest(), 0))...)
		}
		for _, what := range found {
			fault(fmt.Sprint("player ", p.number), what)
		}
	}
	return errors.Join(faults...)
}

func (t *trial) excessCorrections(p *player) []string {
	allowed, got := 0, t.corrections[p]
	if p == t.mover {
		allowed = t.plan.Corrections
	}
	if len(got) <= allowed {
		return nil
	}
	var each []string
	for _, c := range got[:min(len(got), allowed+3)] {
		each = append(each, fmt.Sprintf("%s by %.4f m at tick %d", c.Cause, c.Error, c.Tick))
	}
	found := []string{fmt.Sprintf("%d corrections, where %d are allowed, starting with: %s", len(got), allowed, strings.Join(each, ", "))}
	for _, guess := range t.predicted {
		if truth, ok := t.stateAt(guess.tick); ok && p == t.mover {
			if differences := t.compare(guess, truth); differences != nil {
				return append(found, fmt.Sprintf("first wrong at tick %d: %s", guess.tick, strings.Join(differences, "; ")))
			}
		}
	}
	return found
}

// stateAt returns the room's last state for a tick. An owner-moved character has none for some ticks.
func (t *trial) stateAt(tick gait.Tick) (state, bool) {
	for _, s := range slices.Backward(t.states) {
		if s.tick == tick {
			return s, true
		}
	}
	return state{}, false
}

func (t *trial) predictionDiffers(guess state) (found []string) {
	if c, _ := t.room.Character(t.actor); c.Owned {
		// An owner sends the room only its pose, not its whole body.
		own, _ := t.mover.client.Predicted()
		if own.Pos != c.Pos || own.Yaw != c.Yaw || own.Pitch != c.Pitch || own.Crouched != c.Crouched {
			found = append(found, fmt.Sprintf("ends as %+v, and the room has %+v", own, c.State))
		}
		return append(found, t.traitsDiffer(guess)...)
	}
	truth, ok := t.stateAt(guess.tick)
	if !ok {
		return []string{fmt.Sprintf("has predicted tick %d, which the room never stepped", guess.tick)}
	}
	for _, difference := range t.compare(guess, truth) {
		found = append(found, fmt.Sprintf("at the end, tick %d: %s", guess.tick, difference))
	}
	return found
}

// compare returns each predicted field in which two states differ at all.
func (t *trial) compare(guess, truth state) (found []string) {
	layout := &t.host().Stage().Rules.Layout
	traits := layout.Predicted
	if t.plan.Authority == "owner" {
		traits &^= world.BodyTrait
	}
	for i := range traits.All() {
		found = append(found, fieldsDiffer(layout.Traits[i], guess.traits[i], truth.traits[i])...)
	}
	return found
}

func fieldsDiffer(trait *world.Trait, got, want schema.Row) (found []string) {
	if len(got) != len(want) {
		return []string{fmt.Sprintf("only one end has the trait %s", trait.Name)}
	}
	for i := range got {
		if f := trait.Fields[i]; got[i] != want[i] && f.Scale == 0 {
			found = append(found, fmt.Sprintf("%s.%s is %d, and the room has %d", trait.Name, f.Name, got[i], want[i]))
		} else if got[i] != want[i] {
			found = append(found, fmt.Sprintf("%s.%s is %g, and the room has %g", trait.Name, f.Name, float64(got[i])/f.Scale, float64(want[i])/f.Scale))
		}
	}
	return found
}

// traitsDiffer checks a player's copy of the game's traits. It leaves out those that
// have changed since the move ended, such as a timer, because no copy of one is up to date.
func (t *trial) traitsDiffer(got state) (found []string) {
	layout, now := &t.host().Stage().Rules.Layout, t.stateOn(t.host(), 0)
	ended := t.room.World().Ticks(warmUp + seconds(t.plan.Seconds))
	for i := range layout.Games.All() {
		changed := func(s state) bool { return s.tick >= ended && !slices.Equal(s.traits[i], now.traits[i]) }
		if hidden := got.traits[i] == nil && !layout.Others.Has(i); !hidden && !slices.ContainsFunc(t.states, changed) {
			found = append(found, fieldsDiffer(layout.Traits[i], got.traits[i], now.traits[i])...)
		}
	}
	return found
}

// The largest errors from rounding a pose for other players: half a step.
const (
	posRounding   = 0.005 + 1e-9
	angleRounding = math.Pi/512 + 1e-9
)

// manner is the part of a pose that is not interpolated.
type manner struct {
	Crouched     bool
	Mode, Motion string
	Platform     int
}

func mannerOf(p gait.Pose) manner { return manner{p.Crouched, p.Mode, p.Motion, p.Platform} }

// neverDrawn lists each manner that the actor kept for long enough to be seen, but that a player never drew.
func (t *trial) neverDrawn(p *player) (found []string) {
	const longEnough = 0.5 // seconds: several snapshots and frames
	for held, i := 0, 1; i < len(t.poses); i++ {
		m := mannerOf(t.poses[i])
		held++
		if m != mannerOf(t.poses[i-1]) {
			held = 0
		}
		if held == int(longEnough*float64(t.room.TickHz())) && !slices.Contains(t.shown[p], m) {
			found = append(found, fmt.Sprintf("never drew the actor as %+v", m))
		}
	}
	return found
}

// pictureDiffers compares a player's last frame with the room's pose. A rider is compared relative to its platform.
func (t *trial) pictureDiffers(p *player, want gait.Pose) []string {
	got, ok := p.client.View().Pose(t.actor)
	if !ok {
		return []string{"does not draw the actor"}
	}
	if c, _ := t.room.Character(t.actor); want.Platform != 0 {
		drawn, truth := p.client.PlatformFrames()[want.Platform-1], t.host().Stage().Frame(want.Platform, int64(c.Tick))
		got.Pos, got.Yaw = drawn.Local(got.Pos), got.Yaw-drawn.Yaw
		want.Pos, want.Yaw = c.Local, want.Yaw-truth.Yaw
	}
	off, rest := got.Pos.Sub(want.Pos), got
	rest.Pos, rest.Yaw, rest.Pitch = want.Pos, want.Yaw, want.Pitch
	if rest == want && max(math.Abs(off.X), math.Abs(off.Y), math.Abs(off.Z)) <= posRounding &&
		max(math.Abs(geom.WrapAngle(got.Yaw-want.Yaw)), math.Abs(geom.WrapAngle(got.Pitch-want.Pitch))) <= angleRounding {
		return nil
	}
	return []string{fmt.Sprintf("draws %+v, and the room has %+v", got, want)}
}
