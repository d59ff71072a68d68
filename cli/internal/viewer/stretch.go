package viewer

// web/viewer/stretch.ts is the twin of this file.

import (
	"cmp"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/store/footage"
)

// stretch is a run of ticks. Its last is the first of the next, so the page never needs two to draw between ticks.
type stretch struct {
	Moments  []moment  `json:"moments"`
	Entities []*member `json:"entities"`
	// Shapes is those of its bodies, each once. One that cannot be drawn is null.
	Shapes []*describe.Shape `json:"shapes,omitempty"`
	// Problem says why it ends early.
	Problem string `json:"problem,omitempty"`

	first   gait.Tick
	names   map[gait.Entity]string
	members map[int64]*member
	// Equal shapes may be at different addresses, so their places go by address and then by JSON.
	shapes map[*describe.Shape]int
	texts  map[string]int
	solids standing
}

// member is an entity, and the ticks of a stretch in which it exists.
type member struct {
	describe.Entity
	From gait.Tick `json:"from"`
	To   gait.Tick `json:"to"`
}

// moment has lists and not objects, which would be several times the size.
type moment struct {
	Level     string       `json:"level"`
	Poses     [][]any      `json:"poses"`
	Bodies    [][]any      `json:"bodies,omitempty"`
	Platforms [][8]float64 `json:"platforms"`
	GoneParts []string     `json:"goneParts,omitempty"`
	solidChanges
}

func newStretch(first gait.Tick, names map[gait.Entity]string) *stretch {
	return &stretch{
		Moments: []moment{}, Entities: []*member{}, first: first, names: names, members: map[int64]*member{},
		shapes: map[*describe.Shape]int{}, texts: map[string]int{},
	}
}

// add takes the next tick.
func (s *stretch) add(level string, scene footage.Scene) {
	now, m := s.first+gait.Tick(len(s.Moments)), moment{Level: level, Poses: [][]any{}, Platforms: [][8]float64{}}
	for _, e := range scene.Entities {
		if s.members[e.ID] == nil {
			e.Name = cmp.Or(s.names[gait.Entity(e.ID)], e.Name)
			s.members[e.ID] = &member{Entity: e, From: now}
			s.Entities = append(s.Entities, s.members[e.ID])
		}
		s.members[e.ID].To = now
	}
	round := describe.Round
	for _, c := range scene.Characters {
		m.Poses = append(m.Poses, []any{
			c.Entity, round(c.Pos.X), round(c.Pos.Y), round(c.Pos.Z), round(c.Vel.X), round(c.Vel.Y), round(c.Vel.Z), round(c.Yaw), round(c.Pitch),
			c.Cut, c.Platform, describe.Kinds[c.Kind], c.Locomotion.String(), c.Mode, c.Motion, c.Crouched, c.Dead,
			round(c.Size.Radius), round(c.Size.Height), round(c.Size.CrouchHeight),
		})
	}
	for _, b := range scene.Bodies {
		m.Bodies = append(m.Bodies, []any{
			b.Entity, round(b.Pos.X), round(b.Pos.Y), round(b.Pos.Z), round(b.Rot.X), round(b.Rot.Y), round(b.Rot.Z), round(b.Rot.W),
			s.placeOf(b.Shape), b.Cut, b.Asleep, b.Sensor,
		})
	}
	for _, p := range scene.Platforms {
		q := p.Quat()
		m.Platforms = append(m.Platforms, [...]float64{p.Pos.X, p.Pos.Y, p.Pos.Z, p.Yaw, q.X, q.Y, q.Z, q.W})
	}
	m.GoneParts, m.solidChanges = scene.GoneParts, s.solids.replace(scene.Solids)
	s.Moments = append(s.Moments, m)
}

// placeOf returns a shape's place in Shapes, and adds it if it is new.
func (s *stretch) placeOf(shape *describe.Shape) int {
	place, known := s.shapes[shape]
	if known {
		return place
	}
	text := shape.JSON()
	place, known = s.texts[text]
	if !known {
		place, s.Shapes = len(s.Shapes), append(s.Shapes, shape)
	}
	s.shapes[shape], s.texts[text] = place, place
	return place
}
