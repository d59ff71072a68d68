package authority

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// npc drives an NPC or a prop, for the game's code.
type npc struct {
	stepper
	home level.Spawn
	// held says that it stays where it was set. Even so, the controller has it while it is tumbling from a shove.
	held, tumbling bool
}

func (d *npc) Role() Role { return Role{Plays: true, Held: d.held} }

func (d *npc) Advance() {
	if c := d.c; c.Tick < c.World.Tick {
		d.TakeInput(false)
		step(c)
	}
}

func (d *npc) TakeInput(bool) Intake {
	d.c.World.On.MadeInput.run(d.c)
	return Taken
}

func (d *npc) Mover() world.Mover {
	body := &d.c.State
	moving := slices.ContainsFunc(body.Moves[:], func(l move.Layer) bool { return l.Scale != 0 })
	d.tumbling = d.tumbling && (moving || !body.Grounded || body.Vel != geom.Vec3{} || body.Platform != 0 ||
		d.c.ControllerAt(d.c.Tick).Footing(&body.State).Conveyor != geom.Vec2{})
	switch {
	case !d.held || d.tumbling:
		return world.Controlled
	case moving:
		return world.Hovering
	}
	return world.Unmoved
}

// Shoved lets a held character move. One on the ground keeps to it, and one in the air stays up unless it is launched.
func (d *npc) Shoved(body world.Body, kind world.OrderKind) world.Body {
	if d.held && !d.tumbling {
		controller := d.c.ControllerAt(d.c.Tick)
		d.tumbling = kind == world.Launch || controller.Place(body.Pos, 0).Grounded
		controller.Locate(&body.State)
	}
	return body
}

func (d *npc) Put(told, fitted move.State) move.State {
	d.tumbling = false
	if d.held {
		return told
	}
	return fitted
}

func (d *npc) Release() {
	if d.held {
		body := d.c.Body()
		d.c.ControllerAt(d.c.Tick).Locate(&body.State)
		d.c.SetBody(&body)
		d.held, d.tumbling = false, false
	}
}

func (d *npc) Respawn() { putAt(d.c, d.home, world.Spawned) }

// npcs is a room's NPCs and props, in order of entity.
type npcs struct{ all, stepping []*npc }

// add gives a character to the game's code to drive.
func (ns *npcs) add(c *Character, home level.Spawn) *npc {
	d := &npc{stepper: stepper{c}, home: home}
	d.c.Driver, d.c.placed = d, true
	i, _ := ns.search(c.ID)
	ns.all = slices.Insert(ns.all, i, d)
	return d
}

func (ns *npcs) search(id int64) (int, bool) {
	return slices.BinarySearchFunc(ns.all, id, func(d *npc, id int64) int { return cmp.Compare(d.c.ID, id) })
}

func (ns *npcs) find(id int64) *npc {
	if i, found := ns.search(id); found {
		return ns.all[i]
	}
	return nil
}

func (ns *npcs) dropRemoved() {
	ns.all = slices.DeleteFunc(ns.all, func(d *npc) bool { return d.c.Removed() })
}

func (ns *npcs) advance(alone func(*Character) bool) {
	// Game code may make and remove them meanwhile.
	ns.stepping = append(ns.stepping[:0], ns.all...)
	for _, d := range ns.stepping {
		if !d.c.Removed() && alone(d.c) {
			d.c.Driver.Advance()
		}
	}
	clear(ns.stepping)
}

var errNotFinite = errors.New("its place or yaw is not finite")

// SpawnNPC makes an NPC, which becomes the newest entity.
type SpawnNPC struct{ At level.Spawn }

// Code implements Edit.
func (s *SpawnNPC) Code(c *Coder) { c.Values(checkpoint.Spawn(&s.At)) }

// Apply implements Edit.
func (s SpawnNPC) Apply(w *World) error {
	if !s.At.Pos.Finite() || !geom.Finite(s.At.Yaw) {
		return errors.Join(errors.New("no NPC was made"), errNotFinite)
	}
	if err := (Spawn{}).Apply(w); err != nil {
		return err
	}
	e := w.Entities.Find(w.Entities.LastID)
	w.Entities.furnish(e)
	w.npcs.add(embody(w, e, world.NPC), s.At).Respawn()
	return nil
}

// SetPose moves an NPC or a prop, and holds it there. Any other entity of the game's becomes a prop.
type SetPose struct {
	Entity int64
	Pose   world.Pose
}

// Code implements Edit.
func (s *SetPose) Code(c *Coder) {
	c.Values(&s.Entity, &s.Pose.Pos, &s.Pose.Yaw, &s.Pose.Pitch, &s.Pose.Locomotion, &s.Pose.Crouched)
}

// Apply implements Edit.
func (s SetPose) Apply(w *World) error {
	e, p := w.Entities.Find(s.Entity), s.Pose
	if !p.Pos.Finite() || !geom.Finite(p.Yaw) || !geom.Finite(p.Pitch) {
		return fmt.Errorf("a pose was ignored: %w", errNotFinite)
	} else if e == nil || e.Player != nil || e.Body != nil || e.ID == world.TheRoom {
		return nil
	}
	d := w.npcs.find(e.ID)
	if d == nil {
		d = w.npcs.add(embody(w, e, world.Prop), level.Spawn{Pos: p.Pos, Yaw: p.Yaw})
	}
	c := d.c
	w.On.Placing.run(c)
	body := c.State
	body.SetPose(p)
	clear(body.Moves[:])
	body.Vel, body.Ride = geom.Vec3{}, move.Ride{Warps: body.Warps}
	c.SetBody(&body)
	world.Inputs.Pack(&move.Input{Yaw: p.Yaw, Pitch: p.Pitch}, c.Input)
	d.held, d.tumbling = true, false
	w.On.Steered.run(c)
	return nil
}

// Steer sets the input that an NPC or a prop holds.
type Steer struct {
	Entity int64
	Input  move.Input
}

// Code implements Edit.
func (s *Steer) Code(c *Coder) { c.Values(&s.Entity, checkpoint.Input(&s.Input)) }

// Apply implements Edit.
func (s Steer) Apply(w *World) error {
	d, in := w.npcs.find(s.Entity), s.Input
	if d == nil {
		return nil
	} else if !in.Move.Finite() || !geom.Finite(in.Yaw) || !geom.Finite(in.Pitch) {
		return errors.New("an NPC's input was ignored: it has a number that is not finite")
	}
	d.Release()
	w.On.Steered.run(d.c)
	in.Move, in.Yaw = in.Move.Limit(1), in.Yaw-d.c.Body().Turn
	world.Inputs.Pack(&in, d.c.Input)
	return nil
}

// SetControl sets some of the game's own fields of that input.
type SetControl struct {
	Entity  int64
	Control int
	Value   schema.Row
}

// Code implements Edit.
func (s *SetControl) Code(c *Coder) { c.Values(&s.Entity, &s.Control, &s.Value) }

// Valid implements Validator.
func (s SetControl) Valid(w *World) bool {
	return s.Control >= 0 && s.Control < len(w.Rules.Controls) && w.Rules.Controls[s.Control].Holds(s.Value)
}

// Apply implements Edit.
func (s SetControl) Apply(w *World) error {
	if d := w.npcs.find(s.Entity); d != nil {
		copy(w.Rules.Controls[s.Control].In(d.c.Input), s.Value)
	}
	return nil
}
