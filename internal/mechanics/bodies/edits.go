package bodies

import (
	"fmt"
	"time"

	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/move"
)

// InRoom is the [Access] of game code on the room.
type InRoom struct{ Room *world.Room }

// roomQueries is all that it reads. See authority.Query for why this is an interface.
type roomQueries interface {
	read(id int64) *Body
	named(name string) int64
	character(id int64) (*contact.Member, []*contact.Member)
	scene() *contact.Scene
	Observe(func(*Body, int64))
}

// Read implements Access.
func (a InRoom) Read(id int64) *Body { return authority.Query[roomQueries](a.Room).read(id) }

// Named returns the entity of the level's body that has a name, or 0.
func (a InRoom) Named(name string) int64 { return authority.Query[roomQueries](a.Room).named(name) }

// Character implements Access.
func (a InRoom) Character(id int64) (*contact.Member, []*contact.Member) {
	return authority.Query[roomQueries](a.Room).character(id)
}

// Scene implements Access.
func (a InRoom) Scene() *contact.Scene { return authority.Query[roomQueries](a.Room).scene() }

// Write implements Access.
func (a InRoom) Write(b *Body) { _ = authority.Do(a.Room, setBody{b.ID, rowOf(b)}) } // which cannot fail

// Spawn makes a body an entity, and returns that.
func (a InRoom) Spawn(b *Body) (int64, error) {
	entity := (*world.Open(a.Room)).Newest() + 1 // its hooks may make more
	return entity, authority.Do(a.Room, spawnBody{rowOf(b)})
}

// Observe has f see each body after each step that it is awake for, and the one in which it falls asleep.
func (a InRoom) Observe(f func(b *Body, tick int64)) { authority.Query[roomQueries](a.Room).Observe(f) }

func rowOf(b *Body) schema.Row {
	row := make(schema.Row, exacts.Len())
	b.Pack(row)
	return row
}

func (r *roomSide) Observe(f func(*Body, int64)) { r.observe = f }
func (r *roomSide) scene() *contact.Scene        { return r.contact.Scene }

func (r *roomSide) read(id int64) *Body {
	if p := r.find(id); p != nil {
		return p.Body
	}
	return nil
}

func (r *roomSide) character(id int64) (*contact.Member, []*contact.Member) {
	m := r.contact.Member(id)
	if m == nil || m.Character == nil {
		return nil, nil
	}
	return m, r.contact.Scene.Near(nil, contact.Grown(m.Bounds, contact.MaxReach))
}

func (r *roomSide) unpack(row schema.Row) *Body {
	b := &Body{declared: r.Declared, stage: &r.w.Stage}
	b.Unpack(row)
	return b
}

// spawnBody makes a body from its exact state.
type spawnBody struct{ state schema.Row }

func (s *spawnBody) Code(c *authority.Coder) { c.Row(&exacts.Layout, &s.state) }

func (s spawnBody) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	b := r.unpack(s.state)
	if b.fault != nil {
		return b.fault
	}
	if _, err := r.add(b, r.now()); err != nil {
		return err
	}
	r.runHook(b, "OnSpawn", func(k *Kind) []func(*world.Room, int64) { return k.OnSpawn })
	return nil
}

// setBody gives a body another exact state. A change of its cuts is a teleport.
type setBody struct {
	entity int64
	state  schema.Row
}

func (s *setBody) Code(c *authority.Coder) {
	c.Values(&s.entity)
	c.Row(&exacts.Layout, &s.state)
}

func (s setBody) Apply(w *authority.World) error {
	r := authority.StateOf[roomSide](w)
	p := r.find(s.entity)
	if p == nil {
		return nil
	}
	to := *p.Body
	to.Unpack(s.state)
	teleported := to.Cuts != p.Cuts
	if teleported {
		r.wakeAround(p.member)
	}
	p.State, p.Ignore, p.Relations = to.State, to.Ignore, to.Relations
	r.wake(p.member)
	r.contact.Scene.Moved(p.member)
	if teleported {
		r.bringRiders(p)
	}
	r.showTies(p)
	return nil
}

// bringRiders cuts them to their seats in a body that has been teleported, facing the way that it does.
func (r *roomSide) bringRiders(p *placed) {
	for seat := 0; p.Kind != nil && seat < len(p.Kind.Seats); seat++ {
		if tie := &p.Ties.Riders[seat]; tie.Entity != 0 && tie.holds(r.contact.Member(tie.Entity)) {
			c := r.w.InWorld(tie.Entity)
			c.Cut(move.State{Pos: p.World(p.Kind.Seats[seat]), Yaw: p.Pose().Yaw, Grounded: true}, world.Teleported)
			tie.Cuts = c.State.Cuts()
		}
	}
}

// longestWait is longer than any body can have waited for a player.
const longestWait = 5 * time.Second

// store keeps the exact state of each entity that has a body's trait.
func (r *roomSide) store(a *checkpoint.Archive) {
	r.nodes.store(a)
	for _, e := range r.w.Entities.All {
		if !e.Traits.Has(r.specTrait) || a.Err() != nil {
			continue
		}
		var row schema.Row
		var tick int64
		var dormant bool
		if p, ok := e.Body.(*placed); ok {
			row, tick = p.Exact()
			dormant = p.member.Dormant
		}
		a.Row("body", &exacts.Layout, &row, checkpoint.MustFit)
		a.Values(&tick, &dormant)
		if !a.Reading {
			continue
		}
		a.Check(e.Character == nil && e.ID != world.TheRoom && tick >= 0 && tick <= r.w.Tick && (dormant || r.w.Tick-tick <= r.w.Ticks(longestWait)))
		if a.Err() != nil {
			return
		}
		// A body of a level that has been edited is mended or removed when the room is furnished.
		b := r.unpack(row)
		edited := a.Edit != nil && b.Spec.Node.Number != 0 && int(b.Spec.Node.Number) <= len(r.nodes.seen)
		if b.fault != nil && !edited {
			a.Fail(fmt.Errorf("body %d: %w", e.ID, b.fault))
		} else {
			r.place(e, b, tick).member.Dormant = dormant
		}
	}
}
