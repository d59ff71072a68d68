package bodies

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

// MaxThrows is the most bodies that one step can throw.
const MaxThrows = 4

// Around is the bodies within one character's reach, as its step sees them: a [world.Surroundings], and an [Access].
type Around struct {
	declared *Declared
	scene    *contact.Scene
	self     *contact.Member
	near     []*contact.Member
	// changes holds changed copies, oldest first. One with no ID is thrown.
	changes []Body
}

// Seated implements world.Surroundings.
func (a *Around) Seated() bool { return a.self.Character.Seated }

// Changes implements world.Surroundings.
func (a *Around) Changes() int { return len(a.changes) }

// Undo implements world.Surroundings.
func (a *Around) Undo(keep int) { a.changes = a.changes[:keep] }

// Scene implements Access.
func (a *Around) Scene() *contact.Scene { return a.scene }

// Write implements Access.
func (a *Around) Write(b *Body) { a.changes = append(a.changes, *b) }

// Read implements Access. A body that is at another tick is out of reach.
func (a *Around) Read(id int64) *Body {
	for i := range slices.Backward(a.changes) {
		if a.changes[i].ID == id && id != 0 {
			return &a.changes[i]
		}
	}
	for _, m := range a.near {
		if m.ID == id && (m.Due || m.Dormant) {
			return bodyOf(m)
		}
	}
	return nil
}

// Character implements Access. A step acts for its own character alone.
func (a *Around) Character(id int64) (*contact.Member, []*contact.Member) {
	if id != a.self.ID {
		return nil, nil
	}
	return a.self, a.near
}

// Near returns the bodies whose surface is within a distance of the step's character, and not behind a wall, nearest first.
func (a *Around) Near(s *world.Step, reach float64) (found []*Body) {
	if !(reach >= 0) {
		return nil
	}
	own := motor.Capsule(&s.Params, &s.SeeBody().State)
	middle, gaps := own.Feet.Add(geom.Vec3{Y: float64(own.Height / 2)}), map[*Body]float64{}
	for _, m := range a.near {
		b := a.Read(m.ID)
		if b == nil {
			continue
		}
		touch, ok := b.Overlap(widened(own, min(reach, contact.MaxReach)))
		if !ok {
			continue
		}
		// The line stops short of the body, which may lie against a wall or on the floor.
		if around := a.walls(s, m.ID); !around.between(middle, touch.Point.Lerp(middle, 0.02)) {
			found, gaps[b] = append(found, b), -touch.Depth
		}
	}
	slices.SortStableFunc(found, func(p, q *Body) int { return cmp.Compare(gaps[p], gaps[q]) })
	return found
}

// walls returns those round the character, apart from one body.
func (a *Around) walls(s *world.Step, except int64) walls {
	return walls{s.Solids, s.Tick, a.near, func(b *Body) bool { return b.ID != except && b.Walls(a.self.ID) }}
}

// widened returns a capsule that is larger by a margin all round.
func widened(c level.Capsule, by float64) level.Capsule {
	c.Feet.Y, c.Radius, c.Height = c.Feet.Y-by, c.Radius+by, c.Height+by+by
	return c
}

// Throw makes a body at the end of the step, and reports whether it will. It starts on the character's side of any wall.
func (a *Around) Throw(s *world.Step, spec Spec, state rigid.State) bool {
	spec.Thrown = contact.Origin{By: a.self.ID, Tick: s.Tick}
	for i := range a.changes {
		if a.changes[i].ID == 0 {
			spec.Thrown.Number++
		}
	}
	if spec.Thrown.Number == MaxThrows {
		return false
	}
	b, err := a.declared.New(s.Stage, spec, state)
	if err != nil {
		return false
	}
	if body := s.SeeBody(); !body.Attached {
		own := motor.Capsule(&s.Params, &body.State)
		radius := min(b.Shape.Radius(), float64(0.9*own.Radius))
		from := own.Feet.Add(geom.Vec3{Y: geom.Clamp(b.Pos.Y-own.Feet.Y, own.Radius, own.Height-own.Radius)})
		ball, way := level.Capsule{Feet: from.Sub(geom.Vec3{Y: radius}), Radius: radius}, b.Pos.Sub(from)
		around := a.walls(s, 0)
		if share := around.sweep(ball, way); share < 1 {
			b.Pos = from.Add(way.Scale(share))
		}
	}
	b.Ignore = a.self.ID
	b.Changed()
	a.Write(b)
	return true
}
