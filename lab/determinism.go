package lab

import (
	"time"

	"github.com/gaitnet/gait/internal/determinism"
)

// Finding is predicted code that gave two results from one state. It names the
// code, the trait and field, both values, and what it looks like.
type Finding = determinism.Finding

// Suspect is what a [Finding] looks like: a guess from how the result varies.
type Suspect = determinism.Suspect

// The suspects.
const (
	WallClock     = determinism.Clock
	GlobalRandom  = determinism.Random
	MapOrder      = determinism.MapOrder
	RandomOrMap   = determinism.RandomOrMap
	OwnVariable   = determinism.OwnVariable
	OtherVariable = determinism.OtherVariable
)

// clockPatience is how long the check watches a finding for signs of a clock. It covers one that counts seconds.
const clockPatience = 1100 * time.Millisecond

func (l *Lab) startChecking() (err error) {
	if l.options.Unchecked {
		return nil
	}
	stage := l.host().Stage()
	if l.checker != nil { // a new room has taken over
		stage.Watcher = l.checker
		return nil
	}
	l.checker, err = determinism.Watch(stage, clockPatience, func(f Finding) { l.findings = append(l.findings, f) })
	// A client runs each step first, and here it shares the game's variables with the room.
	for _, p := range l.players {
		if own := p.guest().Stage(); own.Rules == stage.Rules {
			own.Watcher = stage.Watcher
		}
	}
	return err
}

// Linger sleeps in real time, and then runs the saved steps again. A run is over too soon for
// a clock that counts seconds to change, and this finds code that reads one.
func (l *Lab) Linger(d time.Duration) {
	if l.checker != nil {
		l.checker.Linger(d)
	}
}
