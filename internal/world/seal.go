package world

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/schema"
)

// Limits on declarations. Sizes are of the largest form on the wire, in bytes.
const (
	MaxName = 64
	// FirstTrait is the place in a layout of a game's first trait.
	FirstTrait = 2
	maxTraits  = 64 - FirstTrait - 1
	// MaxEntitySize lets an entity share a packet with the lanes.
	MaxEntitySize = 760
	// These let all that a client repeats in each packet fit in it.
	maxOwnerWritten     = 160
	maxPredictedPayload = 128
	maxLossyPayload     = 224
	maxPayload          = 60 << 10
)

// Declaration names one thing that a game declares, and sums up its shape.
type Declaration struct {
	Name string // such as "trait dash"
	Hash [3]byte
}

// Seal checks the rules, and works out what follows from them. After the
// first call it only reports what is wrong.
func (r *Rules) Seal() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !r.sealed {
		r.sealed = true
		if r.check(); len(r.faults) == 0 {
			r.layOut()
			r.describe()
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
		r.fault("the game", "it has %d traits, and %d is the most", len(r.Traits), maxTraits)
	}
	named := map[string]bool{}
	name := func(kind, name string) string {
		what := fmt.Sprintf("%s %q", kind, name)
		if named[what] {
			r.fault(what, "it is declared twice")
		} else if !isName(name) {
			r.fault(what, "a name is up to 32 letters, digits, hyphens and underscores, starting with a letter")
		}
		named[what] = true
		return what
	}
	for _, t := range r.Traits {
		r.checkTrait(name("trait", t.Name), t)
	}
	for _, c := range r.Commands {
		r.checkCommand(name("command", c.Name), c)
	}
	for _, e := range r.Events {
		limit := maxPayload
		if e.Lifetime != 0 {
			limit = maxLossyPayload
		}
		what := name("event", e.Name)
		if r.checkSize(what, "payload", &e.Payload.Layout, limit); e.Lifetime < 0 || e.Lifetime > time.Minute {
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
	r.checkSize(what, "value", t.Layout, min(t.MaxSize, MaxEntitySize))
	switch {
	case t.OwnerOnly && t.Visible != nil:
		r.fault(what, "it has two audiences")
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
		if refusal == "" || slices.Contains(builtIn[:], refusal) || refusal == TimedOut || slices.Contains(c.Refusals[:i], refusal) {
			r.fault(what, "refusal %q is empty, built in or repeated", refusal)
		}
	}
}

func (r *Rules) layOut() {
	l := &r.Layout
	l.add(&Trait{Name: "body", Layout: &bodies.Layout, Initial: bodies.Zero, Writer: ByPrediction, OwnerOnly: true})
	l.add(&Trait{Name: "pose", Layout: &poses.Layout, Initial: poses.Zero, OnCharacters: true})
	r.PoseFields.Append(&ownerPoses.Layout)
	for _, t := range r.Traits {
		if l.add(t); t.WithPose {
			r.PoseFields.Append(t.Layout)
		}
	}

	predicted, others := 0, 0
	for _, c := range r.Commands {
		count := &others
		if c.Predicted {
			count = &predicted
		}
		c.limits = *count
		*count++
	}
	if predicted > 0 {
		fields := schema.Integers(LimitWords * predicted)
		r.limits = &Trait{Name: "limits", Layout: fields, Initial: fields.Zero, Writer: ByPrediction, OwnerOnly: true}
		l.add(r.limits)
	}

	for what, traits := range map[string]Traits{"a character": l.OnCharacters, "the room": l.OnRoom} {
		if size := l.Size(traits); size > MaxEntitySize {
			r.fault(what, "its traits can take %d bytes together, over the limit of %d", size, MaxEntitySize)
		}
	}
	if size := l.Size(l.OwnerWritten); size > maxOwnerWritten {
		r.fault("a character", "the traits that its owner writes can take %d bytes together, over the limit of %d", size, maxOwnerWritten)
	}
}

// describe hashes everything on which the two ends must agree.
func (r *Rules) describe() {
	all := fmt.Appendf(nil, "%s %s %s", &Inputs.Layout, &bodies.Layout, &poses.Layout)
	add := func(name string, parts ...any) {
		text := fmt.Appendln([]byte(name), parts...)
		sum := sha256.Sum256(text)
		r.Declarations, all = append(r.Declarations, Declaration{name, [3]byte(sum[:3])}), append(all, text...)
	}
	for _, t := range r.Traits {
		add("trait "+t.Name, t.Layout, t.Initial, t.Writer, t.OwnerOnly, t.Visible != nil, t.OnCharacters, t.OnRoom, t.Interpolated, t.Rate, t.WithPose)
	}
	for _, c := range r.Commands {
		add("command "+c.Name, &c.Payload.Layout, &c.Reply.Layout, c.Predicted, c.Rate, c.Cooldown, c.Timeout, c.Window, c.Refusals, c.Targeted, c.Rewound)
	}
	for _, e := range r.Events {
		add("event "+e.Name, &e.Payload.Layout, e.Lifetime, e.Effect)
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
	sum := sha256.Sum256(all)
	r.Hash = [8]byte(sum[:8])
}
