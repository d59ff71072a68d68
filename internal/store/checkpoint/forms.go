package checkpoint

import (
	"slices"

	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// These are the stored forms of the simulation's structs, which recordings share.

// Spawn is the stored form of a spawn point.
func Spawn(s *level.Spawn) codec.Fields { return codec.Fields{&s.Pos, &s.Yaw} }

// Input is the stored form of an input.
func Input(in *move.Input) codec.Fields {
	return codec.Fields{&in.Move, &in.Yaw, &in.Pitch, &in.Buttons}
}

// Target is the stored form of a character that can be hit.
func Target(t *world.Target) codec.Fields { return codec.Fields{&t.Entity, &t.Feet, &t.Crouched} }

// Hit is the stored form of what a query found.
func Hit(h *world.Hit) codec.Fields { return codec.Fields{&h.Entity, &h.Head, &h.Point, &h.Distance} }

// Change is the stored form of an order, without a grant's values.
func Change(c *world.Change) codec.Fields {
	return codec.Fields{&c.Tick, &c.Kind, &c.Cut, &c.Index, &c.Boost, &c.Vel, layer(&c.Slide), &c.Until}
}

func layer(l *move.Layer) codec.Fields {
	return codec.Fields{&l.Motion, &l.Yaw, &l.Scale, &l.Seconds, &l.Steps}
}

// Settings is the stored form of what clients are told of a room.
func Settings(s *wire.Settings) codec.Fields {
	p := &s.Move
	return codec.Fields{&s.TickHz, &s.SnapshotHz, &s.PacketHz, &s.Bank, &s.Queue, codec.Fields{
		&p.Radius, &p.Height, &p.CrouchHeight, &p.StepHeight, &p.MaxSlope, &p.SnapDistance,
		&p.WalkSpeed, &p.RunSpeed, &p.CrouchSpeed, &p.IdleSpeed, &p.Acceleration, &p.AirControl, &p.DeadZone,
		&p.Gravity, &p.JumpSpeed, &p.MaxFallSpeed, &p.FallMargin, &p.Bounds, &p.CoyoteTime, &p.JumpBuffer, &p.JumpCut,
	}}
}

// Identity stores who a player is.
func Identity(c *codec.Codec, who *world.Identity) {
	who.ID, who.Claims = c.Text(who.ID), c.Table(who.Claims)
}

// Body stores a body to the last bit, for one that is not rounded into a row.
func (a *Archive) Body(b *world.Body) {
	r := &b.Route
	moves := func(c *codec.Codec) { c.Values(layer(&b.Moves[0]), layer(&b.Moves[1]), layer(&b.Moves[2])) }
	a.Values(codec.Fields{
		codec.Fields{
			&b.Pos, &b.Vel, &b.Yaw, &b.Pitch, &b.Grounded, &b.Crouched, &b.JumpHeld, &b.Locomotion,
			codec.Fields{&b.Walk, &b.Run, &b.Haste}, codec.Fields{&b.Platform, &b.Local, &b.Drift, &b.Turn, &b.Nudge, &b.Warps}, moves,
			codec.Fields{&b.Jumping.Coyote, &b.Jumping.Buffered, &b.Jumping.Rising}, codec.Fields{&b.Bump.Hit, &b.Bump.At},
		},
		codec.Fields{&b.Cut, &b.Why, &b.Owned, &b.Boost, &b.Mode, &b.Life, &b.FrozenUntil, &b.Dead, &b.Attached},
		codec.Fields{&r.ID, &r.Walking, codec.Fields{&r.Next, &r.Nearest, &r.Stalled}, &r.Faces, &r.Look, &r.Stage},
	})
	if a.Version > 1 && a.Bool(b.Overrides.Any) {
		var own world.Body
		row := world.AskedRow(move.Params{})
		own.Overrides = b.Overrides
		world.SetBody(row, &own)
		a.Trait(a.Stage.Rules.Layout.Traits[0], row)
		b.Overrides = world.BodyOf(row).Overrides
	}
	a.CheckBody(b)
}

// CheckBody checks a body that has been read, and renumbers its platform if the level has been edited.
func (a *Archive) CheckBody(b *world.Body) {
	rules := a.Stage.Rules
	unknownMotion := func(l move.Layer) bool { return int(l.Motion) > len(rules.Motions) }
	a.CheckPlatform(&b.Platform)
	a.Check(int(b.Mode) <= len(rules.Modes) && b.Why <= world.Mounted && b.Locomotion <= move.Airborne && !slices.ContainsFunc(b.Moves[:], unknownMotion))
}

// Order stores a scheduled order.
func (a *Archive) Order(o *world.Order) {
	a.Values(Change(&o.Change))
	if o.Kind == world.Grant {
		a.grant(o)
	}
	if a.Reading {
		a.Check(o.Kind <= world.Nudge && a.Stage.Rules.Knows(&o.Change) && o.Slide.Motion == 0)
	}
}

func (a *Archive) grant(o *world.Order) {
	index := int(o.Index)
	if !a.trait(&index) {
		return
	}
	t := a.Stage.Rules.Layout.Traits[index]
	a.Row("trait "+t.Name, t.Layout, &o.Values, MustFit)
	changed := make(schema.Row, t.Len())
	for i, is := range o.Changed {
		if is {
			changed[i] = 1
		}
	}
	a.words("trait "+t.Name, t.Layout, changed, MustFit)
	o.Index, o.Changed = uint8(index), o.Changed[:0]
	for _, is := range changed {
		o.Changed = append(o.Changed, is != 0)
	}
}

// UnknownTime stands for a time on the clock of the room that a checkpoint came from.
const UnknownTime = -1 << 63

// Call stores a call that has yet to run, and makes it when reading.
func (a *Archive) Call(at **world.Call) {
	if a.Reading {
		*at = &world.Call{Received: UnknownTime}
	}
	c, declared := *at, a.Stage.Rules.Commands
	if !Named(a, "command", &c.Index, declared, func(c *world.Command) string { return c.Name }) {
		return
	}
	c.Command = declared[c.Index]
	a.Row("command "+c.Command.Name, &c.Command.Payload.Layout, &c.Payload, MustFit)
	a.Values(&c.ID, &c.Tick, &c.Target, claim(&c.Claim))
	if a.Purpose == ForJournal {
		a.Values(&c.Received)
	}
}

func claim(c *world.Claim) codec.Fields {
	seen := func(s *world.Seen) codec.Fields { return codec.Fields{&s.Entity, &s.From, &s.To, &s.Fraction} }
	timed := func(t *world.Timed) codec.Fields { return codec.Fields{&t.Entity, &t.Behind} }
	return codec.Fields{&c.Behind, &c.Platforms, &c.Own, &c.Cut, codec.Each(&c.Seen, seen), &c.Eye, Hit(&c.Hit), &c.NamesEye, codec.Each(&c.Timed, timed), &c.Heard, &c.Hit.Capsule}
}
