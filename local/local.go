// Package local runs a game with no network: a room and one client in one
// goroutine. It suits single-player games, tutorials and the browser alike.
//
// The game is unchanged, and so are both ends: packets still pass between them,
// only at once. For a host who plays while others join, see package server.
package local

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/room"
)

// longestFrame is how much of a pause is played. The rest never happens, for either end.
const longestFrame = 250 * time.Millisecond

// Game is a room and its one player. Use it from one goroutine at a time.
type Game struct {
	room    *room.Room
	session *room.Session
	client  *client.Client
	pacer   *clock.Pacer

	// now is the game's own time, and last the caller's at the last Update.
	now, last time.Duration
	started   bool
	up, down  [][]byte
	// arrived is when the packets in down were sent.
	arrived time.Duration
}

// New returns a game whose player joins in the first Updates. It sets the
// client's Game, Level, Levels and Send.
func New(rc room.Config, cc client.Config) (*Game, error) {
	r, err := room.New(rc)
	if err != nil {
		return nil, err
	}
	g := &Game{room: r, pacer: clock.NewPacer(r.TickHz())}
	g.session = r.Connect(func(packet []byte) { g.down = append(g.down, slices.Clone(packet)) })
	cc.Game, cc.Level = rc.Game, rc.Level
	cc.Levels = nil
	for _, v := range rc.Levels {
		cc.Levels = append(cc.Levels, v.Level)
	}
	cc.Send = func(packet []byte) { g.up = append(g.up, slices.Clone(packet)) }
	if g.client, err = client.New(cc); err != nil {
		return nil, err
	}
	return g, nil
}

// Room returns the room.
func (g *Game) Room() *room.Room { return g.room }

// Client returns the client, to give it input and read what it sees. Leave its
// Receive and Update to [Game.Update], and stamp its input with [Game.Time].
func (g *Game) Client() *client.Client { return g.client }

// Time returns the client's time for a moment since the last Update, on the caller's clock.
func (g *Game) Time(at time.Duration) time.Duration {
	if !g.started {
		return 0
	}
	return g.now + min(max(at-g.last, 0), longestFrame)
}

// Update brings both ends up to a time on any steady clock. A long pause, such
// as a hidden browser tab, pauses the game.
func (g *Game) Update(now time.Duration) {
	end := g.Time(now)
	g.last, g.started = now, true
	// The ends take turns tick by tick, so the frame rate never makes an input late.
	for g.pacer.Next() <= end {
		g.now = g.pacer.Next()
		g.updateClient()
		for range g.pacer.Due(g.now) {
			g.room.Tick(g.now)
		}
	}
	g.now = end
	g.updateClient()
}

func (g *Game) updateClient() {
	for _, packet := range g.down {
		g.client.Receive(g.arrived, packet)
	}
	g.client.Update(g.now)
	for _, packet := range g.up {
		g.session.Receive(g.now, packet)
	}
	g.up, g.down, g.arrived = g.up[:0], g.down[:0], g.now
}
