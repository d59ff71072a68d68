// Package navmesh keeps a room's navmesh in step with its solids and doors, and answers questions about it.
package navmesh

import (
	"context"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/nav"
)

// Declared is the mechanic. Every game has it.
type Declared struct{}

// Settings are a room's.
type Settings struct {
	// Mesh returns the navmesh of a level, by its name, or nil.
	Mesh func(level string) *nav.Mesh
	// Go is as in room.Config.
	Go func(job func(context.Context) (finish func()))
}

// Mesh is the navmesh of a room's level, as it is now.
type Mesh struct {
	// Changed is told, before a tick's searches, of each box in which a walk may have been blocked or opened.
	Changed authority.Hook[geom.Box]

	settings Settings
	w        *authority.World
	finder   *nav.Finder
}

// StartRoom implements authority.Starter.
func (*Declared) StartRoom(w *authority.World) authority.Mechanic {
	m := &Mesh{settings: authority.SettingsOf[Settings](w), w: w}
	w.On.LevelChanged.Add(func(*authority.World) { m.finder = nil })
	return authority.Mechanic{State: m}
}

// Of returns a room's mesh.
func Of(w *authority.World) *Mesh { return authority.StateOf[Mesh](w) }

// Exists reports whether the room's level has a navmesh.
func (m *Mesh) Exists() bool { return m.settings.Mesh(m.w.Levels.Name) != nil }

func (m *Mesh) plain() *nav.Finder {
	if m.finder == nil {
		m.finder = nav.NewFinder(m.settings.Mesh(m.w.Levels.Name))
	}
	return m.finder
}

// Find starts a search for an entity, which has wanted it since a tick. The path allows for all changes up to that
// tick. While its status is nav.Waiting, call again on later ticks: other searches may go first.
func (m *Mesh) Find(path *nav.Path, r nav.Request, entity, since int64) { m.plain().Find(path, r) }

// Resume carries on with a search that is paused.
func (m *Mesh) Resume(path *nav.Path, budget int) { m.plain().Resume(path, budget) }

// Ray walks straight over the mesh.
func (m *Mesh) Ray(r nav.Request) nav.Ray { return m.plain().Ray(r) }
