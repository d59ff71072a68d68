// Package client is the predicting end: a plain state machine with no socket,
// goroutine or clock. Use it from one goroutine at a time.
//
// Give it packets with Receive and the player's input with SetInput, call
// Update once a frame, and draw Own and Others. All times are on one steady
// clock of the caller's choice.
package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Config describes a client. Game, Level and Send are required.
type Config struct {
	Game  *gait.Game
	Level *level.Level
	// Send is called with each packet for the room. The packet is valid only
	// during the call, which must not block or call back into the client.
	Send func(packet []byte)
	// Display says how to draw. Nil means DefaultDisplay.
	Display *Display
	// OnCorrection, if set, is called during Update with each correction.
	OnCorrection func(Correction)
}

// Client is one player's end of a session.
type Client struct {
	config  Config
	display Display
	layout  *world.Layout
	conn    *lane.Conn
	ended   *gait.Disconnect
	stats   Stats
	keys    keys
	now     time.Duration

	hello     []byte
	nextHello time.Duration
	writer    bits.Writer
	packet    []byte

	*seat // nil until the welcome
}

// seat is what a client has once it knows the room's rates and rules.
// Fractional ticks in it count from the welcome's, which keeps them precise.
type seat struct {
	welcome wire.Welcome
	hz      float64

	mirror *snapshot.Mirror
	// roomTick and roomTickAt are the newest snapshot's tick and time of arrival.
	roomTick   int64
	roomTickAt time.Duration
	status     wire.Status

	lead      *clock.Lead
	playback  *clock.Playback
	predictor predictor
	uplink    uplink
	picture   picture
}

// New returns a client, which says hello at its first Update.
func New(c Config) (*Client, error) {
	display := DefaultDisplay()
	if c.Display != nil {
		display = *c.Display
	}
	err := errors.Join(c.Game.Err(), display.check())
	if c.Level == nil || c.Send == nil {
		err = errors.Join(err, errors.New("both Level and Send must be set"))
	}
	if err != nil {
		return nil, fmt.Errorf("client: %w", err)
	}
	layout := world.NewLayout()
	hello := wire.Hello{
		Protocol: wire.Version, Game: c.Game.Name(), GameVersion: c.Game.Version(),
		Layout: layout.Hash(), Level: c.Level.Hash(),
	}
	return &Client{config: c, display: display, layout: layout, conn: lane.NewConn(), hello: hello.Append(nil)}, nil
}

// Update runs the ticks that are due, sends a packet if one is due, and works
// out what to draw. The work does not depend on how often it is called.
func (c *Client) Update(now time.Duration) {
	if c.ended != nil {
		return
	}
	frame := max(now-c.now, 0)
	c.now += frame
	if c.seat == nil || c.mirror.Own.Newest() == nil {
		c.sayHello()
		return
	}
	c.predict(frame)
	c.sendInputs()
	c.draw(frame)
}

// Joined reports whether the client has a character to move and draw.
func (c *Client) Joined() bool { return c.ended == nil && c.seat != nil && c.predictor.started }

// Err returns a *gait.Disconnect once the room has refused or ended the session.
func (c *Client) Err() error {
	if c.ended == nil {
		return nil
	}
	return c.ended
}

// Params returns the room's movement parameters, which are zero until it has joined.
func (c *Client) Params() move.Params {
	if c.seat == nil {
		return move.Params{}
	}
	return c.welcome.Move
}

func (c *Client) takeSeat(message []byte) error {
	w, err := wire.ReadWelcome(message)
	if err != nil {
		return err
	}
	hz, snapshotHz := int(w.TickHz), int(w.SnapshotHz)
	controller, err := move.NewController(c.config.Level, w.Move, hz)
	if err != nil {
		return err
	}
	c.seat = &seat{
		welcome: w, hz: float64(hz), roomTick: w.Tick,
		mirror:    snapshot.NewMirror(c.layout, snapshot.Depth(snapshotHz)),
		lead:      clock.NewLead(hz, snapshotHz, int(w.Queue)-2*hz/int(w.PacketHz)),
		playback:  clock.NewPlayback(hz, snapshotHz),
		predictor: newPredictor(controller, c.layout, hz),
	}
	c.picture.self = track{entity: gait.Entity(w.Entity), history: &c.mirror.Own}
	c.mirror.OnEntity = c.picture.follow
	return nil
}

// ticks returns a time or a duration in ticks.
func (s *seat) ticks(d time.Duration) float64 { return clock.InTicks(d, s.hz) }

// since returns a tick as a count from the welcome's.
func (s *seat) since(tick int64) float64 { return float64(tick - s.welcome.Tick) }
