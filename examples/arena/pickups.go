package arena

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

const pickupReach, restockDelay = 0.7, 8 * time.Second

// Pickup is on a prop, so it has a pose and goes with its level.
type Pickup struct {
	// Heals is set for a medikit. The others hold rockets.
	Heals bool
	// BackAt is 0 while it is there to be taken.
	BackAt gait.Tick
}

func (a *Arena) addPickups(g *gait.Game) {
	var options []gait.TraitOption
	if !a.first {
		options = append(options, gait.WhileInSight()) // or its going would place whoever took it
	}
	a.Pickups = gait.NewTrait(g, "pickup", Pickup{}, options...)
	g.OnLevel(func(r *gait.Room) {
		for _, m := range r.Level().Markers() {
			if m.Is("medikit") || m.Is("rockets") {
				e, _ := r.Spawn() // a room has space for thousands
				r.SetPose(e, gait.Pose{Pos: m.Pos})
				_ = a.Pickups.Set(r, e, Pickup{Heals: m.Is("medikit")})
			}
		}
	})
	// Two players may reach for one, so only the room can say who gets it.
	g.EachTick(gait.AfterSteps, "pickups", func(r *gait.Room) {
		sight := r.Sight(0)
		for e, pickup := range a.Pickups.All(r) {
			if r.Now() < pickup.BackAt {
				continue
			}
			pickup.BackAt = 0
			pose, _ := r.Pose(e)
			for _, taker := range sight.Overlap(pose.Pos, pickupReach) {
				if a.match(r).live() && a.give(r, taker.Entity, pickup) {
					pickup.BackAt = r.Now() + r.Ticks(restockDelay)
					break
				}
			}
			_ = a.Pickups.Set(r, e, pickup)
		}
	})
}

// wants reports whether a player has a use for a pickup.
func (a *Arena) wants(w gait.World, player gait.Entity, pickup Pickup) bool {
	health, _ := a.Health.Get(w, player)
	ammo, _ := a.Ammo.Get(w, player)
	return pickup.Heals && health.Points < fullHealth || !pickup.Heals && ammo.Rockets < mostRockets
}

func (a *Arena) give(r *gait.Room, player gait.Entity, pickup Pickup) bool {
	switch {
	case !a.wants(r, player, pickup):
		return false
	case pickup.Heals:
		a.Health.Edit(r, player, func(h *Health) { h.Points += 50 })
	default:
		a.Ammo.Grant(r, player, func(ammo *Ammo) { ammo.Rockets += 3 })
	}
	return true
}

func (a *Arena) restock(r *gait.Room) {
	for e := range a.Pickups.All(r) {
		a.Pickups.Edit(r, e, func(p *Pickup) { p.BackAt = 0 })
	}
}

// addPads throws whoever steps on a pad. That is predicted, so it causes no correction.
func addPads(g *gait.Game) {
	g.Trigger("pad", gait.Trigger{Markers: "pad", Enter: func(s *gait.Step, pad level.Marker) {
		velocity, _ := pad.Vec3("velocity")
		s.Launch(pad.Rotate(velocity))
	}})
}
