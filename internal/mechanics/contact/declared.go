// Package contact steps together the characters and bodies that can touch, and has clients predict those near them.
//
// Both ends step a [Scene], one tick at a time. The room sorts its members into groups that share a tick, and sends each
// player the exact state of its neighbourhood, with the inputs that others have queued. Characters block each other
// here. Bodies are another mechanic's, which a game may leave out.
package contact

import (
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Declared is the mechanic in a game's rules. Every game has it, as blocking is a room's setting.
type Declared struct {
	// Rule, if set, says whether two characters block each other. The lower entity comes first.
	Rule func(r *world.Room, a, b int64) bool
	// Bodies is nil in a game that has none.
	Bodies Bodies
}

// Settings are a room's.
type Settings struct{ Blocking bool }

// Bodies is a game's declarations of them.
type Bodies interface {
	// Layout is that of a body's exact state.
	Layout() *schema.Layout
	// Budget returns how many a client predicts at most, and within what distance it predicts those that could not touch it soon.
	Budget() (count int, radius float64)
	// StartPredicting returns a client's solver.
	StartPredicting(*Client) Solver
}

// Solver moves the bodies of one scene. In each tick, its methods are called in this order.
type Solver interface {
	// NewBody returns one for a state to be unpacked into.
	NewBody() Body
	// Prepare comes before the characters' steps, and says which are Seated.
	Prepare()
	// Around returns what a character's step may read and change, and AfterStep carries out those changes.
	Around(*Member) world.Surroundings
	AfterStep(*Member)
	// Solve steps the bodies, and moves the characters that those carry or run into.
	Solve()
}

const (
	// MaxReach is the furthest from a character that its step can find a body, in metres.
	MaxReach = 3
	// MaxBudget is the most bodies that a game may have a client predict, and maxCharacters the other characters that one does.
	MaxBudget, maxCharacters = 128, 12
)
