package motor

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Support returns the height at which a character would stand if it were lowered from feet by at most depth.
func (p *Placer) Support(feet geom.Vec3, depth float64) (height float64, ok bool) {
	b := p.body(&move.State{Pos: feet, Crouched: true})
	b.focus(0, depth)
	ok = b.descend(depth, b.onStairs) != nothing
	return b.pos.Y, ok
}
