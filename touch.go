package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// Touch is where a character, a ray or a sweep meets something solid.
type Touch struct {
	// Normal points out of the surface, towards what met it.
	Point, Normal geom.Vec3
	// Distance is how far a ray or a sweep went.
	Distance float64
	Kind     TouchKind
	// Name is that of a platform, or of a part of the level.
	Name string
	// Entity is a body or a character.
	Entity Entity
	// Solid is one that was added in play.
	Solid   SolidID
	Surface level.Surface
}

// TouchKind says what was touched.
type TouchKind uint8

// The kinds of touch.
const (
	LevelTouch     TouchKind = iota // the fixed level, or a part of it
	PlatformTouch                   // a platform or a door
	SolidTouch                      // a solid that was added in play
	BodyTouch                       // a body of package physics
	CharacterTouch                  // a character that blocks this one
)

// Ground returns what the character stands on. On the edge of a stair, the normal is the tread's.
func (s *Step) Ground() (Touch, bool) { return s.first(s.open().Ground(), 0) }

// Walls returns those that the character's last move ran into or ended against: before the move,
// that is the last step's. A slope that is too steep to walk is a wall, and a stair that it can climb is not.
func (s *Step) Walls() (walls []Touch) {
	for _, t := range s.open().Touches() {
		if !t.IsCeiling() {
			walls = append(walls, touchOf(s.open().Stage, &t, 0))
		}
	}
	return walls
}

// Ceiling is like [Step.Walls], for a surface that is within 45° of straight overhead.
func (s *Step) Ceiling() (Touch, bool) {
	for _, t := range s.open().Touches() {
		if t.IsCeiling() {
			return touchOf(s.open().Stage, &t, 0), true
		}
	}
	return Touch{}, false
}

// Capsule returns the character's shape, where it is.
func (s *Step) Capsule() level.Capsule {
	return motor.Capsule(&s.open().Params, &s.open().SeeBody().State)
}

// Ray returns the first thing between two points that would stop the character, as of this step's tick.
// It finds bodies and blocking characters only within 3 m of the character, as its client may know no others.
func (s *Step) Ray(from, to geom.Vec3) (Touch, bool) {
	return s.Sweep(level.Capsule{Feet: from}, to.Sub(from))
}

// Sweep is [Step.Ray] for an upright capsule that moves by delta. One with no height is a ball.
func (s *Step) Sweep(c level.Capsule, delta geom.Vec3) (Touch, bool) {
	return s.first(s.open().Cast(c, delta), delta.Len())
}

func (s *Step) first(found []motor.Touch, length float64) (Touch, bool) {
	if len(found) == 0 {
		return Touch{}, false
	}
	return touchOf(s.open().Stage, &found[0], length), true
}

// Ray returns the first solid thing between two points, as of the room's tick. It finds bodies at any
// distance, and no characters: for those, use a [Sight].
func (r *Room) Ray(from, to geom.Vec3) (Touch, bool) {
	return r.Sweep(level.Capsule{Feet: from}, to.Sub(from))
}

// Sweep is [Room.Ray] for an upright capsule that moves by delta. One with no height is a ball.
func (r *Room) Sweep(c level.Capsule, delta geom.Vec3) (Touch, bool) {
	stage, now := r.host().Stage(), r.host().Now()
	var bodies motor.Prober
	if world.Find[contact.Declared](stage.Rules).Bodies != nil {
		bodies = authority.Query[motor.Prober](r.context())
	}
	t, ok := motor.Cast(stage.Solids.At(timeline.Moment{Tick: now}), bodies, c, delta)
	if !ok {
		return Touch{}, false
	}
	return touchOf(stage, &stage.Identified(t)[0], delta.Len()), true
}

// touchOf describes what a cast of some length has found.
func touchOf(stage *world.Stage, found *motor.Touch, length float64) Touch {
	t := Touch{Point: found.Point, Normal: found.Normal, Distance: float64(found.Fraction * length), Entity: Entity(found.Entity), Surface: found.Surface}
	switch part, isPart := found.Solid.Part(); {
	case found.Character:
		t.Kind = CharacterTouch
	case found.Entity != 0:
		t.Kind = BodyTouch
	case isPart:
		t.Name = stage.Level.Pieces()[part].Name
	case int(found.Solid) > len(stage.Level.Platforms()):
		t.Kind, t.Solid = SolidTouch, SolidID(found.Built)
	case found.Solid != collide.Level:
		t.Kind, t.Name = PlatformTouch, stage.Solids.Platforms.Name(int(found.Solid))
	}
	return t
}
