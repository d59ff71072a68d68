package lab

import (
	"time"

	"github.com/gaitnet/gait/internal/debug/determinism"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Finding reports predicted code that gave two different results from the same state.
type Finding struct {
	// Code names it, as in: system "dash".
	Code   string `json:"code"`
	Entity int64  `json:"entity"`
	Tick   int64  `json:"tick"`
	// Trait is the trait that differed. It may also be body (the character's), rigid (a rigid body), result (what the code returned), step, or an effect's name.
	Trait string `json:"trait"`
	Field string `json:"field"`
	// First and Again are the two values.
	First   string  `json:"first"`
	Again   string  `json:"again"`
	Suspect Suspect `json:"suspect"`
}

// String says what differed, and what may be done about it.
func (f Finding) String() string { return determinism.Finding(f).String() }

// Suspect is the likely cause of a [Finding], guessed from how the result varies.
type Suspect = determinism.Suspect

// The suspects.
const (
	WallClock     = determinism.Clock
	GlobalRandom  = determinism.Random
	MapOrder      = determinism.MapOrder
	RandomOrMap   = determinism.RandomOrMap   // one of those two
	OwnVariable   = determinism.OwnVariable   // outside a trait, and changed by this code
	OtherVariable = determinism.OtherVariable // outside a trait, and changed by other code
)

// clockPatience is how long the check waits to see if a finding depends on the clock. It covers one that counts whole seconds.
const clockPatience = 1100 * time.Millisecond

// determinismCheck reruns predicted code, and collects what differs.
type determinismCheck struct {
	off      bool
	checker  *determinism.Checker // nil until there is a room to watch
	findings []Finding
}

// watch starts checking a room's steps and its players', or moves the check to a room that has taken over.
func (d *determinismCheck) watch(stage *world.Stage, players []*player) (err error) {
	if d.off {
		return nil
	}
	if d.checker != nil {
		stage.Watcher = d.checker
		return nil
	}
	d.checker, err = determinism.Watch(stage, clockPatience, func(f determinism.Finding) { d.findings = append(d.findings, Finding(f)) })
	// A client runs each step before the room does, and in the lab it shares the game's variables with the room.
	for _, p := range players {
		if own := p.guest().Stage(); own.Rules == stage.Rules {
			own.Watcher = stage.Watcher
		}
	}
	return err
}
