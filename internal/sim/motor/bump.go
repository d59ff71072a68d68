package motor

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// bump is where the feet were when a move first ran into a wall or a ceiling.
type bump struct {
	hit  bool
	feet geom.Vec3
}

func (b *bump) note(feet geom.Vec3) {
	if !b.hit {
		*b = bump{true, feet}
	}
}

// since returns the bump as it is kept in the state of a character that has ended up at feet.
func (b *bump) since(feet geom.Vec3) move.Bump {
	if !b.hit {
		return move.Bump{}
	}
	round := func(x float64) float64 { return math.Floor(float64(geom.Clamp(x, -64, 64)*256)+0.5) / 256 }
	at := b.feet.Sub(feet)
	return move.Bump{Hit: true, At: geom.Vec3{X: round(at.X), Y: round(at.Y), Z: round(at.Z)}}
}
