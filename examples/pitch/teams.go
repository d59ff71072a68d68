package pitch

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// Team is one of the two sides.
type Team uint8

// The teams.
const (
	Red Team = iota
	Blue
)

// TeamSize is how many play on each.
const TeamSize = 3

// turn takes a vector between the world's frame and the one in which the team attacks along +Z.
func (t Team) turn(v geom.Vec3) geom.Vec3 {
	if t == Blue {
		v.X, v.Z = -v.X, -v.Z
	}
	return v
}

// Player is on each of the six, which everyone gets.
type Player struct {
	Team  Team `gait:"0..1"`
	Place int  `gait:"0..2"`
	Goals int  `gait:"0..999"`
	// Kart is 0 on foot.
	Kart gait.Entity
	// StandIn marks one that the room plays, and Ready one that wants a rematch.
	StandIn, Ready bool
}

// spot is where the player stands for a kick-off.
func (p Player) spot() level.Spawn {
	pos := [TeamSize]geom.Vec3{{X: 1, Z: -8}, {X: -7, Z: -12}, {Z: -19}}[p.Place]
	return level.Spawn{Pos: p.Team.turn(pos), Yaw: p.Team.turn(geom.Vec3{Z: 1}).Ground().Yaw()}
}

func (p *Pitch) addTeams(g *gait.Game) {
	p.Players = gait.NewTrait(g, "player", Player{})
	g.OnJoin(p.join)
	g.OnLeave(func(r *gait.Room, e gait.Entity) { r.Despawn(p.player(r, e).Kart) })
	g.ChooseSpawns(func(r *gait.Room, e gait.Entity) (level.Spawn, bool) { return p.player(r, e).spot(), true })
}

func (p *Pitch) player(w gait.World, e gait.Entity) Player {
	player, _ := p.Players.Get(w, e)
	return player
}

// lineup returns who has each place, or 0.
func (p *Pitch) lineup(r *gait.Room) (places [2][TeamSize]gait.Entity) {
	for e, player := range p.Players.All(r) {
		places[player.Team][player.Place] = e
	}
	return places
}

// join gives a person a stand-in's place, on the team that has the most of those.
func (p *Pitch) join(r *gait.Room, e gait.Entity) {
	var open [2][]Player
	lineup := p.lineup(r)
	for team, places := range lineup {
		for place, holder := range places {
			if holder == 0 || p.player(r, holder).StandIn {
				open[team] = append(open[team], Player{Team: Team(team), Place: place})
			}
		}
	}
	choice := open[Red]
	if len(open[Blue]) > len(choice) {
		choice = open[Blue]
	}
	if len(choice) == 0 {
		r.Kick(e, "both teams are full") // the room has been given more than six seats
		return
	}
	standIn := lineup[choice[0].Team][choice[0].Place]
	r.Despawn(p.player(r, standIn).Kart)
	r.Despawn(standIn)
	_ = p.Players.Set(r, e, choice[0]) // the player is there, and the trait has no limit
}

// lineUp puts a player on its spot.
func (p *Pitch) lineUp(r *gait.Room, e gait.Entity) {
	player := p.player(r, e)
	if kart, driving := physics.Find(r, player.Kart); driving {
		_ = kart.Teleport(parkedAt(player.spot())) // a room may
	} else {
		r.Teleport(e, player.spot().Pos, player.spot().Yaw)
	}
	p.hold(r, e)
}
