package arena

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/level"
)

// Team is one of the two sides.
type Team uint8

// The teams. Red has the half of a level where Z is negative.
const (
	Red Team = iota
	Blue
)

func (t Team) other() Team { return 1 - t }

// Fighter is a player's line on the scoreboard, which everyone gets.
type Fighter struct {
	Team          Team `gait:"0..1"`
	Kills, Deaths int  `gait:"0..9999"`
}

// Name is what a player calls itself. It may hold anything, so show it as text.
type Name struct {
	Text string `gait:"max=24"`
}

func (a *Arena) addTeams(g *gait.Game) {
	a.Fighters = gait.NewTrait(g, "fighter", Fighter{})
	a.Names = gait.NewOwnerTrait(g, "name", Name{}, gait.Rate(1, 2))
	g.OnJoin(func(r *gait.Room, player gait.Entity) {
		team := Red
		if sizes := a.teamSizes(r); sizes[Blue] < sizes[Red] {
			team = Blue
		}
		_ = a.Fighters.Set(r, player, Fighter{Team: team}) // the player is there, and the trait has no limit
	})
	g.ChooseSpawns(a.chooseSpawn)
	g.Vision(gait.Vision{Shares: a.teammates})
}

// teammates reports whether two entities are on one team. A spectator is on none.
func (a *Arena) teammates(w gait.World, one, other gait.Entity) bool {
	ours, playing := a.Fighters.Get(w, one)
	theirs, _ := a.Fighters.Get(w, other)
	return playing && ours.Team == theirs.Team
}

func (a *Arena) teamSizes(r *gait.Room) (sizes [2]int) {
	for _, f := range a.Fighters.All(r) {
		sizes[f.Team]++
	}
	return sizes
}

// evenTeams moves players across to make up for those who have left.
func (a *Arena) evenTeams(r *gait.Room) {
	for player, f := range a.Fighters.All(r) {
		if sizes := a.teamSizes(r); sizes[f.Team] > sizes[f.Team.other()]+1 {
			a.Fighters.Edit(r, player, func(f *Fighter) { f.Team = f.Team.other() })
		}
	}
}

// chooseSpawn picks the spawn in the team's half that is furthest from other players.
func (a *Arena) chooseSpawn(r *gait.Room, player gait.Entity) (best level.Spawn, found bool) {
	fighter, _ := a.Fighters.Get(r, player)
	most := -1.0
	for _, spawn := range r.Level().Spawns() {
		nearest := math.MaxFloat64
		for other := range r.Players() {
			if pose, ok := r.Pose(other); ok && other != player {
				nearest = min(nearest, pose.Pos.Sub(spawn.Pos).Len())
			}
		}
		if ours := spawn.Pos.Z < 0 == (fighter.Team == Red); ours && nearest > most {
			best, found, most = spawn, true, nearest
		}
	}
	return best, found
}
