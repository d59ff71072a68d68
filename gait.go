// Package gait is movement netcode: a game's rules run on an authoritative
// server, and are predicted by its clients with the same code.
//
// This package holds what a game and both ends share. The ends themselves are
// packages room and client; server and dial put them on a network, and lab
// runs them in virtual time.
//
// Units are metres, seconds and radians. Y is up and the axes are
// right-handed, as in glTF. A position is the feet. Yaw 0 faces +Z, and a
// quarter turn faces +X.
package gait

import (
	"errors"
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/move"
)

// Tick counts a room's fixed steps. It never wraps, and no value is special.
type Tick int64

// Entity names something in a room. A room never gives the same one out twice.
type Entity int64

// Input is what a player does during one tick.
type Input = move.Input

// Pose is how a character looks.
type Pose struct {
	Pos        geom.Vec3
	Yaw, Pitch float64
	Locomotion move.Locomotion
	Crouched   bool
	// Cut changes with each move that must not be smoothed, such as a
	// teleport. It wraps, so compare it only for equality.
	Cut uint8
}

// Game is what a room and its clients must have in common.
type Game struct{ name, version string }

// NewGame returns a game. A room refuses clients with another name or version.
func NewGame(name, version string) *Game { return &Game{name, version} }

// Name returns the game's name.
func (g *Game) Name() string { return g.name }

// Version returns the game's version.
func (g *Game) Version() string { return g.version }

// Err returns what is wrong with the game, if anything. Rooms and clients
// check it when they are made.
func (g *Game) Err() error {
	switch {
	case g == nil:
		return errors.New("no game is set: make one with gait.NewGame")
	case g.name == "":
		return errors.New("the game has no name")
	case max(len(g.name), len(g.version)) > wire.MaxName:
		return fmt.Errorf("the game's name and version may be %d bytes each at most", wire.MaxName)
	}
	return nil
}
