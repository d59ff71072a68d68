// Package determinism checks that a game's predicted code depends on nothing but its step.
//
// The state is saved before each part of a step. The part is then run again from that, on a step
// of the checker's own: at once, on the next tick and, for some samples, for as long as the room lasts.
package determinism

import (
	"fmt"
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// A run's shape is the set of things that it changed. Each part keeps its first run of
	// each shape, up to maxShapes, and its latest maxRecent runs that are recentGap ticks apart.
	maxShapes, maxRecent, recentGap = 24, 8, 20
	// firstRepeats is how often a run of a new shape is repeated. A map of two keys keeps its order 7 times in 8.
	firstRepeats = 96
	// keptPerTick is how many kept samples run again on each tick.
	keptPerTick = 4
	// maxPending bounds the samples that wait for the next tick, should the ticks go back.
	maxPending = 4096
)

// Finding is a part that gave two results from one state. Each part has one at most.
type Finding struct {
	// Code names the part, as in: system "dash".
	Code   string
	Entity int64
	Tick   int64
	// Trait may also be body (the character's), rigid (a rigid body), result (what the code returned), step, or the name of an effect.
	Trait string
	Field string
	// First and Again are the two values.
	First   string
	Again   string
	Suspect Suspect
}

func (f Finding) String() string {
	return fmt.Sprintf("%s is not deterministic: for entity %d at tick %d it made %s.%s %s, and from the same state %s. It looks like %s",
		f.Code, f.Entity, f.Tick, f.Trait, f.Field, f.First, f.Again, f.Suspect.advice())
}

// Checker is a world.Watcher.
type Checker struct {
	report   func(Finding)
	patience time.Duration
	rules    *world.Rules
	step     *world.Opaque[world.Step]

	histories map[world.Part]*history
	tick      int64
	// running is the sample of the part that is running now, if any.
	running *sample
	// pending samples are run once more on the next tick, and then become spare memory.
	pending, spare []*sample
	// kept samples are run again in turn, for as long as the room lasts.
	kept     []*sample
	nextKept int

	start, again Outcome
	fields       [2][]Field
}

// history is what is known of one part.
type history struct {
	// found says that the part has been reported.
	found  bool
	shapes []uint64
	recent []*sample
}

// sample is one run of a part.
type sample struct {
	*history
	part   world.Part
	before world.Saved
	after  Outcome
}

// Watch starts checking a stage's steps. Once it has found something, it may
// sleep for about patience, to see whether time alone changes the result.
func Watch(stage *world.Stage, patience time.Duration, report func(Finding)) (*Checker, error) {
	c := &Checker{report: report, patience: patience, rules: stage.Rules, histories: map[world.Part]*history{}}
	stage.Watcher = c
	return c, c.copyStage(stage)
}

func (c *Checker) copyStage(stage *world.Stage) (err error) {
	own := *stage
	own.Watcher, own.Solids = nil, stage.Solids.Fork() // Load replaces its drives
	c.step, err = world.NewStep(&own)
	return err
}

// Restart drops the saved steps, which belong to another level.
func (c *Checker) Restart(stage *world.Stage) {
	_ = c.copyStage(stage) // its parameters have been accepted before
	c.running, c.pending, c.kept, c.nextKept = nil, nil, nil, 0
	for _, r := range c.histories {
		r.shapes, r.recent = nil, nil
	}
}

// Before saves the state.
func (c *Checker) Before(s *world.Step, p world.Part) {
	key := world.Part{Kind: p.Kind, Index: p.Index, Name: p.Name}
	r := c.histories[key]
	if r == nil {
		r = new(history)
		c.histories[key] = r
	}
	// A client may still be on the last level.
	c.running = nil
	if r.found || s.Level != world.Open(c.step).Level {
		return
	}
	if n := len(c.spare) - 1; n >= 0 {
		c.running, c.spare = c.spare[n], c.spare[:n]
	} else {
		c.running = new(sample)
	}
	c.running.history, c.running.part = r, p
	s.Save(&c.running.before)
	c.start.Take(s)
}

// After runs the part again, and at the start of a new tick some earlier ones.
func (c *Checker) After(s *world.Step, p world.Part) {
	if (p.Kind == world.StepStart || p.Kind == world.BodyForces) && (s.Tick > c.tick || len(c.pending) > maxPending) {
		c.tick = s.Tick
		c.revisit(keptPerTick, "")
	}
	run := c.running
	c.running = nil
	if run == nil {
		return
	}
	run.after.Take(s)
	run.after.effects = slices.Delete(run.after.effects, 0, len(c.start.effects)) // earlier parts played those
	c.check(run, OwnVariable)

	switch r, shape := run.history, c.shape(&run.after); {
	case len(r.shapes) < maxShapes && !slices.Contains(r.shapes, shape):
		r.shapes, c.kept = append(r.shapes, shape), append(c.kept, run)
		for range firstRepeats {
			c.check(run, OwnVariable)
		}
	case len(r.recent) == 0 || s.Tick >= r.recent[len(r.recent)-1].before.Tick+recentGap:
		r.recent = append(r.recent, run)
		if len(r.recent) <= maxRecent {
			c.kept = append(c.kept, run)
			break
		}
		oldest := r.recent[0]
		r.recent, c.kept[slices.Index(c.kept, oldest)] = slices.Delete(r.recent, 0, 1), run
		c.pending = append(c.pending, oldest)
	default:
		c.pending = append(c.pending, run)
	}
}

// shape sums up which things a run changed, as a stand-in for the branches that it took.
func (c *Checker) shape(o *Outcome) (sum uint64) {
	add := func(changed bool) {
		sum *= 3
		if changed {
			sum++
		}
	}
	for i, word := range o.row {
		add(word != c.start.row[i])
	}
	for _, changed := range [...]bool{o.Body != c.start.Body, o.Step != c.start.Step, o.Result != world.Answer{}, o.refusal != "", len(o.effects) > 0} {
		add(changed)
	}
	add(!slices.Equal(o.bodies, c.start.bodies))
	return sum
}

// revisit runs the last tick's samples again, and so many of the kept ones.
func (c *Checker) revisit(kept int, known Suspect) {
	for _, run := range c.pending {
		c.check(run, known)
	}
	c.pending, c.spare = c.pending[:0], append(c.spare, c.pending...)
	for range min(kept, len(c.kept)) {
		c.nextKept = (c.nextKept + 1) % len(c.kept)
		c.check(c.kept[c.nextKept], known)
	}
}

// Finish runs every sample again. Call it between ticks.
func (c *Checker) Finish() { c.revisit(len(c.kept), "") }

// Linger runs the samples before and after sleeping. Any that differs only afterwards reads the clock.
func (c *Checker) Linger(d time.Duration) {
	c.Finish()
	sleep(d)
	c.revisit(len(c.kept), Clock)
}

func sleep(d time.Duration) { time.Sleep(d) } //nolint:forbidigo // Only real time can show that code reads the clock.

// rerun leaves the outcome in c.again. The first run did not panic, so one that does has another outcome.
func (c *Checker) rerun(run *sample) {
	s := world.Open(c.step)
	defer func() {
		c.again.Take(s)
		if recover() != nil {
			c.again.refusal = "a panic"
		}
	}()
	s.Load(&run.before)
	world.RunPart(c.step, run.part)
}

// check reports a sample if it now gives another result. The likely suspect is
// blamed unless further runs point to another.
func (c *Checker) check(run *sample, likely Suspect) {
	if run.found || run.before.Stale() {
		return
	}
	c.rerun(run)
	if run.after.same(&c.again) {
		return
	}
	first, again := run.after.Fields(c.rules, c.fields[0][:0]), c.again.Fields(c.rules, c.fields[1][:0])
	c.fields = [2][]Field{first, again}
	for i, f := range first {
		if f.Equal(again[i].Value) {
			continue
		}
		run.found = true
		finding := Finding{
			Code: c.rules.PartName(run.part), Entity: run.before.Entity, Tick: run.before.Tick,
			Trait: f.Of, Field: f.Name, First: f.String(), Again: again[i].String(),
		}
		finding.Suspect = diagnose(c.reader(run, i), c.patience, likely)
		c.report(finding)
		return
	}
}

// reader returns a function that runs a sample, and gives one of its fields.
func (c *Checker) reader(run *sample, field int) func() float64 {
	return func() float64 {
		c.rerun(run)
		fields := c.again.Fields(c.rules, c.fields[1][:0])
		c.fields[1] = fields
		return fields[min(field, len(fields)-1)].Number
	}
}
