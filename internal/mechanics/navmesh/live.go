package navmesh

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/nav"
)

// live is a room's map of its level. It can all be made again from the simulation's state.
type live struct {
	*nav.Map
	w    *authority.World
	base *nav.Mesh
	// unchanged is the map as the level starts. It says which questions the mesh alone can answer while it stays so.
	unchanged *nav.Map

	backlog []behind
	solids  map[int64]*nav.Change
	parts   map[int]*nav.Change
	// versions has the map's version as of each of the last ticks' searches.
	versions [256]uint64
	baker    baker
	// queried says that game code has asked something, and unprepared has the changes that its next question may meet.
	queried    bool
	unprepared []geom.Box
}

// freshness is how old a change may be before a question waits for it, and is not answered as if it had not been made.
const freshness = 250 * time.Millisecond

// current returns the map, which the level must have a mesh for.
func (m *Mesh) current() *live {
	if m.live != nil {
		return m.live
	}
	w := m.w
	l := &live{w: w, base: m.settings.Mesh(w.Levels.Name), solids: map[int64]*nav.Change{}, parts: map[int]*nav.Change{}}
	var err error
	if l.Map, err = nav.NewMap(l.base, w.Stage.Level, w.Stage.Params); err != nil {
		w.Warn(err.Error()) // about a marker, as the room has checked the rest
	}
	l.unchanged, _ = nav.NewMap(l.base, w.Stage.Level, w.Stage.Params)
	l.baker = baker{run: m.settings.Go, finder: l.NewFinder()}
	l.followAll()
	for _, a := range m.areas {
		l.Replace(nil, a.change)
	}
	for _, link := range m.links {
		l.Replace(nil, link.change)
	}
	m.live = l
	return l
}

// tick comes before each tick's searches, with the boxes that have changed.
func (l *live) tick(changed []geom.Box) {
	l.catchUp(followedPerTick)
	l.versions[l.w.Tick%int64(len(l.versions))] = l.Version()
	if !l.queried || l.baker.run == nil {
		return
	}
	// Game code cannot wait as a walk does, so tiles are baked ahead of its questions, a few times a second.
	l.unprepared = append(l.unprepared, changed[:min(len(changed), mostBoxes-len(l.unprepared))]...)
	if l.w.Tick%max(l.w.Ticks(freshness/2), 1) == 0 {
		for _, box := range l.unprepared {
			l.baker.add(order{kind: prepare, box: box, version: l.Version()})
		}
		l.unprepared = l.unprepared[:0]
	}
}

// versionAt returns the map's version at a tick, or at a later one if that is long past.
func (l *live) versionAt(tick int64) uint64 {
	ring := int64(len(l.versions))
	if tick >= l.w.Tick {
		return l.Version()
	}
	return l.versions[max(tick, l.w.Tick-ring+1, 0)%ring]
}
