// Package room is the authoritative end: a plain state machine with no socket,
// goroutine or clock. Its caller feeds it packets and ticks, and it answers
// through each session's send function. Use it from one goroutine at a time.
package room

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/clock"
	"github.com/gaitnet/gait/internal/lane"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/snapshot"
	"github.com/gaitnet/gait/internal/wire"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// Room is one running world and its players.
type Room struct {
	settings   settings
	layout     *world.Layout
	controller *move.Controller
	hello      wire.Hello // what a client must say

	tick       int64
	lastEntity int64
	// seated and sources are in order of entity.
	seated    []*Session
	sources   []*snapshot.Source
	spawns    []level.Spawn
	nextSpawn int

	// Scratch space, shared by the sessions.
	writer  bits.Writer
	packet  []byte
	inputs  wire.Inputs
	neutral schema.Row
}

// New returns an empty room.
func New(c Config) (*Room, error) {
	s, err := c.settle()
	if err != nil {
		return nil, fmt.Errorf("room: %w", err)
	}
	controller, err := move.NewController(s.Level, s.move, s.TickHz)
	if err != nil {
		return nil, fmt.Errorf("room: %w", err)
	}
	r := &Room{
		settings: s, layout: world.NewLayout(), controller: controller,
		tick: int64(s.StartTick), spawns: controller.Spawns(),
		packet: make([]byte, 0, lane.MaxPayload+8), neutral: make(schema.Row, world.Inputs.Len()),
	}
	if len(r.spawns) == 0 && s.Spawn == nil {
		return nil, fmt.Errorf("room: the level has no spawn point, and no floor with room for a character %g m tall", s.move.Height)
	}
	r.hello = wire.Hello{
		Protocol: wire.Version, Game: s.Game.Name(), GameVersion: s.Game.Version(),
		Layout: r.layout.Hash(), Level: s.Level.Hash(),
	}
	return r, nil
}

// TickHz returns how many times a second Tick must be called.
func (r *Room) TickHz() int { return r.settings.TickHz }

// SnapshotHz returns how many snapshots a client is sent each second.
func (r *Room) SnapshotHz() int { return r.settings.SnapshotHz }

// Now returns the last tick that was run.
func (r *Room) Now() gait.Tick { return gait.Tick(r.tick) }

// Players returns the number of seats taken.
func (r *Room) Players() int { return len(r.seated) }

// Tick runs one tick, and sends a snapshot if one is due. The time is on any
// steady clock, the same as for Session.Receive.
func (r *Room) Tick(now time.Duration) {
	r.tick++
	for _, s := range r.seated {
		s.spendSteps()
	}
	hz, every := r.settings.TickHz, r.settings.SnapshotHz
	if number := clock.Beat(r.tick, every, hz); number != clock.Beat(r.tick-1, every, hz) {
		r.sendSnapshot(now, number)
	}
}

// StateHash sums up the tick and every character. Equal runs give equal
// hashes, on any processor.
func (r *Room) StateHash() string {
	data := binary.AppendVarint(nil, r.tick)
	for _, s := range r.seated {
		world.ShowBody(s.row)
		data = binary.AppendVarint(binary.AppendVarint(data, s.source.ID), s.tick)
		for _, word := range s.row {
			data = binary.AppendVarint(data, word)
		}
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
