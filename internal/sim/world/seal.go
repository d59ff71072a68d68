package world

import (
	"errors"
	"slices"
	"time"

	"fmt"

	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/schema"
)

// Limits on declarations. Sizes are of the largest form on the wire, in bytes.
const (
	MaxName = 64
	// FirstTrait is the place in a layout of a game's first trait.
	FirstTrait = 2
	maxTraits  = 64 - FirstTrait - 2
	// MaxEntitySize lets an entity share a packet with the lanes.
	MaxEntitySize = 720
	// These let all that a client repeats in each packet fit in it.
	maxOwnerWritten     = 160
	maxControls         = 48
	maxPredictedPayload = 128
	maxLossyPayload     = 224
	maxPayload          = 60 << 10
)

// Seal checks the rules, and works out what follows from them. After the
// first call it only reports what is wrong.
func (r *Rules) Seal() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.sealed {
		r.sealed = true
		if r.Rigs != nil {
			r.Rigs.Prepare(r)
		}
		r.check()
		if len(r.faults) == 0 {
			r.Commands = append(r.Commands, r.builtIn...)
			r.layOut()
			r.layOutInput()
			r.describe()
			for _, m := range r.Mechanics {
				if m, ok := m.(Sealer); ok {
					m.Seal(r)
				}
			}
		}
	}
	return errors.Join(r.faults...)
}

func (r *Rules) fault(what, format string, args ...any) {
	r.faults = append(r.faults, fmt.Errorf("%s: %s", what, fmt.Sprintf(format, args...)))
}

func (r *Rules) check() {
	if r.Name == "" || max(len(r.Name), len(r.Version)) > MaxName {
		r.fault("the game", "it needs a name, and that and its version may be %d bytes each at most", MaxName)
	}
	if len(r.Traits) > maxTraits {
		r.fault("the game", "it has %d traits, and %d is the most that can be sent", len(r.Traits), maxTraits)
	}
	if n := len(r.Layout.RoomOnly); n > maxRoomOnly {
		r.fault("the game", "it has %d traits that are RoomOnly, and %d is the most", n, maxRoomOnly)
	}
	named := map[string]bool{`trait "body"`: true, `trait "pose"`: true}
	for _, c := range r.builtIn {
		named[fmt.Sprintf("command %q", c.Name)] = true
	}
	name := func(kind, name string) string {
		what := fmt.Sprintf("%s %q", kind, name)
		if named[what] {
			r.fault(what, "it is declared twice, or is built in")
		} else if !isName(name) {
			r.fault(what, "a name is up to 32 letters, digits, hyphens and underscores, starting with a letter")
		}
		named[what] = true
		return what
	}
	for _, t := range r.declaredTraits() {
		r.checkTrait(name("trait", t.Name), t)
	}
	for _, c := range r.Commands {
		r.checkCommand(name("command", c.Name), c)
	}
	r.checkMovement(name)
	for _, j := range r.Jobs {
		name("job", j.Name)
	}
	for _, n := range r.named {
		name(n[0], n[1])
	}
	for _, e := range r.Events {
		limit := maxPayload
		if e.Lifetime != 0 {
			limit = maxLossyPayload
		}
		if e.Earshot.Range != 0 {
			limit -= 16 // for its place
		}
		what := name("event", e.Name)
		r.checkSize(what, "payload", &e.Payload.Layout, limit)
		if e.Lifetime < 0 || e.Lifetime > time.Minute {
			r.fault(what, "its lifetime must be above 0 and at most a minute")
		}
	}
	for phase := range r.StepSystems {
		for _, s := range r.StepSystems[phase] {
			name("system", s.Name)
		}
		for _, s := range r.RoomSystems[phase] {
			name("system", s.Name)
		}
	}
}

func (r *Rules) checkMovement(name func(kind, name string) string) {
	var controls schema.Layout
	for _, c := range r.Controls {
		controls.Append(&c.Layout)
		r.checkSize(name("input", c.Name), "fields, with those declared before,", &controls, maxControls)
	}
	for _, m := range r.Modes {
		name("mode", m.Name)
	}
	for _, m := range r.Motions {
		name("motion", m.Name)
	}
	for _, t := range r.Triggers {
		name("trigger", t.Name)
	}
	if max(len(r.Modes), len(r.Motions)) > motor.MaxMotions {
		r.fault("the game", "it has %d modes and %d motions, and %d of each is the most", len(r.Modes), len(r.Motions), motor.MaxMotions)
	}
}

func isName(name string) bool {
	for i, c := range name {
		if letter := c|0x20 >= 'a' && c|0x20 <= 'z'; !letter && (i == 0 || c != '-' && c != '_' && (c < '0' || c > '9')) {
			return false
		}
	}
	return name != "" && len(name) <= 32
}

func (r *Rules) checkSize(what, part string, l *schema.Layout, limit int) {
	if size := l.MaxBytes(); size > limit {
		r.fault(what, "its %s can take %d bytes, over the limit of %d: narrow its ranges or shorten its text", part, size, limit)
	}
}

func (r *Rules) checkTrait(what string, t *Trait) {
	r.checkTraitSize(what, t)
	switch {
	case t.OwnerOnly && t.Visible != nil, t.RoomOnly && (t.OwnerOnly || t.Visible != nil):
		r.fault(what, "it has two audiences")
	case t.RoomOnly && t.Writer != ByRoom:
		r.fault(what, "only a trait that the room writes can be kept from its owner")
	case t.OwnerOnly && t.OnRoom:
		r.fault(what, "the room has no owner, so nobody would be sent it")
	case t.OnRoom && t.Writer != ByRoom:
		r.fault(what, "only a trait that the room writes can be on the room")
	case t.Interpolated && !slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return f.Scale != 0 }):
		r.fault(what, "it is interpolated, but has no float, vector or rotation")
	case t.MaxCount < 1:
		r.fault(what, "its count must be 1 or more")
	case t.Writer == ByOwner && !t.Rate.valid():
		r.fault(what, "its rate and burst must be from 0.001 to 1,000 and from 1 to 1,000")
	}
}

func (r *Rules) checkCommand(what string, c *Command) {
	limit := maxPayload
	if c.Predicted {
		limit = maxPredictedPayload
	}
	r.checkSize(what, "payload", &c.Payload.Layout, limit)
	r.checkSize(what, "reply", &c.Reply.Layout, maxPayload)
	switch {
	case c.Predict == nil && (c.Predicted || c.Run == nil):
		r.fault(what, "it has no handler: call Handle")
	case c.Run == nil && c.Reply.Len() > 0:
		r.fault(what, "it has a reply, but no Outcome to give it")
	case !c.Rate.valid():
		r.fault(what, "its rate and burst must be from 0.001 to 1,000 and from 1 to 1,000")
	case c.Cooldown < 0 || c.Cooldown > 24*time.Hour:
		r.fault(what, "its cooldown must be from 0 to a day")
	case c.Timeout <= 0 || c.Timeout > time.Hour:
		r.fault(what, "its time-out must be above 0 and at most an hour")
	case c.Window < 0 || c.Window > 1000:
		r.fault(what, "its window must be from 0 to 1,000 ticks")
	}
	for i, refusal := range c.Refusals {
		if refusal == "" || slices.Contains(CommonRefusals(), refusal) || slices.Contains(c.Refusals[:i], refusal) {
			r.fault(what, "refusal %q is empty, built in or repeated", refusal)
		}
	}
}

func (r *Rules) layOut() {
	l := &r.Layout
	l.add(&Trait{Name: "body", Layout: &bodies.Layout, Initial: bodies.Zero, Writer: ByPrediction, OwnerOnly: true})
	l.add(&Trait{Name: "pose", Layout: new(schema.Layout), OnCharacters: true}) // it is kept apart from the row
	for _, t := range r.Traits {
		l.add(t)
	}

	var predicted, others, triggers []string
	for _, c := range r.Commands {
		names := &others
		if c.Predicted {
			names = &predicted
		}
		c.limits, *names = len(*names), append(*names, c.Name)
	}
	for _, t := range r.Triggers {
		triggers = append(triggers, t.Name)
	}
	r.PlainLimits = schema.Integers(others, LimitWords)
	r.limits, r.inside = l.addHidden(HiddenTraits[0], schema.Integers(predicted, LimitWords)), l.addHidden(HiddenTraits[1], schema.Integers(triggers, triggerWords))
	l.orderTraits()

	for what, traits := range map[string]Traits{"a character": l.OnCharacters, "the room": l.OnRoom} {
		if size := l.Size(traits); size > MaxEntitySize {
			r.fault(what, "its traits can take %d bytes together, over the limit of %d", size, MaxEntitySize)
		}
	}
	if size := l.Size(l.OwnerWritten); size > maxOwnerWritten {
		r.fault("a character", "the traits that its owner writes can take %d bytes together, over the limit of %d", size, maxOwnerWritten)
	}
}
