package bake

import (
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Scene is all that is solid to a bake. Nothing in it moves, so the level's platforms are left out.
type Scene struct {
	Level *level.Level
	// Added are more solids, each with the ID collide.Level. Gone lists the level's parts that are missing.
	Added []collide.Solid
	Gone  []int
}

// Near implements collide.Source.
func (s *Scene) Near(to []collide.Solid, box geom.Box, _ int64) []collide.Solid {
	for i := range s.Added {
		if s.Added[i].Reach.Overlaps(box) {
			to = append(to, s.Added[i])
		}
	}
	return to
}

// Find implements collide.Source.
func (*Scene) Find(collide.ID, int64) (collide.Solid, bool) { return collide.Solid{}, false }

func (s *Scene) world(hz int) *collide.World {
	w := collide.NewWorld(s.Level, hz)
	if len(s.Gone) > 0 {
		w.Parts.Gone = func(index int, _ int64) bool { return slices.Contains(s.Gone, index) }
	}
	if len(s.Added) > 0 {
		w.Add(s)
	}
	return w
}

// still returns the scene as it is within a box, but with plain ground for its conveyors and its ice. Those
// make a walk slower or faster, and would throw off the short strides that test whether it is possible.
func (s *Scene) still(box geom.Box) *Scene {
	still := &Scene{Level: s.Level, Added: slices.Clip(s.Added), Gone: slices.Clip(s.Gone)}
	s.Level.PartsIn(box, func(index int) {
		part := &s.Level.Pieces()[index]
		if plain := (level.Surface{OneWay: part.Surface.OneWay}); part.Surface != plain && !slices.Contains(s.Gone, index) {
			still.Gone = append(still.Gone, index)
			still.Added = append(still.Added, collide.Solid{Shape: part.Shape, Surface: plain, Reach: part.Shape.Bounds()})
		}
	})
	return still
}

func (s *Scene) controller(p move.Params, hz int) (*motor.Controller, error) {
	return motor.NewControllerIn(s.world(hz), p)
}

// faces returns those whose bounds meet a box, and perhaps others.
func (s *Scene) faces(box geom.Box) []face {
	triangles := s.Level.AppendTriangles(nil, box)
	own := len(triangles)
	var owners []*collide.Solid // of the triangles after those
	near := s.world(1).Fixed().Near(box)
	for i := range near {
		if solid := &near[i]; solid.ID.Fixed() && solid.Reach.Overlaps(box) {
			for _, t := range trianglesOf(solid, box) {
				triangles, owners = append(triangles, t), append(owners, solid)
			}
		}
	}
	faces := newFaces(triangles)
	for i, solid := range owners {
		faces[own+i].oneWay, faces[own+i].added = solid.Surface.OneWay, solid.ID == collide.Level
	}
	return faces
}

func trianglesOf(s *collide.Solid, box geom.Box) (found []level.Triangle) {
	for _, t := range s.Shape.AppendTriangles(nil, s.LocalBox(box)) {
		t = level.Triangle{s.World(t[0]), s.World(t[1]), s.World(t[2])}
		if geom.BoxAt(t[0]).Include(t[1]).Include(t[2]).Overlaps(box) && t.HasArea() {
			found = append(found, t)
		}
	}
	if s.Surface.OneWay {
		return topsOf(found)
	}
	return found
}

// topsOf returns the triangles of a one-way solid that can hold a character. A sheet may be wound either way.
func topsOf(triangles []level.Triangle) []level.Triangle {
	up := 1.0
	if !slices.ContainsFunc(triangles, func(t level.Triangle) bool { return t.Normal().Y >= collide.TopY }) {
		up = -1
	}
	return slices.DeleteFunc(triangles, func(t level.Triangle) bool { return up*t.Normal().Y < collide.TopY })
}
