package world

import (
	"fmt"

	"github.com/gaitnet/gait/internal/store/digest"
)

// Declaration names one thing that a game declares, and sums up its shape.
type Declaration struct {
	Name string // such as "trait dash"
	Hash [3]byte
}

// describe hashes everything on which the two ends must agree. Recordings keep the hashes, and clients
// of other releases compare them, so the text for an existing declaration must never change.
func (r *Rules) describe() {
	all := []byte(fmt.Sprintf("%s %s", &r.Input, version1Bodies))
	add := func(name string, parts ...any) {
		text := fmt.Appendln([]byte(name), parts...)
		sum := digest.Sum(text)
		r.Declarations, all = append(r.Declarations, Declaration{name, [3]byte(sum[:3])}), append(all, text...)
	}
	for _, t := range r.declaredTraits() {
		// No trait has two audiences, so both together can stand for none.
		ownerOnly, ruled := t.OwnerOnly || t.RoomOnly, t.Visible != nil || t.RoomOnly
		add("trait "+t.Name, t.Layout, t.Initial, t.Writer, ownerOnly, ruled, t.OnCharacters, t.OnRoom, t.Interpolated, t.Rate, t.WithPose)
	}
	for _, c := range r.Commands[:len(r.Commands)-len(r.builtIn)] {
		add("command "+c.Name, &c.Payload.Layout, &c.Reply.Layout, c.Predicted, c.Rate, c.Cooldown, c.Timeout, c.Window, c.Refusals, c.Targeted, c.Rewound)
	}
	for _, e := range r.Events {
		add("event "+e.Name, &e.Payload.Layout, e.Lifetime, e.Effect)
	}
	for _, c := range r.Controls {
		add("input "+c.Name, &c.Layout)
	}
	for _, m := range r.Modes {
		add("mode " + m.Name)
	}
	for _, m := range r.Motions {
		// A curve that was worked out at start-up may differ in its last bits, and that would matter.
		add("motion "+m.Name, m.Slot, m.Curve)
	}
	for _, t := range r.Triggers {
		parts := []any{t.Markers}
		for _, v := range t.Volumes {
			parts = append(parts, v.Pos, v.Box) // not the whole marker, which may gain fields
		}
		add("trigger "+t.Name, parts...)
	}
	if r.Speeds != nil {
		add("speeds")
	}
	for phase := range r.StepSystems {
		for _, s := range r.StepSystems[phase] {
			add("system "+s.Name, "step", phase)
		}
		for _, s := range r.RoomSystems[phase] {
			add("system "+s.Name, "room", phase)
		}
	}
	if r.Shape != (Shape{}) {
		add("hit shape", r.Shape)
	}
	for _, s := range r.shared {
		add(s.name, s.parts()...)
	}
	sum := digest.Sum(all)
	r.Hash = [8]byte(sum[:8])
}
