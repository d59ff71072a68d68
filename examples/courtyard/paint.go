package courtyard

import (
	"image/color"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

// Cursor is where a player points on the wall, from (0, 0) at its lower left to (1, 1).
type Cursor struct {
	At       geom.Vec2 `gait:"0..1,step=1/1024"`
	OnWall   bool
	Painting bool
	Colour   color.RGBA
}

// Wall is the wall to paint on. Its place is the middle of its face.
type Wall struct {
	Place Place
	Size  geom.Vec2 `gait:"0..20,step=0.01"`
}

// Paint trusts the client: the room relays each cursor, checking only its range and rate.
type Paint struct {
	Walls   *gait.Trait[Wall]
	Cursors *gait.OwnerTrait[Cursor]
}

func (p *Paint) add(g *gait.Game) {
	p.Walls = gait.NewTrait(g, "wall", Wall{})
	furnish(g, p.Walls, paintWall)
	p.Cursors = gait.NewOwnerTrait(g, "cursor", Cursor{}, gait.Rate(30, 8), gait.Interpolated())
}
