package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
)

// Solid is gait.Solid: one that has been added in play.
type Solid struct {
	ID int64
	geom.Placement
	SolidForm
	Data uint32
}

// SolidForm is the part of a Solid that never changes, and that many have in common.
type SolidForm struct {
	Size    geom.Vec3
	Ramp    bool
	Prefab  string
	Surface level.Surface
	Kind    string
	Builder int64
}

// SolidEdit is a solid that a step's command has built or demolished. It comes to nothing if the call is refused.
type SolidEdit struct {
	Solid
	Demolished bool
	Call       *Call
}

// Building is one end's solids that come and go. Steps and bindings reach them through it, so a game that has none links none.
type Building interface {
	// Commit takes the edits of a step that has ended.
	Commit(*Step)
	// Watch calls f on a client with each solid that is drawn, and then whenever one appears, changes or goes.
	Watch(f func(s Solid, present bool))
	// WatchParts calls f on a client with each part of the level that is gone, and then whenever one goes or comes back.
	WatchParts(f func(name string, present bool))
	// Identify returns the ID of the solid that a hit names, or 0 if that is none of these.
	Identify(collide.ID) int64
	// All yields those that the room has, or that a client draws, in order of ID.
	All(now timeline.Moment, yield func(Solid) bool)
}

// BuildingStarter is the declarations of the mechanic that gives a stage its Building.
type BuildingStarter interface {
	StartBuilding(*Stage) Building
}

// LevelsPlatform returns the number of what carries a character if that is one of the level's platforms, and 0 if it is a solid.
func (s *Stage) LevelsPlatform(carrier uint16) int {
	if int(carrier) > len(s.Level.Platforms()) {
		return 0
	}
	return int(carrier)
}

func (s *Stage) startBuilding() {
	for _, m := range s.Rules.Mechanics {
		if starter, ok := m.(BuildingStarter); ok {
			s.Building = starter.StartBuilding(s)
		}
	}
}
