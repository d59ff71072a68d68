package server

import (
	"bytes"
	"sync/atomic"
	"time"

	"github.com/gaitnet/gait/room"
)

// change is the least that makes a room worth saving.
type change int

const (
	gameChange change = iota
	// anyChange includes movement.
	anyChange
	// clockChange includes the passing of time, so that the timers of a room that stood empty do not start again.
	clockChange
)

// autosave knows what a room has that its save has not. All but open belongs to the room's goroutine.
type autosave struct {
	// open is set until the room has taken its last checkpoint.
	open atomic.Bool
	// stale says that the save is missing or behind, whatever the revision.
	stale bool
	// keep says that the room has a save, or deserves one. Anyone can name a room, so opening one is not enough.
	keep  bool
	saved room.Revision
	at    time.Duration
}

// start takes a room that has just opened, from a checkpoint unless that is nil. One
// that has arrived from another node may be ahead of its save, so it counts as having none.
func (a *autosave) start(r *room.Room, checkpoint []byte, arrived bool) {
	a.open.Store(true)
	a.keep, a.saved = checkpoint != nil && !arrived, r.Revision()
	// Restore hooks and an edited level change a room as it opens.
	a.stale = a.keep && !bytes.Equal(r.Checkpoint(), checkpoint)
}

// take returns a checkpoint if the room needs saving, and otherwise nil.
func (a *autosave) take(r *room.Room, least change, now time.Duration) []byte {
	if !a.keep && r.Used() {
		a.keep, a.stale = true, true
	}
	if !a.keep {
		return nil
	}
	revision := r.Revision()
	changed := revision.Game != a.saved.Game || least == anyChange && revision != a.saved || least == clockChange
	if !changed && !a.stale {
		return nil
	}
	a.stale, a.saved, a.at = false, revision, now
	return r.Checkpoint()
}

// save has the room stored off the tick, if it has changed enough and is not about to move.
func (h *host) save(least change) {
	t := h.tenancy
	if h.config.Store == nil || t != nil && t.offering.Load() && h.open.Load() {
		return
	}
	checkpoint := h.autosave.take(h.room, least, h.now())
	if checkpoint == nil {
		return
	}
	held := func() bool { return true }
	if t != nil {
		held = t.lease.Held
	}
	h.server.saver.put(h.name, checkpoint, held)
}
