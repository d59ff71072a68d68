package collide

import (
	"iter"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// A part's ID is FirstPart plus its index in [level.Level.Pieces].
const (
	FirstPart = MaxCarrier + 1
	LastPart  = FirstPart + level.MaxPieces - 1
)

// Part returns the index in [level.Level.Pieces] of the part that an ID names, if it names one.
func (id ID) Part() (index int, ok bool) {
	return int(id - FirstPart), id >= FirstPart && id <= LastPart
}

// Fixed reports whether an ID names the fixed level or one of its parts.
func (id ID) Fixed() bool { return id == Level || id >= FirstPart && id <= LastPart }

// Parts is the [Source] of a level's parts.
type Parts struct {
	// Gone, unless nil, reports whether the part with an index in [level.Level.Pieces] has been removed as of a tick.
	Gone func(index int, tick int64) bool

	// Changed, unless nil, reports whether a part has ever been removed, and so may have come back around a character.
	Changed func(index int) bool

	level *level.Level
}

// Near implements [Source].
func (p *Parts) Near(to []Solid, box geom.Box, tick int64) []Solid {
	p.level.PartsIn(box, func(index int) {
		if s, ok := p.Find(FirstPart+ID(index), tick); ok {
			to = append(to, s)
		}
	})
	return to
}

// Find implements [Source].
func (p *Parts) Find(id ID, tick int64) (Solid, bool) {
	index, ok := id.Part()
	all := p.level.Pieces()
	if !ok || index >= len(all) || all[index].Prefab || p.Gone != nil && p.Gone(index, tick) {
		return Solid{}, false
	}
	part := &all[index]
	return Solid{ID: id, Shape: part.Shape, Surface: part.Surface, Filled: p.Changed != nil && p.Changed(index), Reach: part.Shape.Bounds()}, true
}

// FixedTriangles yields the triangles of a level and its parts, but not those of its terrain.
func FixedTriangles(l *level.Level) iter.Seq[level.Triangle] {
	shapes := []*level.Level{l}
	l.PartsIn(l.Bounds(), func(part int) { shapes = append(shapes, l.Pieces()[part].Shape) })
	return func(yield func(level.Triangle) bool) {
		for _, shape := range shapes {
			for t := range shape.AllTriangles() {
				if !yield(t) {
					return
				}
			}
		}
	}
}
