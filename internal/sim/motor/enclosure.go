package motor

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// Solids are only surfaces, so no overlap shows that something is wholly inside one. The way that triangles
// face does, but models are not always closed, and a room is often a plain box whose faces point outwards.

// sealedIn reports whether a capsule's middle is inside a solid, with no way out.
func (w *space) sealedIn(c level.Capsule) bool {
	middle := middleOf(c)
	if at := (enclosure{w.level(), middle}); at.solid() && !w.isRoom(at) && !at.leaks() {
		return true
	}
	return w.inSolid(middle, func(at enclosure) bool { return at.solid() && !at.leaks() })
}

// seemsInside is a quick sealedIn, which may take a room for a solid.
func (w *space) seemsInside(c level.Capsule) bool {
	at := enclosure{w.level(), middleOf(c)}
	return at.solid() && !w.isRoom(at) || w.inSolid(at.point, enclosure.solid)
}

func middleOf(c level.Capsule) geom.Vec3 { return c.Feet.Add(geom.Vec3{Y: float64(c.Height / 2)}) }

// inSolid reports whether a point is inside any solid but the level, by some test.
func (w *space) inSolid(point geom.Vec3, inside func(enclosure) bool) bool {
	for _, s := range w.view.Near(geom.BoxAt(point)) {
		if local := s.Local(point); !s.Surface.OneWay && s.Shape.Bounds().Contains(local) && inside(enclosure{s.Shape, local}) {
			return true
		}
	}
	return false
}

// isRoom reports whether what encloses a point of the level is meant to be played in: because a spawn
// point stands free in it, or because it is the whole of a level that names none.
func (w *space) isRoom(at enclosure) bool {
	const narrowest, whole = 3, 0.8
	l := w.level()
	if len(l.Spawns()) == 0 {
		span, size := at.span(), l.Bounds().Size()
		return span.X >= float64(whole*size.X) && span.Y >= float64(whole*size.Z)
	}
	return slices.ContainsFunc(l.Spawns(), func(s level.Spawn) bool {
		standing := level.Capsule{Feet: s.Pos, Radius: w.params.Radius, Height: w.params.Height}
		spawn := enclosure{l, middleOf(standing)}
		if !spawn.solid() || at.exits(spawn.point) > 0 {
			return false
		}
		_, sunk := l.Overlap(level.Capsule{Feet: spawn.point, Radius: standing.Radius - probeInset})
		span := spawn.span()
		return !sunk && min(span.X, span.Y) >= narrowest
	})
}

// enclosure is the faces of one shape around a point in its frame.
type enclosure struct {
	shape *level.Level
	point geom.Vec3
}

var sideways = [...]geom.Vec3{{X: 1}, {X: -1}, {Z: 1}, {Z: -1}}

// solid reports whether faces point away from the point, above it and on at least three sides. The fourth may be left
// out of a model where it stands against a wall.
func (e enclosure) solid() bool {
	if !e.covered() {
		return false
	}
	open := 0
	for _, way := range sideways {
		if _, ok := e.exit(way); !ok {
			open++
		}
	}
	return open <= 1
}

func (e enclosure) covered() bool {
	_, ok := e.exit(geom.Vec3{Y: 1})
	return ok
}

// span returns how far the enclosure reaches along X and Z.
func (e enclosure) span() geom.Vec2 {
	var to [len(sideways)]float64
	for i, way := range sideways {
		to[i], _ = e.exit(way)
	}
	return geom.Vec2{X: to[0] + to[1], Y: to[2] + to[3]}
}

// exit returns the distance in some direction to the first face that leads out of something that the ray has not gone into.
func (e enclosure) exit(way geom.Vec3) (distance float64, ok bool) {
	const farthest = 256
	depth := 0
	e.cross(e.point.Add(way.Scale(farthest)), func(at geom.Vec3, out int) bool {
		depth += out
		distance, ok = at.Sub(e.point).Len(), depth > 0
		return !ok
	})
	return distance, ok
}

// exits returns how many more solids the way to another point leaves than it enters.
func (e enclosure) exits(to geom.Vec3) (count int) {
	e.cross(to, func(_ geom.Vec3, out int) bool {
		count += out
		return true
	})
	return count
}

// cross visits the faces on the way to another point until visit returns false. Out is 1 for a face that is crossed from
// behind, -1 for one from in front, and 0 for two that touch back to back.
func (e enclosure) cross(to geom.Vec3, visit func(at geom.Vec3, out int) bool) {
	const maxFaces = 64
	from, way := e.point, to.Sub(e.point).Unit()
	for range maxFaces {
		hit, ok := e.shape.Ray(from, to)
		if !ok {
			return
		}
		out := int(math.Copysign(1, hit.Face.Dot(way)))
		if e.backToBack(hit) {
			out = 0
		}
		from = hit.Point.Add(way.Scale(skin))
		if !visit(hit.Point, out) || to.Sub(from).Dot(way) <= 0 {
			return
		}
	}
}

// backToBack reports whether a face that points the other way lies on the one that a ray hit. The ray finds only one of them.
func (e enclosure) backToBack(hit level.Hit) bool {
	var memory [16]level.Triangle
	for _, t := range e.shape.AppendTriangles(memory[:0], geom.BoxAt(hit.Point).Grow(geom.Vec3{X: skin, Y: skin, Z: skin})) {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Unit()
		on := normal.Dot(hit.Face) < -0.99 && math.Abs(hit.Point.Sub(t[0]).Dot(normal)) < skin
		for i, corner := range t {
			on = on && t[(i+1)%3].Sub(corner).Unit().Cross(hit.Point.Sub(corner)).Dot(normal) > -skin
		}
		if on {
			return true
		}
	}
	return false
}

// leaks reports whether a level way leads out from under the cover, as through the doorway of a house with walls of no thickness.
func (e enclosure) leaks() bool {
	const cell, reach = 0.5, 32 // it looks 16 m each way
	var seen [2*reach + 1][2*reach + 1]bool
	seen[reach][reach] = true
	queue := []geom.Vec3{{}}
	for i := 0; i < len(queue); i++ {
		here := enclosure{e.shape, e.point.Add(queue[i].Scale(cell))}
		if !here.covered() {
			return true
		}
		for _, way := range sideways {
			next := queue[i].Add(way)
			if max(math.Abs(next.X), math.Abs(next.Z)) > reach || seen[int(next.X)+reach][int(next.Z)+reach] {
				continue
			}
			// The ray is a little long, so that no cell lies on a face.
			if _, blocked := e.shape.Ray(here.point, here.point.Add(way.Scale(cell+probeInset))); !blocked {
				seen[int(next.X)+reach][int(next.Z)+reach], queue = true, append(queue, next)
			}
		}
	}
	return false
}
