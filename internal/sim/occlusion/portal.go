package occlusion

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

// portal leads out of a region, through some part of a box. It is small because a search spends most of its time waiting for memory.
type portal struct {
	to *region
	// only is the one player for whom it is open, or 0 for all, or else narrowOnly.
	only         int64
	centre, half [3]float32
}

// narrowOnly marks a portal that is open only to sight, and to what is small.
const narrowOnly = -1

func newPortal(o *opening, to *region) portal {
	p := portal{to: to, only: o.builder}
	if o.narrow && o.builder == 0 {
		p.only = narrowOnly
	}
	lo, hi := o.box.Min, o.box.Max
	for axis, side := range [...]span{{lo.X, hi.X}, {lo.Y, hi.Y}, {lo.Z, hi.Z}} {
		p.centre[axis] = float32((side.lo + side.hi) / 2)
		half := max(side.hi-float64(p.centre[axis]), float64(p.centre[axis])-side.lo)
		p.half[axis] = math.Nextafter32(float32(half), math.MaxFloat32)
	}
	return p
}

func (p *portal) admits(player int64) bool { return p.only <= 0 || p.only == player }

func (p *portal) box() (centre, half geom.Vec3) {
	return geom.Vec3{X: float64(p.centre[0]), Y: float64(p.centre[1]), Z: float64(p.centre[2])},
		geom.Vec3{X: float64(p.half[0]), Y: float64(p.half[1]), Z: float64(p.half[2])}
}
