package client

import (
	"errors"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// The range of Config.ViewDistance, and its default, in metres.
const (
	minViewDistance     = 64
	defaultViewDistance = 256
	maxViewDistance     = 4096
)

// NextChunk returns a chunk of the level to fetch now, nearest first. Call it after each Update until it returns
// false, and answer each with SetChunk or ChunkFailed. The client limits how many are under way, and asks again for
// one that fails or takes too long. It asks for none if it was given the whole level.
func (c *Client) NextChunk() (level.Chunk, bool) {
	if !c.Joined() {
		return level.Chunk{}, false
	}
	return c.levels.stream.next(c.now)
}

// SetChunk gives the client the bytes of a chunk that it asked for. It ignores one that it no longer wants.
// Bytes that do not have the hash are an error, and count as a failure.
func (c *Client) SetChunk(hash level.Hash, data []byte) error {
	c.stats.ChunkBytes += int64(len(data))
	err := c.levels.stream.take(hash, data)
	if err != nil {
		c.ChunkFailed(hash)
		return errors.Join(errors.New("client: a chunk was refused"), err)
	}
	return nil
}

// ChunkFailed says that a chunk could not be fetched. The client asks again, after a longer wait each time.
func (c *Client) ChunkFailed(hash level.Hash) {
	c.stats.ChunkFailures++
	c.levels.stream.fail(hash, c.now)
}

// Chunks returns the chunks to draw, as rising indices for the level's Chunk method: those
// near the player that the client holds. The slice is valid until the next Update or SetChunk.
func (c *Client) Chunks() []int { return c.levels.stream.shown() }

// Waiting reports whether the level lacks a chunk right beside the player. Until that comes, a player who
// predicts is stepped with no input, SetPose is ignored, and the character is drawn where the room has it.
func (c *Client) Waiting() bool { return c.Joined() && c.levels.stream.waiting }

// SetViewpoint has the client also hold the chunks around a place, such as a camera that has left
// the player, or the far end of a portal. Nil stops that.
func (c *Client) SetViewpoint(at *geom.Vec3) error {
	s := &c.levels.stream
	if at != nil && !at.Finite() {
		return ErrNotFinite
	}
	s.hasViewpoint = at != nil
	if at != nil {
		s.viewpoint = *at
	}
	return nil
}

// followChunks keeps the wanted chunks around the player's character.
func (c *Client) followChunks() {
	if len(c.Level().Chunks()) == 0 {
		return
	}
	body, reach := c.seat.Character.Body(), 0.0
	if n := c.seat.Neighbours; n != nil {
		reach = n.Reach()
	}
	c.levels.stream.update(c.now, &body, reach)
}

// ownCuts returns the cuts that the client adds to the room's. A game's own physics may let
// its body fall while the ground is missing, and a cut makes it take the character's place again.
func (c *Client) ownCuts() uint8 {
	if !c.ownPhysics {
		return 0
	}
	return c.levels.stream.holds
}
