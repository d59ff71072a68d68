package navmesh

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/nav"
)

func (m *Mesh) reshape(r authority.Reshape) {
	if m.w.Version1 || !m.Exists() {
		return
	}
	l := m.current()
	l.backlog = append(l.backlog, behind{r, m.w.Tick})
	m.reshaped = true
	m.note(r.Box)
}

// followAll is for a new map of a world that has already changed, as a restored one has.
func (l *live) followAll() {
	l.followDoors()
	stage := &l.w.Stage
	if stage.Building == nil {
		return
	}
	// These may be of any age, so every question waits for them.
	for s := range solids.AllAtRest(stage, l.w.Tick) {
		l.backlog = append(l.backlog, behind{Reshape: authority.Reshape{Solid: s.ID}})
	}
	for i := range stage.Level.Pieces() {
		if solids.PartGone(stage, i, l.w.Tick) {
			l.backlog = append(l.backlog, behind{Reshape: authority.Reshape{Part: i + 1}})
		}
	}
}

// behind is a change that the map has yet to follow.
type behind struct {
	authority.Reshape
	tick int64
}

// A tick follows followedPerTick changes, which takes about 2 ms, and any that there are over mostBehind.
const followedPerTick, mostBehind = 400, 2 * solids.Most

// catchUp follows the oldest changes.
func (l *live) catchUp(count int) {
	count = min(max(count, len(l.backlog)-mostBehind), len(l.backlog))
	if count == 0 {
		return
	}
	for _, b := range l.backlog[:count] {
		l.follow(b.Reshape)
	}
	// Whoever has waited since those were made needs tiles that have them.
	ring, version := int64(len(l.versions)), l.Version()
	for tick := max(l.backlog[0].tick, l.w.Tick-ring+1); tick <= l.w.Tick; tick++ {
		l.versions[tick%ring] = version
	}
	l.backlog = l.backlog[count:]
}

// lacks reports whether the map has yet to follow a change that was made by a tick.
func (l *live) lacks(tick int64) bool { return len(l.backlog) > 0 && l.backlog[0].tick <= max(tick, 0) }

func (l *live) follow(r authority.Reshape) {
	switch {
	case r.Door:
		l.followDoors()
	case r.Part > 0:
		l.followPart(r.Part - 1)
	default:
		l.followSolid(r.Solid)
	}
}

// followDoors puts each where it is going, so that no path leads through one that is closing.
func (l *live) followDoors() {
	platforms := &l.w.Stage.Solids.Platforms
	for i := range l.w.Stage.Level.Platforms() {
		if platforms.Driven(i + 1) {
			l.SetDoor(i+1, platforms.Target(i+1))
		}
	}
}

func (l *live) followPart(index int) {
	var now *nav.Change
	if solids.PartGone(&l.w.Stage, index, l.w.Tick) {
		now = nav.Removal(l.w.Stage.Level, index)
	}
	replace(l.Map, l.parts, index, now)
}

// followSolid leaves out one that is on the move, until it comes to rest.
func (l *live) followSolid(id int64) {
	var now *nav.Change
	if s, ok := solids.AtRest(&l.w.Stage, id, l.w.Tick); ok {
		now = l.changeFor(&s)
	}
	replace(l.Map, l.solids, id, now)
}

func (l *live) changeFor(s *world.Solid) *nav.Change {
	solid := nav.Solid{Frame: geom.Frame{Placement: s.Placement}, OneWay: s.Surface.OneWay}
	if index, ok := l.w.Stage.Level.PieceNamed(s.Prefab); ok {
		solid.Shape = l.w.Stage.Level.Pieces()[index].Shape
	} else {
		solid.Triangles = solids.Triangles(&s.SolidForm, l.w.Stage.Level)
	}
	return solid.Change()
}

func replace[K comparable](m *nav.Map, changes map[K]*nav.Change, key K, now *nav.Change) {
	if was := changes[key]; was != nil || now != nil {
		m.Replace(was, now)
	}
	if now == nil {
		delete(changes, key)
	} else {
		changes[key] = now
	}
}
