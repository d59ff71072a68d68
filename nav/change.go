package nav

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
)

// Change is one thing that a [Map] has and its mesh does not: see [Map.Replace]. It never changes itself.
type Change struct {
	box geom.Box
	// hash sums up all that it does to a tile. It is 0 for a link or a lift, which do nothing to one.
	hash uint64

	// One of these is set. A part and a lift count from 1.
	solid      func() []collide.Solid
	part, lift int
	area       *Area
	link       *Link
}

// Bounds returns the box that holds it.
func (c *Change) Bounds() geom.Box { return c.box }

// Solid is an obstacle, or something to walk on.
type Solid struct {
	// Shape is in the solid's own frame. If it is nil, Triangles are, and must not be changed afterwards.
	Shape     *level.Level
	Triangles []level.Triangle
	geom.Frame
	OneWay bool
}

// Change returns the change that adds the solid. One with no area, or at no finite place, changes nothing.
func (s Solid) Change() *Change {
	h, local := hasher(1), geom.Box{}
	if s.Shape != nil {
		hash := s.Shape.Hash()
		h, local = h.text(string(hash[:])), s.Shape.Bounds()
	} else if len(s.Triangles) > 0 {
		local = geom.BoxAt(s.Triangles[0][0])
		for _, t := range s.Triangles {
			h, local = h.points(t[:]...), local.Include(t[0]).Include(t[1]).Include(t[2])
		}
	}
	if s.OneWay {
		h = h.word(1)
	}
	box := s.WorldBox(local)
	if !box.Min.Finite() || !box.Max.Finite() {
		return new(Change)
	}
	// Indexing the triangles is left to the first bake, which is off the tick.
	solid := sync.OnceValue(func() []collide.Solid {
		shape := s.Shape
		if shape == nil {
			shape, _ = level.Bake(level.Source{Triangles: s.Triangles})
		}
		if shape == nil {
			return nil
		}
		return []collide.Solid{{Shape: shape, Frame: s.Frame, Surface: level.Surface{OneWay: s.OneWay}, Reach: box}}
	})
	return &Change{box: box, hash: h.points(s.Pos, geom.Vec3{X: s.Tilt.X, Y: s.Yaw, Z: s.Tilt.Z}).sum(), solid: solid}
}

// Removal returns the change that takes away one of a level's parts, by its index in [level.Level.Pieces].
func Removal(l *level.Level, part int) *Change {
	if part < 0 || part >= len(l.Pieces()) {
		return new(Change)
	}
	return &Change{box: l.Pieces()[part].Shape.Bounds(), hash: hasher(2).word(uint64(part)).sum(), part: part + 1}
}

// The bounds of a cost for each metre.
const minCost, maxCost = 0.1, 1000

// Area is ground that paths avoid or prefer: all that is within a box, or up to a step below or above it.
// Where areas overlap, the one that costs most counts.
type Area struct {
	// Name is what a request's [Costs] know it by. Many areas may share one.
	Name string
	geom.Placement
	// Box is in the area's own frame.
	Box geom.Box
	// PerMetre is as in [Cost], for a request that names no cost of its own. 0 is 1.
	PerMetre float64
}

// Change returns the change that adds the area.
func (a Area) Change() (*Change, error) {
	box := geom.Frame{Placement: a.Placement}.WorldBox(a.Box)
	switch {
	case len(a.Name) > level.MaxName:
		return nil, fmt.Errorf("an area's name has %d bytes, over the limit of %d", len(a.Name), level.MaxName)
	case !inRange(box.Min) || !inRange(box.Max) || !a.Box.Contains(a.Box.Min):
		return nil, errors.New("an area's box must be finite, with Min no more than Max")
	case a.PerMetre != 0 && a.PerMetre != Banned && !(a.PerMetre >= minCost && a.PerMetre <= maxCost):
		return nil, fmt.Errorf("an area costs %g a metre, but must cost from %g to %d, or be banned", a.PerMetre, minCost, maxCost)
	case a.PerMetre == 0:
		a.PerMetre = 1
	}
	hash := hasher(3).text(a.Name).points(a.Pos, a.Box.Min, a.Box.Max, geom.Vec3{X: a.Yaw, Y: a.PerMetre}).sum()
	return &Change{box: box, hash: hash, area: &a}, nil
}

// Change returns the change that adds the link. It is trusted, and used while both its ends are within reach of the mesh.
func (l Link) Change() (*Change, error) {
	switch {
	case len(l.Name) > level.MaxName:
		return nil, fmt.Errorf("a link's name has %d bytes, over the limit of %d", len(l.Name), level.MaxName)
	case l.Kind == 0 || l.Kind > Custom || l.Kind&(l.Kind-1) != 0:
		return nil, errors.New("a link needs one kind")
	case !inRange(l.From) || !inRange(l.To) || !inRange(l.Stand) || !inRange(l.Board) || !inRange(l.Alight):
		return nil, errors.New("a link's points must be finite, and within 1,000 km of the origin")
	case !(l.Cost >= 0 && l.Cost <= level.MaxCoordinate):
		return nil, fmt.Errorf("a link costs %g m, but must cost from 0 to %g", l.Cost, level.MaxCoordinate)
	case (l.Kind == Lift) != (l.Platform > 0) || l.Platform < 0 || l.Platform > level.MaxPlatforms:
		return nil, errors.New("a lift needs the number of its platform, and no other link has one")
	}
	return &Change{box: geom.BoxAt(l.From).Include(l.To), link: &l}, nil
}

func inRange(p geom.Vec3) bool {
	return max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Z)) <= level.MaxCoordinate
}

// order is the same for equal changes, whenever they were made.
func (c *Change) order() uint64 {
	if l := c.link; l != nil {
		return hasher(l.Kind).text(l.Name).points(l.From, l.To, geom.Vec3{X: l.Cost}).sum()
	}
	return c.hash + uint64(c.lift)
}

// hasher is quick, and good enough to tell apart what one cache holds.
type hasher uint64

func (h hasher) word(w uint64) hasher {
	x := (uint64(h) ^ w) * 0x9e3779b97f4a7c15
	x = (x ^ x>>32) * 0xbf58476d1ce4e5b9
	return hasher(x ^ x>>29 + 1)
}

func (h hasher) points(points ...geom.Vec3) hasher {
	for _, p := range points {
		h = h.word(math.Float64bits(p.X)).word(math.Float64bits(p.Y)).word(math.Float64bits(p.Z))
	}
	return h
}

func (h hasher) text(s string) hasher {
	for i := range len(s) {
		h = h.word(uint64(s[i]))
	}
	return h.word(uint64(len(s)))
}

func (h hasher) sum() uint64 { return uint64(h) | 1 }
