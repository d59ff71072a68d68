package server

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

const drainPoll = 10 * time.Millisecond

// Drain saves every room, takes no more players, lets those in a room play on, resume and follow transfers,
// and closes each room once it is empty. When all have closed and been saved, or ctx has ended, it closes
// the server. The error has the context's if rooms had to be cut short, and names those that are [Server.Unsaved].
//
// In a fleet it moves each room to another node, as soon as one will take it.
func (s *Server) Drain(ctx context.Context) error {
	err := s.awaitRooms(ctx)
	s.Close()
	if unsaved := s.Unsaved(); len(unsaved) > 0 {
		return errors.Join(err, fmt.Errorf("server: %d rooms were not saved, such as %q", len(unsaved), unsaved[0]))
	}
	return err
}

// Unsaved names the rooms that have yet to be saved for the last time. Once
// [Server.Close] has returned, those are the rooms whose last save has failed.
func (s *Server) Unsaved() []string {
	var rooms []string
	for _, h := range s.hosts() {
		if h.autosave.open.Load() {
			rooms = append(rooms, h.name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(rooms, s.saver.unsaved()...))))
}

func (s *Server) awaitRooms(ctx context.Context) error {
	s.draining.Store(true)
	s.log.Info("draining", "rooms", len(s.hosts()))
	windDown := s.winder(ctx)
	poll := time.NewTicker(drainPoll)
	defer poll.Stop()
	for emptied := time.Now(); ; {
		switch rooms, followers := s.unfinished(); {
		case rooms && ctx.Err() != nil:
			return ctx.Err()
		case rooms:
			emptied = time.Now()
			windDown()
		case !followers || ctx.Err() != nil || time.Since(emptied) > followWait:
			return nil
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
		}
	}
}

// winder returns a function that saves the rooms that have opened since its last call, and in a fleet sets them moving.
func (s *Server) winder(ctx context.Context) func() {
	quietBy := time.Now().Add(quietWait)
	if end, ok := ctx.Deadline(); ok {
		quietBy = time.Now().Add(min(quietWait, time.Until(end)/2))
	}
	seen := map[*host]bool{}
	return func() {
		for _, h := range s.hosts() {
			if seen[h] || !h.open.Load() {
				continue
			}
			seen[h] = true
			go func() {
				err := h.call(ctx, func() { h.save(clockChange) })
				if err == nil && h.tenancy != nil {
					h.moveOut(ctx, quietBy)
				}
			}()
		}
	}
}

// unfinished reports whether there are rooms or saves, or else transferred players who have yet to follow.
// It sees both at one moment, as either can give rise to the other.
func (s *Server) unfinished() (rooms, followers bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rooms = len(s.rooms) > 0 || s.tenancies.Load() > 0 || s.saver.backlog() > 0
	return rooms, !rooms && s.transfers.pending()
}

// turnsAway is unready, for one who may not be new.
func (s *Server) turnsAway(by seeker) error {
	if by.following && s.alive.Err() == nil {
		return nil
	}
	return s.unready()
}
