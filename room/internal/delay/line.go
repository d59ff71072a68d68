// Package delay holds what a room has shown, and shows it again later in a relay: a second simulation, which
// runs behind the room with none of the game's code. Its spectators can learn nothing of the present, as it has none.
package delay

import (
	"slices"
	"time"
	"unsafe"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/solids"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// Longest is the longest delay.
	Longest = 5 * time.Minute
	// MostBytes bounds a line's memory, but for one snapshot.
	MostBytes = 128 << 20
	// Viewer stands for all the relay's spectators in the game's rules and audiences. Their own entities are above it.
	Viewer = 1 << 40
)

// frame is what one tick has shown.
type frame struct {
	tick int64
	// level is set if the room changed to one.
	level  *string
	events []Event
	// The rest is what has changed since the last snapshot, if the tick has one.
	snapshot bool
	changed  []change
	gone     []int64
	solids   *solids.Changes
}

// Event is one that a spectator would have been sent.
type Event struct {
	wire.Event
	// OnEntity says that it is only for those who see its subject.
	OnEntity bool
}

// change is an entity's new state. Its row is nil if that is as before.
type change struct {
	id int64
	look
	row    schema.Row
	flight *flight
}

// look is the part of a state that stays the same while an entity is at rest.
type look struct {
	lag    int32
	always bool
	traits world.Traits
	pose   world.NetPose
	exact  geom.Vec3
	at     geom.Vec2
}

type flight struct {
	vel, spin geom.Vec3
	gravity   float64
}

// Line is the frames between a room and its relay. There is one, however many watch.
type Line struct {
	w       *authority.World
	allowed func(viewer, subject int64, traits, ruled world.Traits) world.Traits
	tap     *solids.Tap
	frames  []*frame
	// last has each entity as the frames leave it.
	last  map[int64]*change
	level string

	// credit is the bytes that frames may still take. It grows by income in each tick.
	credit, income, most int
	skipped              bool
}

// NewLine starts to record a room that has yet to be started or restored. Allowed applies the game's rules.
func NewLine(w *authority.World, ticks int64, mostBytes int, allowed func(viewer, subject int64, traits, ruled world.Traits) world.Traits) *Line {
	l := &Line{
		w: w, allowed: allowed, tap: solids.NewTap(w), last: map[int64]*change{}, level: w.Levels.Name,
		credit: mostBytes / 4, income: mostBytes / 2 / int(ticks), most: mostBytes / 4,
	}
	w.On.LevelChanged.Add(func(*authority.World) { l.noteLevel() })
	w.On.Ticked.Add(func(*authority.World) {
		l.credit = min(l.credit+l.income, l.most)
		if w.Levels.Name != l.level {
			l.noteLevel() // it was restored there
		}
	})
	w.On.Capturing.Add(l.begin)
	w.On.Captured.Add(l.capture)
	w.SeenByOthers = func(viewer, entity int64) bool {
		e := l.last[entity]
		return viewer == Viewer && e != nil && e.traits != 0
	}
	return l
}

// frameAt returns the frame of a tick, which is no earlier than the last.
func (l *Line) frameAt(tick int64) *frame {
	if n := len(l.frames); n == 0 || l.frames[n-1].tick < tick {
		l.frames, l.credit = append(l.frames, &frame{tick: tick}), l.credit-int(unsafe.Sizeof(frame{}))
	}
	return l.frames[len(l.frames)-1]
}

func (l *Line) noteLevel() {
	l.level = l.w.Levels.Name
	l.frameAt(l.w.Tick).level = new(l.level)
}

// Emit records an event, if its audience has the spectators in it.
func (l *Line) Emit(e wire.Event, to func(player int64) bool) {
	switch {
	case !to(Viewer):
	case l.credit < -l.most:
		l.w.Warn("delayed spectators have missed events, as there were too many to hold: shorten SpectatorDelay")
	default:
		e.Payload = slices.Clone(e.Payload)
		f := l.frameAt(l.w.Tick)
		f.events = append(f.events, Event{e, l.w.Entities.Find(e.Subject) != nil})
		l.credit -= 2*int(unsafe.Sizeof(Event{})) + 8*cap(e.Payload)
	}
}

// begin starts a snapshot, unless the line is too full. The next then has all that has changed.
func (l *Line) begin(w *authority.World) {
	late := l.skipped
	l.skipped = l.credit < 0
	if l.skipped {
		return
	}
	f, bytes := l.frameAt(w.Tick), 0
	f.snapshot = true
	f.solids, bytes = l.tap.Take(late)
	l.credit -= bytes
	for id := range l.last {
		if w.Entities.Find(id) == nil {
			f.gone, l.credit = append(f.gone, id), l.credit-16
			delete(l.last, id)
		}
	}
	slices.Sort(f.gone)
}

func (l *Line) capture(c authority.Captured) {
	if l.skipped || c.Player != nil && !c.Player.Role().Plays {
		return
	}
	w, layout, s := l.w, &l.w.Rules.Layout, c.State
	now := change{id: c.ID, look: look{lag: int32(w.Tick - s.Tick), always: c.Source.Always(), pose: s.Pose, exact: s.Exact, at: s.At}}
	if s.Traits != 0 {
		now.traits = l.allowed(Viewer, c.ID, s.Traits&layout.Others, s.Traits&layout.Ruled&^layout.Others)
	}
	last, known := l.last[c.ID]
	if !known {
		last = new(change)
		l.last[c.ID] = last
	}
	if !known || now.traits != last.traits || !layout.Equal(now.traits&^world.Character, last.row, s.Row) {
		now.row = slices.Clone(s.Row)
		last.row = now.row
	}
	if f := (flight{s.Vel, s.Spin, s.Gravity}); f != (flight{}) {
		now.flight = &f
	}
	sameFlight := now.flight == last.flight || now.flight != nil && last.flight != nil && *now.flight == *last.flight
	if now.row == nil && now.look == last.look && sameFlight {
		return
	}
	last.look, last.flight = now.look, now.flight
	f := l.frameAt(w.Tick)
	before := cap(f.changed)
	f.changed = append(f.changed, now)
	l.credit -= (cap(f.changed)-before)*int(unsafe.Sizeof(now)) + 8*cap(now.row)
	if now.flight != nil {
		l.credit -= int(unsafe.Sizeof(flight{}))
	}
}

// take removes the frame of a tick, and returns it or an empty one.
func (l *Line) take(tick int64) *frame {
	if len(l.frames) == 0 || l.frames[0].tick > tick {
		return new(frame)
	}
	f := l.frames[0]
	l.frames[0], l.frames = nil, l.frames[1:]
	return f
}

// state returns the entity for a snapshot, as of the tick at which it was recorded.
func (c *change) state(tick int64) snapshot.State {
	tick -= int64(c.lag)
	s := snapshot.State{Tick: tick, Stepped: tick, Traits: c.traits, Row: c.row, Pose: c.pose, Exact: c.exact, At: c.at}
	if f := c.flight; f != nil {
		s.Vel, s.Spin, s.Gravity = f.vel, f.spin, f.gravity
	}
	return s
}
