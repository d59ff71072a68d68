package arena

import (
	"cmp"
	"time"

	"github.com/gaitnet/gait"
)

const (
	fullHealth   = 100
	respawnDelay = 3 * time.Second
	killerShown  = 2 * time.Second
)

// Health is sent to a player and its teammates. Enemies and spectators learn only of its death.
type Health struct {
	Points int `gait:"0..100"`
	// HurtBy is the last enemy to have hurt the player in this life, who is credited with a fall.
	HurtBy gait.Entity
	// RespawnAt is set while the player is dead.
	RespawnAt gait.Tick
}

// Cause is what dealt a blow.
type Cause uint8

// The causes.
const (
	Bullet Cause = iota
	Headshot
	Blast
	Fall
)

// Blow says who hurt whom.
type Blow struct {
	By, On gait.Entity
	Cause  Cause `gait:"0..3"`
}

func (a *Arena) addLife(g *gait.Game) {
	a.Health = gait.NewTrait(g, "health", Health{}, gait.OnCharacters(), gait.VisibleTo(a.teammates))
	// A hit is only worth showing while it is fresh, but the kill feed should miss nothing.
	a.Hurt = gait.NewEvent[Blow](g, "hurt", gait.Lossy(500*time.Millisecond))
	a.Killed = gait.NewEvent[Blow](g, "killed")

	g.OnSpawn(func(r *gait.Room, player gait.Entity) {
		a.Health.Edit(r, player, func(h *Health) { *h = Health{Points: fullHealth} })
	})
	g.OnFall(func(r *gait.Room, e gait.Entity) {
		if health, playing := a.Health.Get(r, e); playing {
			a.kill(r, Blow{By: cmp.Or(health.HurtBy, e), On: e, Cause: Fall})
		}
	})
	g.EachTick(gait.AfterSteps, "respawn", func(r *gait.Room) {
		for player, h := range a.Health.All(r) {
			if pose, _ := r.Pose(player); pose.Dead && r.Now() >= h.RespawnAt && a.match(r).live() {
				r.Respawn(player)
			}
		}
	})
}

// hurt deals a blow, and reports whether it counted. Blows from a teammate, or from a player who has left, do not.
func (a *Arena) hurt(r *gait.Room, blow Blow, damage int) bool {
	_, playing := a.Fighters.Get(r, blow.By)
	if !playing || !a.match(r).live() || blow.By != blow.On && a.teammates(r, blow.By, blow.On) {
		return false
	}
	a.Hurt.Send(r, func(e gait.Entity) bool { return e == blow.By || e == blow.On }, blow)
	a.Health.Edit(r, blow.On, func(h *Health) {
		h.Points -= damage
		if blow.By != blow.On {
			h.HurtBy = blow.By
		}
	})
	if health, _ := a.Health.Get(r, blow.On); health.Points == 0 {
		a.kill(r, blow)
	}
	return true
}

// kill gives the other team a point, whoever dealt the blow.
func (a *Arena) kill(r *gait.Room, blow Blow) {
	r.Kill(blow.On)
	a.Health.Edit(r, blow.On, func(h *Health) { *h = Health{RespawnAt: r.Now() + r.Ticks(respawnDelay)} })
	a.Killed.Send(r, gait.Everyone, blow)
	r.Reveal(blow.By, gait.Only(blow.On), killerShown) // the victim's camera turns to it
	if a.match(r).Phase != Round {
		return
	}
	victim, _ := a.Fighters.Get(r, blow.On)
	a.Match.Edit(r, gait.TheRoom, func(m *Match) { m.Score[victim.Team.other()]++ })
	a.Fighters.Edit(r, blow.On, func(f *Fighter) { f.Deaths++ })
	if blow.By != blow.On {
		a.Fighters.Edit(r, blow.By, func(f *Fighter) { f.Kills++ })
	}
}
