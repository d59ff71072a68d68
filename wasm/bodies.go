package wasm

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
)

// bodies is a frame's rigid bodies. What never changes about one is in its model, which is sent once.
type bodies struct {
	Added   []model
	Dropped []int
	Drawn   []body
	// Riders has an entity, or 0, for each seat of each body in turn.
	Riders []int64
}

type model struct {
	ID       int
	Kind     declared
	Name     string
	Compound bool
	Parts    []world.ShapePart
}

// A body holds only float64s, as a character does.
type body struct {
	Key, Entity, Model        float64
	Pos                       geom.Vec3
	Rotation                  geom.Quat
	Velocity                  geom.Vec3
	Tick                      float64
	Asleep, Predicted, Sensor flag
	Cut, Holder, Seats        float64
	ThrownBy, ThrownAt        float64
}

func (bs *bodies) set(from *binding.Bodies) {
	bs.Added, bs.Dropped, bs.Drawn, bs.Riders = nil, from.Dropped, bs.Drawn[:0], bs.Riders[:0]
	for _, m := range from.Added {
		bs.Added = append(bs.Added, model{m.ID, refer(m.Kind), m.Name, m.Compound, m.Parts})
	}
	for i := range from.All {
		b := &from.All[i]
		bs.Drawn = append(bs.Drawn, body{
			float64(b.Key), float64(b.Entity), float64(b.Model.ID), b.Pos, b.Rot, b.Velocity, float64(b.At.Tick) + b.At.Fraction,
			flagOf(b.Asleep), flagOf(b.Predicted), flagOf(b.Sensor), float64(b.Cut), float64(b.Holder), float64(len(b.Riders)),
			float64(b.ThrownBy), float64(b.ThrownAt),
		})
		bs.Riders = append(bs.Riders, b.Riders...)
	}
}
