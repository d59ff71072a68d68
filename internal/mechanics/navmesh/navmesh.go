// Package navmesh keeps a room's navmesh in step with its solids and doors, and answers questions about it.
//
// While the level's mesh is all that a question needs, the answer follows from the simulation's state. Otherwise it
// depends on which tiles jobs have baked by then, so it is recorded. A replay thus bakes nothing, and a checkpoint holds no tiles.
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
	// Go is as in room.Config. If it is nil, a question bakes what it needs at once.
	Go func(job func(context.Context) (finish func()))
}

// Mesh is the navmesh of a room's level, as it is now.
type Mesh struct {
	// Changed is told, before a tick's searches, of each box in which a walk may have been blocked or opened.
	Changed authority.Hook[geom.Box]

	settings Settings
	w        *authority.World
	stored
	// live is nil until something needs it.
	live *live

	// search is the planner's question, and query any other.
	search, query question
	// pausedAt is the last tick in which the planner's search ran out of budget.
	pausedAt int64
}

// stored is what a checkpoint holds.
type stored struct {
	// reshaped says that the level is no longer as it started.
	reshaped bool
	// unannounced has the boxes that Changed has yet to hear of.
	unannounced []geom.Box
	areas       []*added[nav.Area]
	links       []*added[nav.Link]
}

// StartRoom implements authority.Starter.
func (*Declared) StartRoom(w *authority.World) authority.Mechanic {
	m := &Mesh{settings: authority.SettingsOf[Settings](w), w: w}
	m.search.mesh, m.query.mesh, m.pausedAt = m, m, w.Tick-1
	w.On.LevelChanged.Add(func(*authority.World) { m.stored, m.live = stored{}, nil })
	w.On.Reshaped.Add(m.reshape)
	w.On.BeforeSteps.Add(m.announce)
	return authority.Mechanic{
		Name: "navmesh", State: m, Store: m.store,
		Edits: map[string]authority.Edit{"add area": new(AddArea), "add link": new(AddLink), "remove from navmesh": new(Remove)},
	}
}

// Of returns a room's mesh.
func Of(w *authority.World) *Mesh { return authority.StateOf[Mesh](w) }

// Exists reports whether the room's level has a navmesh.
func (m *Mesh) Exists() bool {
	// A room that a client runs for itself may have only some of a level.
	return m.settings.Mesh != nil && m.settings.Mesh(m.w.Levels.Name) != nil && m.w.Stage.Level.Whole()
}

// mostBoxes bounds the work that a burst of changes gives those who hear of them.
const mostBoxes = 64

// note adds a box to those to be announced. Past the limit, it joins the one that grows least by it.
func (m *Mesh) note(box geom.Box) {
	if len(m.unannounced) < mostBoxes {
		m.unannounced = append(m.unannounced, box)
		return
	}
	growth := func(b *geom.Box) float64 {
		return max(b.Min.X-box.Min.X, box.Max.X-b.Max.X, b.Min.Z-box.Min.Z, box.Max.Z-b.Max.Z)
	}
	best, least := 0, growth(&m.unannounced[0])
	for i := 1; i < mostBoxes && least > 0; i++ {
		if g := growth(&m.unannounced[i]); g < least {
			best, least = i, g
		}
	}
	m.unannounced[best] = m.unannounced[best].Union(box)
}

func (m *Mesh) announce(w *authority.World) {
	if m.live != nil {
		m.live.tick(m.unannounced)
	}
	// A search that is paused knows nothing of these, so they wait until there is a path to check.
	if m.pausedAt == w.Tick-1 && m.search.path.Paused {
		return
	}
	for _, box := range m.unannounced {
		for _, hear := range m.Changed {
			hear(box)
		}
	}
	m.unannounced = m.unannounced[:0]
}

// Find starts a search for an entity, which has wanted it since a tick. The path allows for all changes up to that
// tick. While its status is nav.Waiting, call again on later ticks: other searches may go first.
func (m *Mesh) Find(path *nav.Path, r nav.Request, entity, since int64) {
	m.search.start(findPath, r, entity, since)
	m.carryOn(path)
}

// Resume carries on with a search that is paused.
func (m *Mesh) Resume(path *nav.Path, budget int) {
	m.search.kind, m.search.Budget = resumePath, budget
	m.carryOn(path)
}

func (m *Mesh) carryOn(path *nav.Path) {
	q := &m.search
	q.path = *path
	q.answer()
	*path, m.pausedAt = q.path, m.w.Tick
}

// Ray walks straight over the mesh.
func (m *Mesh) Ray(r nav.Request) nav.Ray { return m.ask(castRay, r).ray }
