package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
)

// Route is a character's progress along its last path.
type Route struct {
	ID      uint32
	Walking bool
	motor.Progress
	// Faces says that it faces the way that it walks or walked, and not where its input looks.
	// Once it has stopped, that lasts until the input's yaw is no longer Look.
	Faces bool
	Look  float64 `gait:"angle=65536"`
	// Stage is how far it has got with a link, such as a jump or a lift. It is 0 between links.
	Stage uint8 `gait:"0..4" since:"2"`
}

// Pilot may replace the input of a character's steps, as walking a path does.
type Pilot interface {
	Steer(*Step)
	// Climb is asked in a step on a link. It returns the velocity of a character that is on a ladder.
	Climb(*Step) (geom.Vec3, bool)
}
