package cli

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

type levelPlatform struct {
	Name      string     `json:"name"`
	Driven    bool       `json:"driven"`
	Triangles int        `json:"triangles"`
	Seconds   float64    `json:"seconds"`
	Keys      int        `json:"keys"`
	Pos       levelPoint `json:"pos"`
	Min       levelPoint `json:"min"`
	Max       levelPoint `json:"max"`
	Tilts     bool       `json:"tilts"`
	levelSurface
}

func newLevelPlatform(s level.BakedPlatform) levelPlatform {
	return levelPlatform{
		Name: s.Name, Driven: s.Driven, Triangles: len(s.Shape.Triangles()), Seconds: s.Path.Duration(), Keys: len(s.Path),
		Pos: newLevelPoint(s.Path[0].Pos), Min: newLevelPoint(s.Reach.Min), Max: newLevelPoint(s.Reach.Max),
		Tilts: slices.ContainsFunc(s.Path, func(k geom.Key) bool { return k.Frame().Tilted() }), levelSurface: newLevelSurface(s.Surface),
	}
}

func (p levelPlatform) String() string {
	timing := "loops every"
	if p.Driven {
		timing = "driven, takes"
	}
	if p.Tilts {
		timing = "tilts, " + timing
	}
	return fmt.Sprintf("%q at %v: %d triangles, %s %.2f s%s", p.Name, p.Pos, p.Triangles, timing, p.Seconds, p.notes())
}

// overFloor reports whether a body would fall on anything, as the level starts.
func overFloor(l *level.Level, body level.Capsule) bool {
	solids := collide.NewWorld(l, 60)
	_, lands := solids.At(timeline.Moment{}).Sweep(body, geom.Vec3{Y: min(solids.Lowest-body.Feet.Y, 0) - 1})
	return lands
}

type levelSurface struct {
	OneWay   bool       `json:"one_way"`
	Slippery float64    `json:"slippery"`
	Conveyor levelPoint `json:"conveyor"`
}

func newLevelSurface(s level.Surface) levelSurface {
	return levelSurface{s.OneWay, s.Slippery, newLevelPoint(s.Conveyor)}
}

// notes returns what is not plain about the surface, each after a comma.
func (s levelSurface) notes() (text string) {
	if s.OneWay {
		text += ", one-way"
	}
	if s.Slippery != 0 {
		text += fmt.Sprintf(", slippery %g", s.Slippery)
	}
	if s.Conveyor != (levelPoint{}) {
		text += fmt.Sprintf(", conveyor %v", s.Conveyor)
	}
	return text
}

// levelPiece is a part or a prefab.
type levelPiece struct {
	Name      string     `json:"name"`
	Triangles int        `json:"triangles"`
	Min       levelPoint `json:"min"`
	Max       levelPoint `json:"max"`
	levelSurface
}

func newLevelPieces(l *level.Level, prefabs bool) []levelPiece {
	list := []levelPiece{}
	for _, p := range l.Pieces() {
		if b := p.Shape.Bounds(); p.Prefab == prefabs {
			list = append(list, levelPiece{p.Name, len(p.Shape.Triangles()), newLevelPoint(b.Min), newLevelPoint(b.Max), newLevelSurface(p.Surface)})
		}
	}
	return list
}

func (p levelPiece) String() string {
	return fmt.Sprintf("%q from %v to %v: %d triangles%s", p.Name, p.Min, p.Max, p.Triangles, p.notes())
}

type levelMarker struct {
	Name   string          `json:"name"`
	Pos    levelPoint      `json:"pos"`
	Yaw    float64         `json:"yaw"` // degrees
	Min    levelPoint      `json:"min"`
	Max    levelPoint      `json:"max"`
	Extras json.RawMessage `json:"extras,omitempty"`
}

func newLevelMarker(m level.Marker) levelMarker {
	return levelMarker{
		Name: m.Name, Pos: newLevelPoint(m.Pos), Yaw: geom.Degrees(m.Yaw),
		Min: newLevelPoint(m.Box.Min), Max: newLevelPoint(m.Box.Max), Extras: json.RawMessage(m.Extras),
	}
}

func (m levelMarker) String() string {
	text := fmt.Sprintf("%q at %v", m.Name, m.Pos)
	if len(m.Extras) > 0 {
		text += fmt.Sprintf(", extras %.60s", m.Extras)
	}
	return text
}
