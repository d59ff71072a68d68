package aiming

import (
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// A shot's look is held for the longer of these, so that it outlasts a lost snapshot and a slow frame.
	holdTime, holdSnapshots = 100 * time.Millisecond, 3
	// leeway is how far the look may move after the first of those snapshots, in radians, so that tracking a target stays smooth.
	leeway = 0.1
)

// roomSide shows others each shooter's aim as its look. That changes only snapshots, so it is not stored.
type roomSide struct {
	*Declared
	holds authority.Slot[hold]
	// These are in ticks: from one snapshot to the next, and the whole of a hold.
	interval, length int64
}

// hold is the aim that a character is being shown with.
type hold struct {
	aim, shown world.Look
	// These are the room's tick and the character's own as it began.
	roomTick, ownTick int64
	// next is the widest turn of the shots since, so that a second shot cannot hide the first.
	next    world.Look
	hasNext bool
}

// StartRoom implements authority.Starter.
func (d *Declared) StartRoom(w *authority.World) authority.Mechanic {
	perSecond := int(w.Config.Client.SnapshotHz)
	r := &roomSide{Declared: d, holds: authority.NewSlot[hold](w), interval: int64((w.Stage.Hz + perSecond - 1) / perSecond)}
	r.length = max(w.Ticks(holdTime), holdSnapshots*r.interval)
	w.On.StepEnded.Add(r.noteShots)
	w.On.Ticked.Add(func(w *authority.World) {
		for _, p := range w.Players {
			if p.ShownLook != nil {
				r.advance(p.Character)
			}
		}
	})
	return authority.Mechanic{}
}

func (r *roomSide) noteShots(c *authority.Character) {
	if c.Player == nil {
		return
	}
	for _, call := range c.Player.StepCalls() {
		if _, tied := r.within[call.Index]; !tied || call.Refusal != "" {
			continue
		}
		switch h, aim := r.holds.Of(c), upright(call.Aimed); {
		case c.ShownLook == nil:
			h.start(c, aim)
		case !h.hasNext || aim.Apart(h.aim) > h.next.Apart(h.aim):
			h.next, h.hasNext = aim, true
		}
	}
}

func (h *hold) start(c *authority.Character, aim world.Look) {
	*h = hold{aim: aim, shown: aim, roomTick: c.World.Tick, ownTick: c.Tick}
	c.ShownLook = &h.shown
}

func (r *roomSide) advance(c *authority.Character) {
	h := r.holds.Of(c)
	// Others play a character back by its own ticks, so a client gains nothing by withholding its inputs.
	body, tick := c.Driver.Latest()
	switch age := min(c.World.Tick-h.roomTick, tick-h.ownTick); {
	case age < r.interval:
	case h.hasNext && (age >= r.length || h.next.Apart(h.aim) <= leeway):
		h.start(c, h.next)
	case age >= r.length:
		c.ShownLook = nil
	default:
		towards := func(from, to float64) float64 { return from + geom.Clamp(geom.WrapAngle(to-from), -leeway, leeway) }
		h.shown = world.Look{Yaw: towards(h.aim.Yaw, body.Yaw), Pitch: towards(h.aim.Pitch, body.Pitch)}
	}
}
