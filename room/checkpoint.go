package room

import (
	"crypto/subtle"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

// Checkpoint returns the whole room as it is between two ticks, with its seats and their secrets.
func (r *Room) Checkpoint() []byte {
	return authority.Checkpoint(r.sim, checkpoint.ForSafety, r.seats.secrets())
}

// HandOver stops the room for good and returns its last checkpoint, from which its players lose
// nothing. No hook runs. End the sessions with gait.Moved once another room has taken over.
func (r *Room) HandOver() []byte {
	r.handedOver = true
	if relay := r.seats.relay; relay != nil {
		relay.handedOver = true
	}
	return authority.Checkpoint(r.sim, checkpoint.ForHandOver, r.seats.secrets())
}

// Restore returns the room that a checkpoint holds, on which the game's restore hooks have run. Its
// clients resume by themselves. The game may have gained traits and fields since, but must have lost none.
// If the level has been edited, characters are moved clear of it, and Config.Warn is told.
func Restore(c Config, checkpoint []byte) (*Room, error) {
	r, a, err := open(c, checkpoint)
	if err != nil {
		return nil, err
	}
	if err := authority.Restore(r.sim, a); err != nil {
		return nil, fmt.Errorf(refused+": it needs the build and settings that saved it", err)
	}
	if relay := r.seats.relay; relay != nil {
		relay.restore()
	}
	return r, nil
}

const refused = "room: the checkpoint is refused: %w"

func open(c Config, data []byte) (*Room, *checkpoint.Archive, error) {
	r, err := newEmpty(c)
	if err != nil {
		return nil, nil, fmt.Errorf("room: %w", err)
	}
	a, err := checkpoint.Open(&r.sim.Stage, data)
	if err != nil {
		return nil, nil, fmt.Errorf(refused, err)
	}
	return r, a, nil
}

// Holds reports whether a checkpoint may have the seat with a secret, without restoring it or running any of
// a game's code. One that is damaged or of version 1 may.
func Holds(data []byte, seat [16]byte) bool {
	a, err := checkpoint.Open(nil, data)
	if err != nil || a.Version == 1 {
		return true
	}
	for secret := range slices.Chunk(a.Secrets, len(seat)) {
		if subtle.ConstantTimeCompare(secret, seat[:]) == 1 {
			return true
		}
	}
	return false
}

// Stamp says when a checkpoint was taken.
type Stamp struct {
	// Tick is the last that the room had run.
	Tick int64
	// HandedOver says that the room stopped there, so it took no later checkpoint.
	HandedOver bool
}

// StampOf reads a checkpoint's stamp, without restoring the room or running a hook.
func StampOf(c Config, data []byte) (Stamp, error) {
	r, a, err := open(c, data)
	if err != nil {
		return Stamp{}, err
	}
	authority.StoreHeader(r.sim, a)
	if a.Err() != nil {
		return Stamp{}, fmt.Errorf(refused, a.Err())
	}
	return Stamp{Tick: r.sim.Tick, HandedOver: a.Purpose == checkpoint.ForHandOver}, nil
}

// Revision sums up what a checkpoint would hold, so that a room need not be saved while it stays the same.
// The passing of time alone does not change it. Compare only those of one process.
type Revision struct {
	// Game covers traits, entities, seats, jobs, doors, the level, the places of props, and what the room has done to characters.
	Game uint64
	// Movement covers where characters are, and how they move and look.
	Movement uint64
}

var revisionSeed = maphash.MakeSeed()

// Revision returns the room's, between two ticks. It costs a small part of a checkpoint.
func (r *Room) Revision() Revision {
	var game, movement maphash.Hash
	game.SetSeed(revisionSeed)
	movement.SetSeed(revisionSeed)
	authority.HashChanges(r.sim, &game, &movement)
	for _, s := range r.seats.all {
		_, _ = game.Write(s.token[:])
	}
	return Revision{Game: game.Sum64(), Movement: movement.Sum64()}
}

// Used reports whether a player has ever entered the room, or its caller has changed it through World. If not, it
// has nothing of anybody's to save. Spectators do not count, nor players whom a join hook kicks.
func (r *Room) Used() bool { return r.sim.Used }
