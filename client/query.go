package client

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

// Own returns the player's character, as of the last Update.
func (c *Client) Own() (Character, bool) {
	if !c.Joined() {
		return Character{}, false
	}
	c.turnTold = true
	return c.seat.picture.own, true
}

// Eye returns where the player's shots start, as of the last Update. It is the Eye of
// the view's Sight, without the cost of listing every target.
func (c *Client) Eye() geom.Vec3 { return c.guest.eye() }

// Others returns everyone else's characters, NPCs and props too, in order of entity. The slice is
// valid until the next Update.
func (c *Client) Others() []Character {
	if !c.Joined() {
		return nil
	}
	return c.seat.picture.others
}

// Hidden returns the characters that the room is hiding from the player, in order. They are not among Others and have
// no pose, but their traits can be read, except those that are [gait.HiddenWithPose]. The slice is valid until the next Update.
func (c *Client) Hidden() []gait.Entity {
	if !c.Joined() {
		return nil
	}
	return c.seat.entities.hidden
}

// PlatformFrames returns where to draw each of the level's platforms. That is at the player's own
// time, so that it lands where it aims; others who ride one are brought along.
// The slice is valid until the next Update.
func (c *Client) PlatformFrames() []geom.Frame {
	if !c.Joined() {
		return nil
	}
	return c.seat.picture.platforms
}

// Platforms is [Client.PlatformFrames] for a level whose platforms do not tilt.
func (c *Client) Platforms() []geom.Placement {
	if !c.Joined() {
		return nil
	}
	return c.seat.picture.placements
}

// Predicted returns the character's newest predicted state, and its tick. It is what the room
// will find, and has none of the smoothing of Own. A thin client has the room's newest state.
func (c *Client) Predicted() (move.State, gait.Tick) {
	if !c.Joined() {
		return move.State{}, 0
	}
	return c.seat.Character.Body().State, gait.Tick(c.seat.Character.Newest())
}

// Params returns the room's movement parameters, which are zero until it has joined.
func (c *Client) Params() move.Params {
	if c.seat == nil {
		return move.Params{}
	}
	return c.seat.settings.Move
}

// OwnParams returns the parameters that the player's character moves by, as of [Client.Predicted].
func (c *Client) OwnParams() move.Params {
	if !c.Joined() {
		return c.Params()
	}
	body := c.seat.Character.Body()
	return *c.seat.Stage.ParamsOf(&body)
}

// Unexplained returns the corrections that have been applied and still wait for the room's answer,
// oldest first, with what the client can tell by itself. OnCorrection gets each in that order.
func (c *Client) Unexplained() (waiting []Correction) {
	for _, q := range c.corrections.waiting {
		waiting = append(waiting, q.Correction)
	}
	return waiting
}

// Stats is what a client has measured and counted so far.
type Stats struct {
	// RTT is the smoothed round trip, and Jitter its mean deviation.
	RTT, Jitter time.Duration
	// Loss is the share of the room's recent packets that did not arrive.
	Loss float64
	// Delay is how far behind the arriving snapshots others are drawn.
	Delay time.Duration
	// QueueDepth is the last reported number of inputs waiting in the room.
	// It is negative while they arrive late.
	QueueDepth int

	Snapshots, Corrections int
	// Malformed counts dropped packets, and NotFinite dropped inputs.
	Malformed, NotFinite int
	BytesUp, BytesDown   int64
	// ChunkBytes is the size of the chunks that it has been given, and ChunkFailures counts fetches that failed.
	ChunkBytes    int64
	ChunkFailures int
}

// Stats returns the client's figures.
func (c *Client) Stats() Stats {
	s, conn := c.stats, c.link.conn
	s.RTT, s.Jitter, s.Loss, s.BytesUp, s.Corrections = conn.RTT, conn.Jitter, conn.Loss, c.link.bytesUp, c.corrections.count
	if c.seat != nil {
		s.Delay = time.Duration(c.seat.picture.delay / c.seat.Hz * float64(time.Second))
	}
	return s
}

// BytesByTrait returns how much of Stats.BytesDown each trait has taken, if Config.CountBytes is set. Besides the game's
// there are body, the client's own exact state; pose, everyone else's; and (limits) and (triggers), for predicted commands and triggers.
// The rest is headers, ids, events, results and packets that came twice.
func (c *Client) BytesByTrait() map[string]float64 {
	bytes := map[string]float64{}
	for i, bits := range c.spent {
		bytes[c.levels.stage.Rules.Layout.Traits[i].Name] += float64(float64(bits) / 8)
	}
	return bytes
}
