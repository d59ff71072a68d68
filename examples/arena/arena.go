// Package arena is a first-person shooter for two teams of 16. Run it with "gait play --game arena".
//
// All of its state is in traits, so a match can move to another server and be replayed.
package arena

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// Arena is the game, with its declarations. It holds no state, so it can serve many rooms.
type Arena struct {
	*gait.Game

	Match    *gait.Trait[Match]
	Fighters *gait.Trait[Fighter]
	Names    *gait.OwnerTrait[Name]
	Health   *gait.Trait[Health]
	Ammo     *gait.PredictedTrait[Ammo]
	Pickups  *gait.Trait[Pickup]

	Rifle  *gait.Hitscan
	Rocket *gait.Projectile

	Hurt, Killed *gait.Event[Blow]

	// first is set for version 1, which must keep its declarations and rules.
	first bool
}

// New returns the game, which the server and the browser both run.
func New() *Arena { return atVersion("2") }

// Earlier returns the game as Gait 1.0.0 had it, without which the recordings made then could not be played.
func Earlier() []*gait.Game { return []*gait.Game{atVersion("1").Game} }

func atVersion(version string) *Arena {
	a := &Arena{first: version == "1"}
	a.Game = gait.NewGame("arena", version, a.addMatch, a.addTeams, a.addLife, a.addWeapons, a.addPickups, addPads, (*gait.Game).Separate)
	return a
}

// Room returns the settings of a room that plays the game, except for its levels.
func (a *Arena) Room() room.Config {
	// A fighter is quicker and heavier than a person, and always runs.
	p := move.DefaultParams()
	p.WalkSpeed, p.RunSpeed, p.CrouchSpeed, p.Acceleration = 7, 7, 3, 60
	p.Gravity, p.JumpSpeed, p.FallMargin = 20, 7.5, 8
	return room.Config{
		Game: a.Game, Move: &p, Seats: 32, Grace: 10 * time.Second, HideBehindWalls: true,
		// A spectator sees everyone, so what it could tell a player must be old news.
		Spectators: 16, SpectatorDelay: 15 * time.Second,
	}
}
