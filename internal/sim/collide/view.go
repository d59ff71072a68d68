package collide

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// Hit is where a ray or a sweep first meets a solid, in the world's frame.
type Hit struct {
	level.Hit
	Solid ID
}

// Contact is where a capsule is sunk into a solid, in the world's frame.
type Contact struct {
	level.Contact
	Solid ID
}

// Besides any one solid, a view can ignore these. The level's parts count as the level.
const (
	Nothing     ID = -1
	AllButLevel ID = -2
	AllThatMove ID = -3
)

// triangles is a level, or a region of one.
type triangles interface {
	Ray(from, to geom.Vec3) (level.Hit, bool)
	Sweep(c level.Capsule, delta geom.Vec3) (level.Hit, bool)
	Overlap(c level.Capsule) (level.Contact, bool)
}

// View is a world as of one moment. It caches what is near its last
// queries, so call [View.At] again after changing the world.
type View struct {
	World   *World
	at      timeline.Moment
	ignored ID
	// pinned, unless nil, overrides where the level's platforms are.
	pinned func(platform int) geom.Frame
	// levelOnly is set if no source needs asking.
	levelOnly bool

	// level is the world's or, after a Focus, region.
	level  triangles
	region level.Region
	// near holds the solids that may be in box, if listed is set.
	near   []Solid
	box    geom.Box
	listed bool
}

// NewView returns a view for the caller to keep. It has the fixed level alone until its first [View.At].
func (w *World) NewView() *View {
	v := &View{World: w}
	v.keepToLevel()
	return v
}

// LevelOnly reports that the view has nothing but the fixed level, so that a caller can skip work.
func (v *View) LevelOnly() bool { return v.levelOnly }

// At moves the view to a moment. It then ignores nothing.
func (v *View) At(m timeline.Moment) {
	v.at, v.ignored, v.pinned = m, Nothing, nil
	v.level, v.listed, v.near = v.World.Level, false, v.near[:0]
	v.levelOnly = v.World.plain() && len(v.World.Platforms.all) == 0
}

func (v *View) keepToLevel() {
	v.At(timeline.Moment{})
	v.ignored, v.levelOnly = AllButLevel, v.World.plain()
}

// plain reports that the world has no pieces, and no added source.
func (w *World) plain() bool { return len(w.sources) == levelSources && len(w.Level.Pieces()) == 0 }

// Pin is like [View.At], but the level's platforms stand still wherever place says, such as where they were last drawn.
func (v *View) Pin(m timeline.Moment, place func(platform int) geom.Frame) {
	v.At(m)
	v.pinned = place
}

// pin moves a solid to where it is pinned, if it is.
func (v *View) pin(s *Solid) {
	if v.pinned != nil && s.ID != Level && int(s.ID) <= len(v.World.Platforms.all) {
		s.Frame = v.pinned(int(s.ID))
	}
}

// Ignore lets queries pass through one solid, [AllButLevel], [AllThatMove] or [Nothing]. It returns what was ignored before.
func (v *View) Ignore(id ID) (before ID) {
	before, v.ignored = v.ignored, id
	return before
}

// Focus says where the next queries will be. It changes only their cost.
func (v *View) Focus(box geom.Box) {
	v.region.Focus(v.World.Level, box)
	v.level = &v.region
}

// Near returns the solids from sources that may be in a box, and perhaps others,
// ignored or not. The slice is valid until the next query.
func (v *View) Near(box geom.Box) []Solid {
	const margin = 2 // metres, so that one list serves a whole step
	if v.levelOnly || v.listed && v.box.Contains(box.Min) && v.box.Contains(box.Max) {
		return v.near
	}
	return v.list(box.Grow(geom.Vec3{X: margin, Y: margin, Z: margin}))
}

func (v *View) list(box geom.Box) []Solid {
	v.near, v.box, v.listed = v.near[:0], box, true
	for _, source := range v.World.sources {
		first := len(v.near)
		v.near = source.Near(v.near, v.box, v.at.Tick)
		for i := first; i < len(v.near); i++ {
			v.near[i].advance(source, v.at)
			v.pin(&v.near[i])
		}
	}
	return v.near
}

// Next returns the solid with the lowest ID above after whose reach overlaps a box.
// Unlike a loop over [View.Near], it lets the caller make queries between solids.
func (v *View) Next(after ID, box geom.Box) (next Solid, ok bool) {
	near := v.Near(box)
	for i := range near {
		if s := &near[i]; s.ID > after && (!ok || s.ID < next.ID) && !v.ignores(s.ID) && s.Reach.Overlaps(box) {
			next, ok = *s, true
		}
	}
	return next, ok
}

// Find returns a solid other than the level, if it exists at the view's moment and is not ignored.
func (v *View) Find(id ID) (Solid, bool) {
	if v.levelOnly || id == Level || v.ignores(id) {
		return Solid{}, false
	}
	for i := range v.near {
		if v.near[i].ID == id {
			return v.near[i], true
		}
	}
	s, ok := v.World.Find(id, v.at)
	v.pin(&s)
	return s, ok
}

// Before returns where a solid was one tick earlier.
func (v *View) Before(s *Solid) geom.Frame {
	if s.ID.Still() {
		return s.Frame
	}
	was := Solid{ID: s.ID, Frame: v.World.FrameAt(s, v.at.Tick-1)}
	v.pin(&was)
	return was.Frame
}

// Surface returns the surface of the solid that a hit or a contact names.
func (v *View) Surface(id ID) level.Surface {
	s, _ := v.Find(id)
	return s.Surface
}

// Ray returns the first solid between two points.
func (v *View) Ray(from, to geom.Vec3) (hit Hit, ok bool) {
	if v.ignored != Level {
		hit.Hit, ok = v.level.Ray(from, to)
	}
	if v.levelOnly {
		return hit, ok
	}
	// Among added solids, a long ray goes a stretch at a time, as the box around all of it could hold thousands.
	const stretch, mostStretches = 8, 64 // metres, and a count
	end, stretches := 1.0, 1.0
	if ok {
		end = hit.Fraction
	}
	if length := float64(to.Sub(from).Len() * end); len(v.World.sources) > levelSources && length > stretch {
		stretches = min(math.Ceil(length/stretch), mostStretches)
	}
	for i, start := 1.0, from; i <= stretches; i++ {
		reached, box := float64(end*i)/stretches, geom.BoxAt(start).Include(to)
		if stretches > 1 {
			next := from.Lerp(to, reached)
			start, box = next, geom.BoxAt(start).Include(next)
		}
		if first, found := v.first(box, func(s *Solid) (level.Hit, bool) { return s.Ray(from, to) }); found && (!ok || first.Fraction < hit.Fraction) {
			hit, ok = first, true
		}
		if ok && hit.Fraction <= reached {
			break
		}
	}
	return hit, ok
}

// Sweep returns the first solid that a capsule meets as it moves by delta.
func (v *View) Sweep(c level.Capsule, delta geom.Vec3) (hit Hit, ok bool) {
	if v.ignored != Level {
		hit.Hit, ok = v.level.Sweep(c, delta)
	}
	if v.levelOnly {
		return hit, ok
	}
	// A solid that is flush with the floor around it wins the tie, so that it is the one stood on.
	const flush = 1e-5
	first, found := v.first(SweptBox(c, delta), func(s *Solid) (level.Hit, bool) { return s.Sweep(c, delta) })
	if found && (!ok || (first.Fraction-hit.Fraction)*delta.Len() < flush) {
		return first, true
	}
	return hit, ok
}

// Overlap returns the deepest contact between a capsule and any solid.
func (v *View) Overlap(c level.Capsule) (deepest Contact, ok bool) {
	if v.ignored != Level {
		deepest.Contact, ok = v.level.Overlap(c)
	}
	if v.levelOnly {
		return deepest, ok
	}
	box := SweptBox(c, geom.Vec3{})
	near := v.Near(box)
	for i := range near {
		s := &near[i]
		if !s.Reach.Overlaps(box) || v.ignores(s.ID) {
			continue
		}
		if at, sunk := s.Overlap(c); sunk && at.Depth > deepest.Depth {
			deepest, ok = Contact{at, s.ID}, true
		}
	}
	return deepest, ok
}

// first casts at each solid near a box, and returns the earliest hit.
func (v *View) first(box geom.Box, cast func(*Solid) (level.Hit, bool)) (Hit, bool) {
	var hit level.Hit
	var solid *Solid
	near := v.Near(box)
	for i := range near {
		if !near[i].Reach.Overlaps(box) || v.ignores(near[i].ID) {
			continue
		}
		if h, ok := cast(&near[i]); ok && (solid == nil || h.Fraction < hit.Fraction) {
			hit, solid = h, &near[i]
		}
	}
	if solid == nil {
		return Hit{}, false
	}
	return Hit{hit, solid.ID}, true
}

func (v *View) ignores(id ID) bool {
	return id == v.ignored || v.ignored == AllButLevel && !id.Fixed() || v.ignored == Level && id.Fixed() || v.ignored == AllThatMove && !id.Still()
}

// SweptBox returns the box around all that a capsule passes as it moves by delta.
func SweptBox(c level.Capsule, delta geom.Vec3) geom.Box {
	box := geom.BoxAt(c.Feet).Include(c.Feet.Add(delta)).Grow(geom.Vec3{X: c.Radius, Z: c.Radius})
	box.Max.Y += max(c.Height, c.Radius+c.Radius)
	return box
}
