package plaza

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
)

// A player carries one thing at a time.
const (
	HandsFull  gait.Refusal = "hands full"
	HandsEmpty gait.Refusal = "hands empty"
)

func (p *Plaza) addCarrying(g *gait.Game) {
	p.Carried = gait.NewAttachment(g, "carried")

	p.PickUp = gait.NewCommand[gait.None, gait.None](g, "pick-up", gait.Targeted(), gait.Refusals(TooFar, HandsFull, Taken, NotYours, Keyless, TooMany))
	p.PickUp.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		_, isThing := p.Things.Get(r, c.Target)
		_, holding := p.HeldBy(r, c.From)
		_, taken := p.Carried.Get(r, c.Target)
		switch {
		case !isThing:
			return gait.None{}, gait.Invalid
		case !inReach(r, c):
			return gait.None{}, TooFar
		case holding:
			return gait.None{}, HandsFull
		case taken:
			return gait.None{}, Taken
		}
		if err := p.mayTake(r, c.From, c.Target); err != nil {
			return gait.None{}, err
		}
		return gait.None{}, p.hand(r, c.Target, c.From)
	})

	p.PutDown = gait.NewCommand[gait.None, gait.None](g, "put-down", gait.Refusals(HandsEmpty))
	p.PutDown.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		return gait.None{}, p.putDown(r, c.From)
	})
	g.OnLeave(func(r *gait.Room, player gait.Entity) { _ = p.putDown(r, player) })
}

// HeldBy returns the thing that a player carries.
func (p *Plaza) HeldBy(w gait.World, player gait.Entity) (thing gait.Entity, holding bool) {
	if held := p.Carried.On(w, player); len(held) > 0 {
		return held[0], true
	}
	return 0, false
}

func (p *Plaza) hand(r *gait.Room, thing, player gait.Entity) error {
	p.renewDeed(r, thing, player)
	return p.Carried.Attach(r, thing, gait.Mount{Parent: player, Offset: geom.Vec3{Y: 0.8, Z: 0.5}})
}

// putDown puts what a player carries on the ground just ahead or, if a wall is in the way, at the player's feet.
func (p *Plaza) putDown(r *gait.Room, player gait.Entity) error {
	thing, holding := p.HeldBy(r, player)
	if !holding {
		return HandsEmpty
	}
	pose, _ := r.Pose(player)
	chest, at := pose.Placement().World(geom.Vec3{Y: 1.2}), pose.Placement().World(geom.Vec3{Y: 1.2, Z: 0.9})
	if _, blocked := r.Ray(chest, pose.Placement().World(geom.Vec3{Y: 1.2, Z: 1.2})); blocked {
		at = chest
	}
	floor, found := r.Ray(at, at.Sub(geom.Vec3{Y: 100}))
	if !found {
		floor.Point = pose.Pos
	}
	r.Teleport(thing, floor.Point, pose.Yaw) // That ends the attachment.
	return nil
}
