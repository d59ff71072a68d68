package paths

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Swerve is the part of an input that takes a character round others as it walks a path. Whoever makes the
// input chooses it. It can do nothing that a player's keys could not, so the room takes a client's on trust.
type Swerve struct {
	// Aside says that Move replaces what the path asks for, and Stop ends the walk here.
	Aside, Stop bool
	Move        geom.Vec2 `gait:"-1..1,step=1/250"`
	// Next is a later point of the path to head for, or 0.
	Next uint16 `gait:"0..512"`
}

// swerves is the codec of the end of an input.
var swerves = schema.Must[swerveFields]()

type swerveFields struct {
	PathSwerve Swerve `wire:"group" since:"2"`
}

// swerveOf returns an input's swerve.
func swerveOf(input schema.Row) Swerve {
	var fields swerveFields
	swerves.Unpack(input[len(input)-swerves.Len():], &fields)
	return fields.PathSwerve
}

// setSwerve rounds a swerve into an input.
func setSwerve(input schema.Row, s Swerve) {
	swerves.Pack(&swerveFields{s}, input[len(input)-swerves.Len():])
}

// Seal implements world.Sealer.
func (*Declared) Seal(r *world.Rules) { r.Input.Append(&swerves.Layout) }
