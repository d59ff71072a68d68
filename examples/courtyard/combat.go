package courtyard

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// Health is what a character can take before it is knocked out, and its tally of knockouts.
type Health struct {
	Points    int `gait:"0..100"`
	Knockouts int `gait:"0..9999"`
}

// Blow says who hurt whom. For a crush, By is 0.
type Blow struct {
	By, On gait.Entity
	Damage int `gait:"0..200"`
}

// Combat is the damage that weapons do, which only the room decides.
type Combat struct {
	Health *gait.Trait[Health]
	// Hurt is only worth showing if it is fresh, while everyone should hear of a knockout.
	Hurt, Knockout *gait.Event[Blow]

	stall *Stall
}

func (c *Combat) add(g *gait.Game, stall *Stall) {
	c.stall = stall
	c.Health = gait.NewTrait(g, "health", Health{Points: 100}, gait.OnCharacters())
	c.Hurt = gait.NewEvent[Blow](g, "hurt", gait.Lossy(500*time.Millisecond))
	c.Knockout = gait.NewEvent[Blow](g, "knockout")
	g.OnSpawn(func(r *gait.Room, player gait.Entity) {
		c.Health.Edit(r, player, func(h *Health) { h.Points = 100 })
	})
}

// strike deals a blow, which the given kind of upgrade makes harder.
func (c *Combat) strike(r *gait.Room, blow Blow, boostedBy int) {
	if upgrade, _ := c.stall.Upgrades.Get(r, blow.By); upgrade.Kind == boostedBy {
		blow.Damage += blow.Damage / 2
	}
	if upgrade, _ := c.stall.Upgrades.Get(r, blow.On); upgrade.Kind == ThickSkin {
		blow.Damage -= blow.Damage / 3
	}
	c.hurt(r, blow)
}

// hurt takes health from a character. A barrel or a body has none.
func (c *Combat) hurt(r *gait.Room, blow Blow) {
	c.Hurt.Send(r, gait.Everyone, blow)
	c.Health.Edit(r, blow.On, func(h *Health) { h.Points -= blow.Damage })
	if health, ok := c.Health.Get(r, blow.On); ok && health.Points == 0 {
		c.Health.Edit(r, blow.By, func(h *Health) { h.Knockouts++ })
		c.Knockout.Send(r, gait.Everyone, blow)
		r.Respawn(blow.On)
	}
}

// addRifle adds the lag-compensated weapon. The game supplies only its damage.
func addRifle(g *gait.Game, combat *Combat) *gait.Hitscan {
	return gait.NewHitscan(g, "rifle", gait.Weapon{
		Cooldown: 250 * time.Millisecond,
		OnHit: func(r *gait.Room, shooter gait.Entity, hit gait.Hit) {
			if b, isBody := physics.Find(r, hit.Entity); isBody {
				from, _ := r.Pose(shooter)
				shove(b, geom.Heading(from.Yaw).AtHeight(0.3), 4)
				return
			}
			blow := Blow{By: shooter, On: hit.Entity, Damage: 12}
			if hit.Head {
				blow.Damage *= 3
			}
			combat.strike(r, blow, KeenEye)
		},
	})
}
