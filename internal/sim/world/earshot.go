package world

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
)

// Earshot is how far what is hidden can be heard, and the side of the cubes by which it is placed, in metres.
type Earshot struct{ Range, Cell float64 }

// Cell is one cube of a grid that is fixed in the world. Its Size is in centimetres, and is 0 for none.
type Cell struct{ Size, X, Y, Z int64 }

// CellOf returns the cube that a place is in. In height the cubes are centred on 0, so that a floor there is not on the edge of two.
func (e Earshot) CellOf(pos geom.Vec3) Cell {
	size := geom.Int(math.Round(float64(e.Cell * 100)))
	along := func(metres, offset float64) int64 {
		return geom.Int(math.Floor(float64(metres*100)/float64(size) + offset))
	}
	return Cell{size, along(pos.X, 0), along(pos.Y, 0.5), along(pos.Z, 0)}
}

// Side is in metres.
func (c Cell) Side() float64 { return float64(c.Size) / 100 }

// Middle returns the cube's.
func (c Cell) Middle() geom.Vec3 {
	return geom.Vec3{X: float64(c.X) + 0.5, Y: float64(c.Y), Z: float64(c.Z) + 0.5}.Scale(c.Side())
}

// Reaches reports whether a sound is heard at a place. It goes by the cube alone, so the edge of earshot tells no more than that.
func (e Earshot) Reaches(from Cell, listener geom.Vec3) bool {
	return e.Range > 0 && from.Middle().Sub(listener).Len() <= e.Range
}

// Sound is where an event came from.
type Sound struct {
	Subject int64
	// Pos is where the subject is drawn, or with a Cell the middle of a cube of that side. It is unset unless Placed.
	Pos    geom.Vec3
	Cell   float64
	Placed bool
}

// Overheard is an event for those who are not sent its source. Each listener may be told something else.
type Overheard struct {
	Event   int
	Subject int64
	From    Cell
	// Payload returns what a player whose feet are at a place is told, or nil for nothing.
	// It is asked only of those from whom the subject is hidden, or if there is no subject of all.
	Payload func(listener int64, feet geom.Vec3) schema.Row
}

// Muffled returns what is left of a payload for those who only hear it.
func (e *Event) Muffled(payload schema.Row) schema.Row {
	muffled := append(schema.Row{}, payload...)
	if e.Muffle != nil {
		e.Muffle(muffled)
		return muffled
	}
	// Any float may be a place, or a direction or a distance from which to work one out.
	for i, field := range e.Payload.Fields {
		if field.Scale != 0 {
			muffled[i] = e.Payload.Zero[i]
		}
	}
	return muffled
}
