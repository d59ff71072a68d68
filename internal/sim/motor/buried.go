package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/move"
)

// Unbury puts a character in the nearest free place, if a solid has come into being around it. Both ends
// do so in the step, so a solid that the client has heard of causes no correction even then.
func (p *Placer) Unbury(s *move.State) Crush {
	return p.takeOut(s, p.view.Burying(Capsule(&p.params, s)))
}

// takeOut puts a character in the nearest place that is free of a Filled solid. With [collide.Level] it does nothing.
func (p *Placer) takeOut(s *move.State, in collide.ID) Crush {
	if in == collide.Level {
		return Crush{}
	}
	free, ok := p.nearestFree(s.Pos, false)
	if !ok {
		free = p.above(s.Pos)
	}
	if !p.limits.Contains(free) || !ok && free == s.Pos {
		return Crush{Platform: int(in), Trapped: true}
	}
	put := p.Place(free, 0)
	s.Pos, s.Vel, s.Grounded, s.Crouched, s.Platform, s.Local = put.Pos, put.Vel, put.Grounded, put.Crouched, put.Platform, put.Local
	s.Warps++
	return Crush{}
}

// above returns the first place over a character that no solid buries, for one that is too deep inside to search a way out.
func (p *Placer) above(pos geom.Vec3) geom.Vec3 {
	for {
		solid, buried := p.view.Find(p.view.Burying(Capsule(&p.params, &move.State{Pos: pos})))
		if !buried {
			return pos
		}
		pos.Y = solid.Reach.Max.Y
	}
}
