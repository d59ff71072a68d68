package binding

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// NoticeKind says what a [Notice] tells of. The numbers are those of gait.h.
type NoticeKind uint8

// The kinds of notice.
const (
	Spawned NoticeKind = iota + 1
	Despawned
	Changed // also for a trait's first value
	Removed
	Emitted // an event or an effect
)

// Notice is a change that a client has learnt of.
type Notice struct {
	Kind   NoticeKind
	Entity int64
	// About is the trait or the event, and Value is a row of its Schema. Either is nil where the kind has none.
	About *Declaration
	Value schema.Row
	// Sound is where an event came from.
	Sound world.Sound
}

// Guest returns the untyped store behind a view.
func Guest(view *gait.View) world.Guest { return *world.Open((*world.View)(view)) }

// Subscribe calls notify for each entity that comes or goes, each change of a trait, and each event.
func (g *Game) Subscribe(guest world.Guest, notify func(Notice)) {
	guest.WatchEntities(func(entity int64, present bool) {
		if present {
			notify(Notice{Kind: Spawned, Entity: entity})
		} else {
			notify(Notice{Kind: Despawned, Entity: entity})
		}
	})
	for _, d := range g.All {
		switch d.Kind {
		case Trait:
			guest.Watch(world.FirstTrait+d.Index, func(entity int64, _, after schema.Row) {
				if after == nil {
					notify(Notice{Kind: Removed, Entity: entity, About: d})
				} else {
					notify(Notice{Kind: Changed, Entity: entity, About: d, Value: after})
				}
			})
		case Event:
			guest.Hear(d.Index, func(s world.Sound, payload schema.Row) { notify(Notice{Emitted, s.Subject, d, payload, s}) })
		}
	}
}

// HasValue reports whether the notice is of a kind that has a Value, even an empty one.
func (n Notice) HasValue() bool { return n.Kind == Changed || n.Kind == Emitted }
