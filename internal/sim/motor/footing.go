package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/move"
)

// iceGrip is the acceleration that the most slippery ground allows, in metres a second squared.
const iceGrip = 5

// Footing is what the surface under a character does to it. It is looked up in each step, so it is no part of the state.
type Footing struct {
	Slippery float64
	// Conveyor is in the world's frame. A character's velocity is relative to it, as it is to a platform's.
	Conveyor geom.Vec2
}

// Footing returns what a character stands on. It is zero in the air.
func (p *Placer) Footing(s *move.State) Footing {
	b := p.body(s)
	return b.findFooting(s.Grounded)
}

func (b *body) findFooting(grounded bool) Footing {
	if !grounded || b.view.LevelOnly() {
		return Footing{}
	}
	probe, down := core(b.capsule()), geom.Vec3{Y: -minSnap}
	if !anyFooting(b.view.Near(collide.SweptBox(probe, down))) {
		return Footing{}
	}
	hit, _ := b.view.Sweep(probe, down)
	under, _ := b.view.Find(hit.Solid)
	return Footing{under.Surface.Slippery, under.Rotate(under.Surface.Conveyor).Ground()}
}

func anyFooting(solids []collide.Solid) bool {
	for i := range solids {
		if s := &solids[i].Surface; s.Slippery != 0 || s.Conveyor != (geom.Vec3{}) {
			return true
		}
	}
	return false
}

// Grip returns the acceleration that is left of one on the footing. As in the parameters, 0 is no limit.
func (f Footing) Grip(acceleration float64) float64 {
	if f.Slippery == 0 {
		return acceleration
	}
	// The times that each would take to reach a speed add up.
	seconds := float64(f.Slippery*f.Slippery) / iceGrip
	if acceleration > 0 {
		seconds += 1 / acceleration
	}
	return 1 / seconds
}

// changeConveyor converts the velocity when the body gets on or off a conveyor.
func (b *body) changeConveyor() {
	left := b.footing.Conveyor.Sub(b.findFooting(b.grounded).Conveyor)
	if left == (geom.Vec2{}) {
		return
	}
	b.vel = b.vel.Add(left.AtHeight(0))
	if !b.grounded {
		b.drift = b.drift.Add(left)
	}
}
