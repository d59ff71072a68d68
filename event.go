package gait

import (
	"fmt"
	"time"

	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// event is what events and effects have in common.
type event[P any] struct {
	handle
	codec *schema.Codec[P]
}

func newEvent[P any](g *Game, decl *world.Event) event[P] {
	r, what := g.rules(), fmt.Sprintf("event %q", decl.Name)
	codec, err := schema.Of[P]()
	e := event[P]{handle{r, -1}, codec}
	if err != nil {
		r.Fault(what, err)
		return e
	}
	decl.Payload = &codec.Struct
	r.Declare(what, func() { e.index, r.Events = len(r.Events), append(r.Events, decl) })
	return e
}

func (e *event[P]) emit(r *Room, subject Entity, to Audience, payload *P) {
	host := r.host()
	if !e.in(host.Stage()) || to == nil {
		return
	}
	row := host.Scratch(e.codec.Len())
	if f := e.codec.Pack(payload, row); f != nil && f.Text {
		host.Warn(fmt.Sprintf("event %q was cut: %v", e.rules.Events[e.index].Name, f.Misfit()))
	}
	host.Emit(e.index, int64(subject), row, func(player int64) bool { return to(Entity(player)) })
}

func (e *event[P]) listen(v *View, f func(Entity, P)) {
	e.hear(v, func(s world.Sound, payload P) { f(Entity(s.Subject), payload) })
}

func (e *event[P]) hear(v *View, f func(world.Sound, P)) {
	if !e.in(v.guest().Stage()) {
		return
	}
	v.guest().Hear(e.index, func(s world.Sound, row schema.Row) {
		var payload P
		e.codec.Unpack(row, &payload)
		f(s, payload)
	})
}

// Audience says which players get an event. Any rule will do, such as being on a team.
type Audience func(player Entity) bool

// Everyone is the audience of all players.
func Everyone(Entity) bool { return true }

// Only returns the audience of one player.
func Only(player Entity) Audience { return func(e Entity) bool { return e == player } }

// Except returns the audience of all players but one.
func Except(player Entity) Audience { return func(e Entity) bool { return e != player } }

// Near returns the audience of the players within so many metres of an entity, itself included.
func (r *Room) Near(e Entity, metres float64) Audience {
	centre, ok := r.Pose(e)
	return func(player Entity) bool {
		pose, there := r.Pose(player)
		return ok && there && pose.Pos.Sub(centre.Pos).Len() <= metres
	}
}

// Event is news from the room. Unlike a trait it is not state, so a late joiner
// never hears it. P is a struct as for a [Trait], or [None].
type Event[P any] struct{ event[P] }

// NewEvent declares an event. Unless it is [Lossy], it arrives once and in
// order, even across a reconnect.
func NewEvent[P any](g *Game, name string, options ...EventOption) *Event[P] {
	decl := &world.Event{Name: name}
	for _, option := range options {
		option.applyToEvent(decl)
	}
	return &Event[P]{newEvent[P](g, decl)}
}

// Send sends the event with the next snapshot.
func (e *Event[P]) Send(r *Room, to Audience, payload P) { e.emit(r, 0, to, &payload) }

// Listen calls f each time the event arrives.
func (e *Event[P]) Listen(v *View, f func(P)) {
	e.listen(v, func(_ Entity, payload P) { f(payload) })
}

// effectLifetime is how late an effect is still worth showing.
const effectLifetime = 500 * time.Millisecond

// Effect is a sound or a sparkle that predicted code plays. Its own player gets
// it at once, and only once however often the tick is replayed. Everyone else
// gets it from the room, as a lossy event.
type Effect[P any] struct{ event[P] }

// NewEffect declares an effect. A player from whom its character is hidden gets nothing, unless it is [Effect.Audible].
func NewEffect[P any](g *Game, name string) *Effect[P] {
	return &Effect[P]{newEvent[P](g, &world.Event{Name: name, Lifetime: effectLifetime, Effect: true})}
}

// Play plays the effect on the stepping character.
func (e *Effect[P]) Play(s *Step, payload P) {
	if step := s.open(); e.in(step.Stage) {
		e.codec.Pack(&payload, step.Play(e.index))
	}
}

// Listen calls f each time the effect is played on any character.
func (e *Effect[P]) Listen(v *View, f func(on Entity, payload P)) { e.listen(v, f) }
