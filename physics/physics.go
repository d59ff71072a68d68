// Package physics adds rigid bodies to a game: balls, crates, grenades and vehicles. The room steps them with the
// characters, and each client predicts those near its player, so a kick or a bump shows at once on any link.
//
// A game declares a [Kind] of body, and spawns some in the room:
//
//	ball := physics.NewKind(g, "ball", physics.Sphere(0.5), physics.Bounce(0.6))
//	g.OnLevel(func(r *gait.Room) { ball.Spawn(r, physics.State{Pos: geom.Vec3{Y: 2}}) })
//
// Characters push bodies and stand on them with no more code. To kick, grab, throw or
// board one, find it from a predicted command's [gait.Step]:
//
//	if b, ok := ball.Nearest(s, 1); ok {
//		b.Impulse(s.Facing().Scale(12).AtHeight(3))
//	}
//
// A body is an entity: it can have traits, and [gait.Room.Despawn] removes it. A client draws what [Drawn] yields.
// A game that does not import this package links none of it.
package physics

import (
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/internal/sim/world"
)

// The limits. A room may have as many bodies as its settings allow entities.
const (
	// MaxSpeed is what a body is held to, in metres a second.
	MaxSpeed = rigid.MaxSpeed
	// MaxSpin is the same in radians a second.
	MaxSpin = rigid.MaxSpin
	// MaxReach is how far from its character a step can find a body, in metres.
	MaxReach = contact.MaxReach
	// MaxSeats is for one body.
	MaxSeats = bodies.MaxSeats
)

// Settings apply to all of a game's bodies. Start from [DefaultSettings].
type Settings struct {
	// A client predicts up to Predicted bodies, nearest first: those that could touch its player soon,
	// those within Radius metres, and those that could touch any of these. The rest are interpolated.
	// In a room with blocking, it predicts the characters within Radius too.
	Predicted int
	Radius    float64
	// Mass is a character's, in kilograms. Strength is the force with which it pushes, and the weight that it can lift, in newtons.
	Mass, Strength float64
}

// DefaultSettings returns 48 Predicted bodies, a Radius of 10, a Mass of 80 and a Strength of 1,000.
func DefaultSettings() Settings { return Settings(bodies.DefaultSettings) }

// Use is a plugin that gives a game bodies. One that declares a [Kind] or calls [Tune] has them already.
func Use(g *gait.Game) { declare(g, "physics", func(*world.Rules, *bodies.Declared) {}) }

// Tune sets a game's settings.
func Tune(g *gait.Game, s Settings) {
	for _, err := range [...]error{
		within("Predicted", float64(s.Predicted), 1, contact.MaxBudget), within("Radius", s.Radius, 0, 1000),
		within("Mass", s.Mass, 1, 1e6), within("Strength", s.Strength, 0, 1e9),
	} {
		if err != nil {
			rulesOf(g).Fault("physics.Tune", err)
		}
	}
	declare(g, "physics.Tune", func(_ *world.Rules, d *bodies.Declared) { d.Settings = bodies.Settings(s) })
}

func rulesOf(g *gait.Game) *world.Rules { return world.Open((*world.Game)(g)) }

func declare(g *gait.Game, what string, change func(*world.Rules, *bodies.Declared)) {
	r := rulesOf(g)
	r.Declare(what, func() { change(r, bodies.Declare(r)) })
}

func within(name string, value, least, most float64) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %g: it must be from %g to %g", name, value, least, most)
}
