package physics

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/bodies"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Contact is the start of a touch, as the room has it.
type Contact struct {
	Body Body
	// Other is a character or a body, or 0 for the level and its platforms.
	Other gait.Entity
	// Normal points from the other to the body.
	Point, Normal geom.Vec3
	// Speed is how fast they were closing, and Impulse how hard they pushed in that tick.
	Speed, Impulse float64
}

// OnContact adds an outcome, which runs on the room once for each touch of a body of the kind, or each entry into a sensor.
// A touch ends when the two are 5 cm apart. All of the level counts as one thing, and a body keeps track of 16.
func (k *Kind) OnContact(run func(r *gait.Room, c Contact)) {
	k.declare(run == nil, func(*world.Rules) {
		k.decl.Reports = true
		k.decl.OnContact = append(k.decl.OnContact, func(r *world.Room, c bodies.Contact) {
			run((*gait.Room)(r), Contact{Body{bodies.InRoom{Room: r}, c.Body.ID}, gait.Entity(c.Other), c.Point, c.Normal, c.Speed, c.Impulse})
		})
	})
}

// Impact is the start of a touch, as a client hears of it.
type Impact struct {
	// Body is 0 for one that the player has only just thrown. Other is as in [Contact].
	Body, Other gait.Entity
	Point       geom.Vec3
	Speed       float64
}

// Impacts is the effect that a kind's contacts play, for sounds and sparks.
type Impacts struct{ kind *Kind }

// Impacts declares that effect, whose name is the kind's with "-impact" added. A client that predicts
// a body plays its contacts at once, and any other hears of them from the room. Each is played once.
func (k *Kind) Impacts() *Impacts {
	k.declare(false, func(r *world.Rules) {
		if k.decl.Effect == 0 {
			r.Events = append(r.Events, &world.Event{Name: k.decl.Name + "-impact", Payload: &bodies.Impacts.Struct, Lifetime: bodies.EffectLifetime, Effect: true})
			k.decl.Effect, k.decl.Reports = len(r.Events), true
		}
	})
	return &Impacts{k}
}

// Listen calls f with each impact.
func (i *Impacts) Listen(v *gait.View, f func(Impact)) {
	guest := guestOf(v)
	if own := rulesOf(i.kind.game); own.Seal() != nil || own.Hash != guest.Stage().Rules.Hash {
		return // it is another game's
	}
	guest.Listen(i.kind.decl.Effect-1, func(subject int64, payload schema.Row) {
		var impact bodies.Impact
		bodies.Impacts.Unpack(payload, &impact)
		f(Impact{gait.Entity(subject), gait.Entity(impact.Other), impact.Point, impact.Speed})
	})
}
