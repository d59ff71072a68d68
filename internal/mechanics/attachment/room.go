package attachment

import (
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/move"
)

// roomSide is the room's half.
type roomSide struct {
	*Declared
	w *authority.World
	// rested says that a character's input has let go since it was attached.
	rested authority.Slot[bool]
}

// StartRoom implements authority.Starter.
func (d *Declared) StartRoom(w *authority.World) authority.Mechanic {
	r := &roomSide{d, w, authority.NewSlot[bool](w)}
	w.On.Cutting.Add(r.cutting)
	w.On.Settled.Add(r.getOff)
	w.On.Vanishing.Add(r.dropChildren)
	w.On.Capturing.Add(r.hideWithParents)
	w.On.Placing.Add(func(c *authority.Character) {
		if c.State.Attached {
			r.detach(c)
		}
	})
	w.On.Departing.Add(func(c *authority.Character) {
		if m, _ := r.mountOf(c.Entity); m.Loose {
			r.detach(c)
		}
	})
	return authority.Mechanic{
		Name: "attachment", Traits: d.Traits, Write: r.write,
		Carry:          func(c *authority.Character, body world.Body) world.Body { return r.carry(c, body, 0) },
		Has:            func(c *authority.Character) bool { return c.State.Attached },
		StoreCharacter: func(a *checkpoint.Archive, c *authority.Character) { a.Values(r.rested.Of(c)) },
	}
}

func (r *roomSide) mountOf(e *authority.Entity) (m Mount, attached bool) {
	if e.Character == nil {
		return m, false
	}
	return r.MountOf(e.Traits, e.Row)
}

// carry moves a body to its mount, which is so many up a chain.
func (r *roomSide) carry(c *authority.Character, body world.Body, depth int) world.Body {
	m, _ := r.mountOf(c.Entity)
	e := r.w.Entities.Find(m.Parent)
	if e == nil || e.Character == nil || depth == MaxChain {
		return body
	}
	latest, _ := e.Character.Driver.Latest()
	parent := *latest
	if parent.Attached {
		parent = r.carry(e.Character, parent, depth+1)
	}
	body.Pos, body.Yaw = m.On(parent.Pos, parent.Yaw)
	body.Vel, body.Platform = parent.Vel, parent.Platform
	if body.Platform != 0 {
		body.Local = r.w.Stage.Frame(int(body.Platform), e.Character.Tick).Local(body.Pos)
	}
	return body
}

// chain returns how many attachments lead up from an entity to another, or to one that is free, and which it was.
func (r *roomSide) chain(e *authority.Entity, to int64) (length int, reaches bool) {
	for ; e != nil && e.ID != to && length <= MaxChain; length++ {
		m, attached := r.mountOf(e)
		if !attached {
			break
		}
		e = r.w.Entities.Find(m.Parent)
	}
	return length, e != nil && e.ID == to
}

// longestBelow returns the longest chain that hangs from an entity.
func (r *roomSide) longestBelow(id int64) (longest int) {
	for _, e := range r.w.Entities.All {
		if length, reaches := r.chain(e, id); reaches {
			longest = max(longest, length)
		}
	}
	return longest
}

func (r *roomSide) write(e *authority.Entity, trait int, value schema.Row) error {
	if value == nil {
		if e.Traits.Has(trait) && e.Character != nil {
			r.detach(e.Character)
		}
		return nil
	}
	t, m := r.layout.Traits[trait], mountIn(value)
	c, parent := r.w.InWorld(e.ID), r.w.InWorld(m.Parent)
	if err := r.check(c, parent, trait); err != nil {
		return fmt.Errorf("attachment %q: %w", t.Name, err)
	}
	at := parent.Body()
	pos, yaw := m.On(at.Pos, at.Yaw)
	r.takeTraits(c)
	copy(t.In(e.Row), value)
	e.Traits |= 1 << trait
	c.Cut(move.State{Pos: pos, Yaw: yaw, Grounded: true}, world.Mounted)
	return nil
}

func (r *roomSide) check(c, parent *authority.Character, trait int) error {
	if c == nil || parent == nil || c.State.Dead {
		return errors.New("both entities need a pose, and the one attached must be alive")
	}
	if length, loops := r.chain(parent.Entity, c.ID); loops || length+r.longestBelow(c.ID) >= MaxChain {
		return fmt.Errorf("that would make a loop, or a chain of over %d", MaxChain)
	}
	if r.layout.Size(c.Traits&^r.Traits|1<<trait) > world.MaxEntitySize {
		return fmt.Errorf("entity %d could take over %d bytes with it", c.ID, world.MaxEntitySize)
	}
	return nil
}

func (r *roomSide) takeTraits(c *authority.Character) {
	for i := range (c.Traits & r.Traits).All() {
		r.w.Entities.Take(c.Entity, i)
	}
}

// cutting ends an attachment at a spawn, a teleport or a death, and keeps the body's flag in step with the traits.
func (r *roomSide) cutting(c *authority.Character) {
	body := c.State
	if body.Why == world.Spawned || body.Why == world.Teleported || body.Why == world.Killed {
		r.takeTraits(c)
	}
	body.Attached, *r.rested.Of(c) = c.Traits&r.Traits != 0, false
	c.SetBody(&body)
}

// detach frees a character where it is, or as near as it fits.
func (r *roomSide) detach(c *authority.Character) {
	body := c.Body()
	state := c.ControllerAt(c.Tick).Put(body.Pos, body.Yaw)
	if c.Role().Held {
		state = move.State{Pos: body.Pos, Yaw: body.Yaw, Grounded: true}
	} else if c.Player != nil {
		state.Yaw = geom.WrapAngle(c.HeldInput().Yaw + c.State.Turn) // it goes on looking where it was
	}
	r.takeTraits(c)
	c.Cut(state, world.Mounted)
}

// dropChildren frees all that is attached to an entity that is about to go.
func (r *roomSide) dropChildren(goes func(*authority.Entity) bool) {
	for _, e := range r.w.Entities.All {
		m, attached := r.mountOf(e)
		if !attached || goes(e) {
			continue
		}
		if parent := r.w.Entities.Find(m.Parent); parent == nil || goes(parent) {
			r.detach(e.Character)
		}
	}
}

// hideWithParents has each prop hidden with the nearest character that carries it, whose place it would give away.
func (r *roomSide) hideWithParents(w *authority.World) {
	if !w.Hiding() {
		return
	}
	isProp := func(e *authority.Entity) bool {
		return e != nil && e.Character != nil && e.Character.Kind == world.Prop
	}
	for _, e := range w.Entities.All {
		if !isProp(e) {
			continue
		}
		carrier := e
		for n := 0; n < MaxChain && isProp(carrier); n++ {
			m, _ := r.mountOf(carrier)
			carrier = w.Entities.Find(m.Parent)
		}
		if carrier == nil {
			carrier = e
		}
		e.Source.HideWith(carrier.Source)
	}
}

// getOff frees a character on a loose mount that wants to move.
func (r *roomSide) getOff(c *authority.Character) {
	if !c.State.Attached {
		return
	}
	m, _ := r.mountOf(c.Entity)
	in, rested := c.HeldInput(), r.rested.Of(c)
	// A player is often still walking as it sits down, so it must let go first.
	if !r.w.Stage.Manual(&in) {
		*rested = true
	} else if m.Loose && *rested && c.Tick >= c.State.FrozenUntil {
		defer r.w.Acted(r.w.Act(world.Actor{Kind: "getting off a loose mount"}))
		r.detach(c)
	}
}
