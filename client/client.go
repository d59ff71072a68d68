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
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Config describes a client. Game, Level and Send are required.
type Config struct {
	Game  *gait.Game
	Level *level.Level
	// Levels is others that the room may change to, which then need not be fetched.
	Levels []*level.Level
	// ViewDistance is how far around the player a large level's chunks are held, from 64 to 4,096 m. Zero means 256.
	ViewDistance float64
	// Send is called with each packet for the room. The packet is valid only
	// during the call, which must not block or call back into the client.
	Send func(packet []byte)
	// Display says how to draw. Nil means DefaultDisplay.
	Display *Display
	// OnCorrection, if set, is called during Update with each correction, in order. One is applied at once,
	// but the call waits about a round trip for the room to say why, and at most a second more than two.
	OnCorrection func(Correction)
	// Subscribe, if set, is called with the view before anything has arrived. What it registers also hears
	// of the entities and events that come with the join, which are past by the time that dial.Join returns.
	Subscribe func(*gait.View)
	// OwnPhysics says that, whenever the room gives this client its character to
	// move, SetPose alone moves it. Otherwise Gait's controller does.
	OwnPhysics bool
	// Thin makes a client that does not predict. It sends the input that it holds, the room
	// steps with that until the next or for half a second of silence, and its own character is drawn like anyone else's.
	// The room runs its predicted commands in the next step, and sends it their effects.
	Thin bool
	// CountBytes makes the client count what [Client.BytesByTrait] returns.
	CountBytes bool
	// Spectator joins only to watch, if the room allows that. It takes no seat, and its commands are refused.
	// Own is then a camera that nobody sees, which its input flies: jump and crouch go up and down.
	Spectator bool
	// Seat is the secret that names the player's seat, which a server gives out. Zero makes one at random.
	// A new client with an old secret takes that seat back, as a page that has reloaded does.
	Seat [16]byte
}

// Client is one player's end of a session.
type Client struct {
	now     time.Duration
	display Display
	stats   Stats
	spent   []int64 // bits by trait, if they are counted
	view    world.View
	// turnTold says that Own has been called since the last Update.
	turnTold   bool
	ownPhysics bool

	link        link
	warmUp      warmUp
	levels      levels
	input       heldInput
	commands    commands
	writes      *predict.Writes
	corrections corrections
	notices     notices
	logs        movementLogs
	driver      driver
	guest       guest
	seat        *seat // nil until the welcome
}

// New returns a client, which says hello at its first Update.
func New(config Config) (*Client, error) {
	display := DefaultDisplay()
	if config.Display != nil {
		display = *config.Display
	}
	err := errors.Join(config.Game.Err(), display.check())
	if config.Level == nil || config.Send == nil {
		err = errors.Join(err, errors.New("both Level and Send must be set"))
	}
	if d := config.ViewDistance; d != 0 && !(d >= minViewDistance && d <= maxViewDistance) {
		err = errors.Join(err, fmt.Errorf("the view distance is %g m: it must be from %d to %d", d, minViewDistance, maxViewDistance))
	}
	if err != nil {
		return nil, fmt.Errorf("client: %w", err)
	}
	if config.Seat == [16]byte{} {
		randomize(config.Seat[:])
	}
	rules := world.Open((*world.Game)(config.Game))
	c := &Client{
		display: display, ownPhysics: config.OwnPhysics, link: newLink(rules, &config), levels: newLevels(rules, &config),
		input: newHeldInput(rules), writes: predict.NewWrites(&rules.Layout), notices: newNotices(rules),
	}
	if config.CountBytes {
		c.spent = make([]int64, len(rules.Layout.Traits))
	}
	c.commands.notices = &c.notices
	c.corrections = corrections{layout: &rules.Layout, link: &c.link, notices: &c.notices, report: config.OnCorrection}
	c.driver = newDriver(&config, &c.input, &c.commands, &c.corrections, &c.link, &c.warmUp, &c.levels.stream)
	c.notices.pose = c.guest.Pose
	c.guest = guest{notices: &c.notices, stage: &c.levels.stage, link: &c.link, input: &c.input, commands: &c.commands, writes: c.writes, driver: c.driver}
	*world.Open(&c.view) = &c.guest
	if config.Subscribe != nil {
		config.Subscribe(c.View())
	}
	return c, nil
}

// View returns the game's traits, commands and events as this client knows
// them. It may be used before the client has joined.
func (c *Client) View() *gait.View { return (*gait.View)(&c.view) }

// Update runs the ticks that are due, sends a packet if one is due, works out
// what to draw, and calls what is registered on the view. The simulation does
// not depend on how often it is called, except that a very slow frame is played without the player's input.
func (c *Client) Update(now time.Duration) {
	frame := max(now-c.now, 0)
	c.now += frame
	held := c.input.newest()
	c.warmUp.frame(c.now, frame, c.Joined() && c.levels.stage.Manual(&held))
	switch {
	case c.link.ended != nil:
	case c.seat == nil || c.seat.downlink.own() == nil || c.levels.loading != nil || !c.driver.ready():
		c.link.sayHello(c.now)
	default:
		c.play(frame)
	}
	c.readInbox()
	c.commands.expire(c.now, c.link.ended != nil)
	c.corrections.deliver(c.now)
	c.notices.deliver()
	c.turnTold = false
}

// play is a frame of a client that has a character.
func (c *Client) play(frame time.Duration) {
	s := c.seat
	s.clock.Time = c.now
	c.driver.update(frame)
	c.followChunks()
	c.commands.sendUnpredicted(c.link.conn, s.Character.Newest())
	if c.link.resuming {
		c.link.sayHello(c.now)
	} else {
		s.uplink.send(c.driver.unsent())
	}

	at, predicted := c.driver.moment()
	s.picture.begin(c.now, frame, at, c.link.conn.Loss)
	s.picture.drawOwn(s.Character, predicted, &c.input, c.turnTold)
	s.picture.own.Cut += c.ownCuts()
	s.picture.drawOthers()
	if s.Neighbours != nil && predicted && !c.levels.stream.waiting && !c.display.NoPrediction {
		s.Neighbours.Draw(&s.picture.frame, c.display.Neighbours.curve())
	}
	c.logs.record(&s.picture, c.driver, frame)
	c.writes.Settle(s.downlink.own().Row, s.downlink.roomTickAt, c.now, c.guest.carried())
	s.entities.update(s.Character.State(s.Character.Newest()), c.writes.Row)
	for _, f := range s.AfterDraw {
		f()
	}
}

// ErrNotFinite is returned for an input that holds a NaN or an infinity.
var ErrNotFinite = errors.New("client: the input has a number that is not finite")

// SetInput says what the player holds from the given time on. Pass each
// event's own time, in order: every tick then gets the input of its own moment,
// whatever the frame rate, and a tap that falls between two ticks still counts.
//
// A yaw that differs from the last is where the character faces. While it stays
// the same, the world can turn the character: see [Character.Turned].
//
// An input that is not finite is dropped and counted, and the last one holds.
func (c *Client) SetInput(at time.Duration, in gait.Input) error {
	if !in.Move.Finite() || !geom.Finite(in.Yaw) || !geom.Finite(in.Pitch) {
		c.stats.NotFinite++
		return ErrNotFinite
	}
	c.input.set(at, in)
	c.seat.noteLook(in.Yaw, in.Pitch)
	return nil
}

// SetPose moves the player's character, for a game that does its own physics.
// The room takes poses only while it has given the character to its owner, as
// Character.Owned says; otherwise it corrects them.
//
// A pose whose Cut is not that of Own is ignored: the room has moved the
// character, and the game must first put its own body there.
func (c *Client) SetPose(at time.Duration, pose gait.Pose) error {
	if !pose.Pos.Finite() || !geom.Finite(pose.Yaw) || !geom.Finite(pose.Pitch) {
		c.stats.NotFinite++
		return ErrNotFinite
	}
	if c.Joined() && !c.Waiting() {
		pose.Cut -= c.ownCuts()
		c.seat.Mover.SetPose(at, world.Pose(pose))
		c.seat.noteLook(pose.Yaw, pose.Pitch)
	}
	return nil
}

// SetDisplay changes the display settings from the next Update on.
func (c *Client) SetDisplay(d Display) error {
	if err := d.check(); err != nil {
		return fmt.Errorf("client: %w", err)
	}
	c.display = d
	return nil
}

// LogMovement gives write records of an entity, during Update: one for each predicted step of the player's own character,
// and one for each frame that draws any other. Entity 0 is the player's own, and nil switches a log off.
func (c *Client) LogMovement(e gait.Entity, write func(move.Record)) {
	c.logs.set(e, write, &c.notices)
}
