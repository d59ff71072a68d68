package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
)

// store keeps saved rooms in the fleet's stream.
type store struct{ fleet *membership }

// saves is where the holder of a lease saves its room.
type saves struct {
	mu sync.Mutex
	// slot is nil until it has been claimed.
	slot *slot
	// size is that of the stored save, or 0 for none.
	size int
}

// Load returns what was last saved for a room, or [fs.ErrNotExist].
// If this node has the room's lease, no earlier owner can save it from then on.
func (s store) Load(ctx context.Context, room string) ([]byte, error) {
	ledger := s.fleet.ledger
	subject := ledger.subject(kindKept, room)
	head, err := ledger.read(ctx, subject)
	// A claim would leave a record of a room that may never be saved.
	if l := s.fleet.leaseOn(room); head != nil && l != nil {
		l.saves.mu.Lock()
		defer l.saves.mu.Unlock()
		head, err = l.claimSaves(ctx)
	}
	var checkpoint []byte
	if err == nil {
		checkpoint, err = ledger.unpackLatest(ctx, head)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cluster: %s: %w", subject, err)
	case checkpoint == nil:
		return nil, fs.ErrNotExist
	}
	return checkpoint, nil
}

// Save keeps a room's checkpoint, unless a later owner has loaded the room.
func (s store) Save(ctx context.Context, room string, checkpoint []byte) error {
	l := s.fleet.leaseOn(room)
	if l == nil || !l.Held() {
		return errors.New("cluster: this node has no lease on the room")
	}
	if err := l.save(ctx, checkpoint); err != nil {
		return fmt.Errorf("cluster: %s: %w", s.fleet.ledger.subject(kindKept, room), err)
	}
	return nil
}

// Rooms returns the names of those that have a save, sorted.
func (s store) Rooms(ctx context.Context) ([]string, error) {
	names, err := s.fleet.ledger.names(ctx, kindKept)
	if err != nil {
		return nil, fmt.Errorf("cluster: listing the saved rooms: %w", err)
	}
	return slices.Sorted(maps.Keys(names)), nil
}

// Check reports whether the stream can be written.
func (s store) Check(ctx context.Context) error {
	if err := s.fleet.ledger.probe(ctx); err != nil {
		return fmt.Errorf("cluster: stream %s: %w", s.fleet.ledger.name, err)
	}
	return nil
}

func (l *lease) save(ctx context.Context, checkpoint []byte) error {
	data, err := deflate(checkpoint)
	if err != nil {
		return err
	}
	l.saves.mu.Lock()
	defer l.saves.mu.Unlock()
	for {
		if l.saves.slot == nil {
			if err := l.findSaves(ctx); err != nil {
				return err
			}
		}
		if err := l.fleet.ledger.space.admit(len(data), l.saves.size); err != nil {
			return err
		}
		err := l.saves.slot.replace(ctx, data)
		if err == nil {
			l.saves.size = len(data)
		}
		if !errors.Is(err, errTaken) || !l.Held() {
			return err
		}
		l.saves.slot = nil // The save may only have been purged.
	}
}

// findSaves claims the room's slot if it has a record. An empty one needs no claim, as only one writer can fill it.
func (l *lease) findSaves(ctx context.Context) error {
	slot := l.newSlot(kindKept)
	switch head, err := slot.ledger.read(ctx, slot.subject); {
	case err != nil:
		return err
	case head != nil:
		_, err = l.claimSaves(ctx)
		return err
	}
	l.saves.slot, l.saves.size = slot, 0
	return nil
}

// claimSaves needs l.saves.mu.
func (l *lease) claimSaves(ctx context.Context) (*jetstream.RawStreamMsg, error) {
	slot := l.newSlot(kindKept)
	head, err := slot.claim(ctx)
	if err == nil {
		l.saves.slot, l.saves.size = slot, slot.ledger.sizeOf(head)
	}
	return head, err
}

func (l *lease) newSlot(kind string) *slot {
	return &slot{record: l.fleet.ledger.record(kind, l.room), epoch: l.epoch, build: l.fleet.build}
}
