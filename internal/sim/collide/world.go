// Package collide answers sweeps, overlaps and rays as of a tick, over everything solid, and names what was hit.
//
// A [World] is a fixed level and any number of [Source]s of solids, of which the level's platforms and parts are the first.
// To add a kind of solid, implement Source and call [World.Add]. Every [View] then sees it.
package collide

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// ID names a solid. The level's platforms count from 1 and its parts from [FirstPart]. Other sources take numbers above [LastPart].
type ID int64

const (
	// Level is the fixed level. A source gives this ID to solids that are more of it, such as chunks, and are the same at every tick.
	Level ID = 0
	// MaxCarrier is the highest ID that a character's state can hold. A character
	// can stand on a solid with a higher one, and be pushed by it, but is not carried along.
	MaxCarrier ID = level.MaxPlatforms
	// FirstStill is the lowest ID of a solid that has been added in play, while it stands still.
	FirstStill ID = 1 << 32
)

// Still reports whether an ID names something that is where it was a tick ago, and will be a tick from now.
func (id ID) Still() bool { return id.Fixed() || id >= FirstStill }

// Source is one kind of solid. Both ends must get the same answers from it, in the same
// order, for any tick that a step, a replay or a rewound shot may ask about.
type Source interface {
	// Near appends the solids that exist at a tick and whose reach overlaps a box.
	Near(to []Solid, box geom.Box, tick int64) []Solid
	// Find returns a solid, if it is one of this source's and exists at a tick.
	Find(id ID, tick int64) (Solid, bool)
}

// World is everything solid. It serves one goroutine at a time.
type World struct {
	Level     *level.Level
	Platforms Platforms
	Parts     Parts
	// Lowest is the bottom of the level and of its platforms' paths.
	Lowest float64
	// Revision goes up whenever parts or added sources change.
	Revision uint64

	sources []Source
	shared  *View
}

// levelSources is how many of a world's sources are the level's own.
const levelSources = 2

// NewWorld returns the world of a level, with hz ticks a second.
func NewWorld(l *level.Level, hz int) *World {
	w := &World{Platforms: Platforms{Hz: hz}}
	w.SetLevel(l)
	w.sources = []Source{&w.Platforms, &w.Parts}
	w.shared = w.NewView()
	return w
}

// SetLevel changes the level, and puts every driven platform at the start of its path. Added sources stay.
func (w *World) SetLevel(l *level.Level) {
	w.Level, w.Parts.level, w.Lowest = l, l, l.Bounds().Min.Y
	w.Platforms.all, w.Platforms.drives = l.Platforms(), make([]timeline.Line[Drive], len(l.Platforms()))
	for _, p := range l.Platforms() {
		w.Lowest = min(w.Lowest, p.Reach.Min.Y)
	}
}

// Add adds a kind of solid. Views see it from their next [View.At].
func (w *World) Add(s Source) { w.sources = append(w.sources, s) }

// Fork returns a world with the same level and added sources, whose platforms can be driven separately.
func (w *World) Fork() *World {
	fork := NewWorld(w.Level, w.Platforms.Hz)
	fork.Platforms.CopyFrom(&w.Platforms)
	fork.ShareSources(w)
	return fork
}

// ShareSources gives w the added sources of another world, and has the same parts gone.
func (w *World) ShareSources(other *World) {
	w.Parts.Gone, w.Parts.Changed = other.Parts.Gone, other.Parts.Changed
	w.sources = append(w.sources[:levelSources], other.sources[levelSources:]...)
}

// Replace puts a source in the place of one that was added, if it was.
func (w *World) Replace(old, with Source) {
	if i := slices.Index(w.sources, old); i >= 0 {
		w.sources[i] = with
	}
}

// At returns a view of everything as of a moment. It is valid until the next call of At or Fixed.
func (w *World) At(m timeline.Moment) *View {
	w.shared.At(m)
	return w.shared
}

// Fixed is like [World.At], but the view has the fixed level and its parts alone.
func (w *World) Fixed() *View {
	w.shared.keepToLevel()
	return w.shared
}

// Still is like [World.At], but the view has only what is [ID.Still].
func (w *World) Still(m timeline.Moment) *View {
	w.shared.At(m)
	w.shared.ignored, w.shared.levelOnly = AllThatMove, w.plain()
	return w.shared
}

// Find returns a solid as of a moment, if it exists then.
func (w *World) Find(id ID, m timeline.Moment) (Solid, bool) {
	for _, source := range w.sources {
		if s, ok := source.Find(id, m.Tick); ok {
			s.advance(source, m)
			return s, true
		}
	}
	return Solid{}, false
}

// FrameAt returns where a solid is at another tick. If it does not exist then, that is where it is already.
func (w *World) FrameAt(s *Solid, tick int64) geom.Frame {
	if then, ok := w.Find(s.ID, timeline.Moment{Tick: tick}); ok {
		return then.Frame
	}
	return s.Frame
}

// Crosses reports whether a point that went from one place at one tick to another place at a later tick
// passed through any solid but the fixed level and those that are one-way. The way is taken to be straight in each solid's own frame.
func (w *World) Crosses(from geom.Vec3, fromTick int64, to geom.Vec3, toTick int64) bool {
	box := geom.BoxAt(from).Include(to)
	return slices.ContainsFunc(w.At(timeline.Moment{Tick: toTick}).Near(box), func(s Solid) bool {
		if s.ID == Level || s.Surface.OneWay || !s.Reach.Overlaps(box) {
			return false
		}
		_, crossed := s.Shape.Ray(w.FrameAt(&s, fromTick).Local(from), s.Local(to))
		return crossed
	})
}

// advance takes a solid from a moment's tick on to the moment itself.
func (s *Solid) advance(source Source, m timeline.Moment) {
	if m.Fraction == 0 || s.ID.Still() {
		return
	}
	if next, ok := source.Find(s.ID, m.Tick+1); ok {
		s.Frame = s.Lerp(next.Frame, m.Fraction)
	}
}
