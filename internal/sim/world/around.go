package world

import "github.com/gaitnet/gait/geom"

// Surroundings is the bodies that a step can read and change. Its changes are kept in a list until the step is over.
type Surroundings interface {
	// Seated reports whether the character is in a seat, which then moves it.
	Seated() bool
	// Changes counts the changes so far, and Undo takes back all but so many.
	Changes() int
	Undo(keep int)

	// The rest is for a [Watcher].

	// Changed appends the bodies as each change left them.
	Changed(to []BodyChange) []BodyChange
	// Keep returns a copy that later steps leave alone. It reuses the memory of an earlier one, which may be nil.
	Keep(reuse Kept) Kept
}

// Kept is a copy of some surroundings.
type Kept interface {
	// Restore returns them as they were when they were kept, on a stage.
	Restore(*Stage) Surroundings
}

// Pusher is the surroundings of a body's own step, in which the one part is [BodyForces].
type Pusher interface {
	Surroundings
	// Push runs the game's forces.
	Push()
}

// BodyChange is all of a body that predicted code can set.
type BodyChange struct {
	// Entity is 0 for one that is thrown.
	Entity         int64
	Kind           uint32
	Pos            geom.Vec3
	Rot            geom.Quat
	Velocity, Spin geom.Vec3
	Holder         int64
	Riders         [8]struct {
		Entity  int64
		Leaving bool
	}
}
