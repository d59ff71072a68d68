// Package pitch is a ball game for two teams of three, on foot or in karts. Run it with "gait play --game pitch".
//
// All of its state is in traits and bodies, so a match can move to another server and be replayed.
package pitch

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

// Pitch is the game, with its declarations. It holds no state, so it can serve many rooms.
type Pitch struct {
	*gait.Game

	Match   *gait.Trait[Match]
	Players *gait.Trait[Player]
	Legs    *gait.PredictedTrait[Legs]

	Ball, Kart, Goal *physics.Kind

	Kick   *gait.PredictedCommand[Kick, gait.None]
	Kicked *gait.Effect[Kick]
	// Rematch is a vote for one. Switch starts a match in the other style, for a person who is alone with the stand-ins.
	Rematch, Switch *gait.Command[gait.None, gait.None]
}

// New returns the game, which the server and the browser both run.
func New() *Pitch {
	p := new(Pitch)
	p.Game = gait.NewGame("pitch", "1", p.addBall, p.addKarts, p.addTeams, p.addMatch, p.addRequests, p.addStandIns)
	// Each client predicts the ball and every player, wherever they are, so nothing is ever drawn at another time than the player.
	settings := physics.DefaultSettings()
	settings.Radius = 2 * (HalfLength + HalfWidth)
	physics.Tune(p.Game, settings)
	return p
}

// Room returns the settings of a room that plays the game, except for its level.
func (p *Pitch) Room() room.Config {
	// A player always runs, which leaves the run button for a kart's boost.
	params := move.DefaultParams()
	params.WalkSpeed, params.RunSpeed, params.Acceleration = 6, 6, 30
	params.Gravity, params.JumpSpeed = 16, 6
	// With only six, snapshots can be frequent, and others' kicks are heard of sooner.
	return room.Config{Game: p.Game, Move: &params, Blocking: true, SnapshotHz: 60, Seats: 2 * TeamSize, Spectators: 16, Grace: 10 * time.Second}
}
