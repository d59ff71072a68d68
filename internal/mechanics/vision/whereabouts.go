package vision

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/occlusion"
)

// whereabouts is all the places where a character's eye, or its body, may be for the next while.
type whereabouts struct {
	// zones has one around the character, and then one for each exit that it could be teleported to. With none, it may be anywhere.
	zones []zone
}

// zone is a cylinder that something stays inside, from where it starts.
type zone struct {
	mover  occlusion.Mover
	starts [2]geom.Vec3
	// fits start with the tight one. The others are looser in the way that the character is going, so that what is proved of them lasts a while.
	fits [len(slacks)]fit
}

const tight = 0

// slacks has how long each fit should last, in seconds.
var slacks = [...]float64{0, 0.06, 0.16, 0.35}

type fit struct {
	occlusion.Cylinder
	filled bool
	reach  occlusion.Reach
}

// reach returns that of a fit, which is worked out when it is first needed.
func (z *zone) reach(space *occlusion.Space, which int) *occlusion.Reach {
	f := &z.fits[which]
	if !f.filled {
		mover := z.mover
		mover.Starts = z.starts[:len(mover.Starts)]
		space.Fill(&f.reach, f.Cylinder, mover)
		f.filled = true
	}
	return &f.reach
}
