package nav

import (
	"math"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// LinkKind is a way of getting somewhere other than by walking. Kinds combine with | into sets.
type LinkKind uint8

// The kinds of link. The first three are found in the level, and any can be added to a [Map].
const (
	// Jump crosses a gap, or goes up a ledge.
	Jump LinkKind = 1 << iota
	// Drop walks off a ledge.
	Drop
	// Lift rides a platform.
	Lift
	// Ladder climbs, up or down.
	Ladder
	// Custom is the game's own, such as a teleporter.
	Custom

	// AllLinks is the set of every kind.
	AllLinks = Jump | Drop | Lift | Ladder | Custom
)

var linkNames = [...]string{"jump", "drop", "lift", "ladder", "custom"}

// String returns the names of the kinds, such as "jump,drop".
func (k LinkKind) String() string {
	var names []string
	for i, name := range linkNames {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ",")
}

// ParseLinkKind returns the kind with a name, or 0.
func ParseLinkKind(name string) LinkKind {
	for i, known := range linkNames {
		if name == known {
			return 1 << i
		}
	}
	return 0
}

// Link joins two places on the mesh that no walk need join.
type Link struct {
	Kind LinkKind
	// Name is empty for a link that was found, and not added.
	Name     string
	From, To geom.Vec3
	// BothWays lets it be taken from To as well. In a [Path], From is always the end that comes first.
	BothWays bool
	// Cost is what a search counts for it on top of its length, in metres.
	Cost float64
	// Platform is a lift's number in the level, from 1. Stand is where to stand on it, in its own frame.
	// That point is at Board when the lift is beside From, and at Alight when it is beside To.
	Platform             int
	Stand, Board, Alight geom.Vec3
}

// Leg is a link that a path takes.
type Leg struct {
	Link
	// At is the place of From in the path's points. To is the next.
	At int
}

// Leap returns a step's input for a [Jump] or a [Drop] that ends at a point. Each link was tested with this
// input, from rest at its From until the character had left the ground and landed. For a jump, add
// [move.Jump] until the character has left the ground and stopped rising.
func Leap(p *move.Params, s *move.State, to geom.Vec3) move.Input {
	in, way := move.Input{Buttons: move.Run}, to.Sub(s.Pos).Ground()
	distance, top := way.Len(), float64(p.RunSpeed*(1+s.Haste))
	if s.Run != 0 {
		top = float64(s.Run * (1 + s.Haste))
	}
	if distance == 0 || top <= 0 {
		return in
	}
	// No faster than it can stop from in the air, nor than would overshoot in a step at 20 Hz.
	speed := min(top, 10*distance)
	if braking := p.Acceleration * p.AirControl; braking > 0 {
		speed = min(speed, math.Sqrt(braking*distance))
	}
	in.Move = way.Scale(speed / top / distance)
	return in
}
