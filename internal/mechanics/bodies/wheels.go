package bodies

import "github.com/gaitnet/gait/geom"

// Wheels is what holds a kind's bodies off the ground.
type Wheels interface {
	// Include grows a body's box to hold all that its wheels can feel.
	Include(b *Body, box geom.Box) geom.Box
	// Roll follows the kind's forces, and may wake a body. If it reports that the body stands on
	// its wheels, it has applied gravity too: only then can the two balance exactly, and the body sleep.
	Roll(*Forces) (standing bool)
}

// Meets reports whether another body is solid to this one.
func (b *Body) Meets(other *Body) bool {
	return !other.Sensor && other.Layer&b.Mask != 0 && other.Mask&b.Layer != 0
}
