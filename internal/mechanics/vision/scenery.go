package vision

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/occlusion"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// scenery keeps an occlusion.Space in step with the room's doors, parts and solids. One of those hides nothing from
// the moment that a change to it is decided, until every client has had time to hear that it stands still.
type scenery struct {
	*occlusion.Space
	w          *authority.World
	seeThrough []string
	view       *collide.View

	// unsettled has what has changed lately, or soon will. A key has no box unless it is a door's.
	unsettled map[authority.Reshape]change
	// stale lists the boxes that the space has yet to hear of.
	stale []geom.Box
	// opened counts the updates in which a wall may have gone.
	opened  int
	opening bool

	triangles []level.Triangle // scratch space
}

type change struct {
	box   geom.Box
	until int64
}

func newScenery(w *authority.World, seeThrough []string) *scenery {
	s := &scenery{w: w, seeThrough: seeThrough, unsettled: map[authority.Reshape]change{}}
	w.On.Reshaping.Add(func(r authority.Reshape) { s.unsettle(r, 2*w.Ticks(authority.LongestLead)) })
	w.On.Reshaped.Add(func(r authority.Reshape) { s.unsettle(r, w.Ticks(authority.LongestLead)) })
	w.On.LevelChanged.Add(func(*authority.World) { s.Space = nil })
	return s
}

func (s *scenery) unsettle(what authority.Reshape, ticks int64) {
	c := change{what.Box, s.w.Tick + ticks}
	if !what.Door {
		what.Box = geom.Box{}
	}
	if old, ok := s.unsettled[what]; ok {
		c.box = c.box.Union(old.box)
	} else {
		s.stale, s.opening = append(s.stale, c.box), true
	}
	s.unsettled[what] = c
}

// update brings the space up to date, which spoils all reaches.
func (s *scenery) update() {
	if s.Space == nil {
		s.Space, s.view, s.opening = occlusion.NewSpace(s.w.Stage.Level, s.contents), s.w.Stage.Solids.NewView(), true
	}
	s.view.At(timeline.Moment{Tick: s.w.Tick})
	for what, c := range s.unsettled {
		if c.until <= s.w.Tick {
			delete(s.unsettled, what)
			s.Changed(c.box)
		}
	}
	for _, box := range s.stale {
		s.Changed(box)
	}
	if s.opening {
		s.opened++
	}
	s.stale, s.opening = s.stale[:0], false
	s.Trim()
}

// contents adds the solids in a box.
func (s *scenery) contents(to *occlusion.Contents, box geom.Box) {
	for _, solid := range s.view.Near(box) {
		if !solid.Reach.Overlaps(box) || s.moves(&solid) {
			continue
		}
		builder, hides := s.hides(&solid)
		s.triangles = solid.Shape.AppendTriangles(s.triangles[:0], solid.LocalBox(box))
		for _, t := range s.triangles {
			if t = (level.Triangle{solid.World(t[0]), solid.World(t[1]), solid.World(t[2])}); hides {
				to.Walls = append(to.Walls, occlusion.Wall{Triangle: t, Builder: builder})
			} else {
				to.Others = append(to.Others, t)
			}
		}
	}
}

// moves is false for what stands still, a door at rest included.
func (s *scenery) moves(solid *collide.Solid) bool {
	platforms, door := &s.w.Stage.Solids.Platforms, int(solid.ID)
	return !solid.ID.Still() && !(platforms.Driven(door) && platforms.Progress(door, s.w.Tick) == platforms.Target(door))
}

// hides reports whether a solid that stands still can be relied on to hide, and who built it.
func (s *scenery) hides(solid *collide.Solid) (builder int64, hides bool) {
	stage := &s.w.Stage
	what, names := authority.Reshape{Box: solid.Reach, Door: true}, [2]string{stage.Solids.Platforms.Name(int(solid.ID))}
	if part, ok := solid.ID.Part(); ok {
		what, names[0] = authority.Reshape{Part: part + 1}, stage.Level.Pieces()[part].Name
	} else if solid.ID.Still() {
		built, _ := solids.Of(stage).Get(stage.Building.Identify(solid.ID), timeline.Moment{Tick: s.w.Tick})
		what, names, builder = authority.Reshape{Solid: built.ID}, [2]string{built.Kind, built.Prefab}, built.Builder
	}
	_, unsettled := s.unsettled[what]
	seenThrough := slices.ContainsFunc(s.seeThrough, func(name string) bool {
		return level.Marker{Name: names[0]}.Is(name) || level.Marker{Name: names[1]}.Is(name)
	})
	return builder, !unsettled && !seenThrough && !solid.Surface.OneWay
}
