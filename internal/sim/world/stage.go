package world

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Stage is what every character's step has in common: the rules, the movement
// parameters, and everything solid. Change its fields only through its methods.
type Stage struct {
	Rules  *Rules
	Level  *level.Level
	Solids *collide.World
	// Params are the room's. For a character's, see [Stage.ParamsOf].
	Params move.Params
	Hz     int
	// Building is nil unless the game has solids that come and go.
	Building Building
	// Watcher is nil except in tests and in development, which set it.
	Watcher Watcher

	resolved map[resolvedKey]*resolved
}

// NewStage returns a stage that still needs [Stage.SetMovement].
func NewStage(rules *Rules, l *level.Level) Stage {
	s := Stage{Rules: rules, Level: l, Solids: collide.NewWorld(l, 0)}
	s.startBuilding()
	return s
}

// SetMovement sets the movement parameters and the tick rate. A client learns them only when it joins.
func (s *Stage) SetMovement(p move.Params, hz int) {
	s.Params, s.Hz, s.Solids.Platforms.Hz = p, hz, hz
	s.resolved = nil
}

// Change puts another level on the stage, or the same one afresh.
func (s *Stage) Change(l *level.Level) {
	s.Level = l
	s.Solids.SetLevel(l)
}

// Frame returns where a platform is at a tick.
func (s *Stage) Frame(platform int, tick int64) geom.Frame {
	return s.FrameAt(platform, timeline.Moment{Tick: tick})
}

// FrameAt returns where a platform is drawn at a moment.
func (s *Stage) FrameAt(platform int, m timeline.Moment) geom.Frame {
	solid, _ := s.Solids.Find(collide.ID(platform), m)
	return solid.Frame
}

// Carry brings a rider that no step has moved to where its platform is at a tick.
func (s *Stage) Carry(rider *move.State, tick int64) {
	if rider.Platform == 0 {
		return
	}
	if under, ok := s.Solids.Find(collide.ID(rider.Platform), timeline.Moment{Tick: tick}); ok {
		rider.Pos = under.World(rider.Local)
	}
}
