package server

import (
	"context"
	"time"
)

const drainPoll = 10 * time.Millisecond

// Drain takes no more players, lets those in a room play on, resume and follow transfers,
// and closes each room once it is empty. When all have closed or ctx has ended, it
// closes the server. The error is the context's, if rooms had to be cut short.
//
// In a fleet it moves each room to another node, as soon as one will take it.
func (s *Server) Drain(ctx context.Context) error {
	defer s.Close()
	s.draining.Store(true)
	s.log.Info("draining", "rooms", len(s.hosts()))
	moveRooms := s.mover(ctx)
	poll := time.NewTicker(drainPoll)
	defer poll.Stop()
	for emptied := time.Now(); ; {
		switch rooms, followers := s.unfinished(); {
		case rooms && ctx.Err() != nil:
			return ctx.Err()
		case rooms:
			emptied = time.Now()
			moveRooms()
		case !followers || ctx.Err() != nil || time.Since(emptied) > followWait:
			return nil
		}
		select {
		case <-poll.C:
		case <-ctx.Done():
		}
	}
}

// unfinished reports whether there are rooms, or else transferred players who have yet to follow.
// It sees both at one moment, as either can give rise to the other.
func (s *Server) unfinished() (rooms, followers bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rooms = len(s.rooms) > 0 || s.tenancies.Load() > 0
	return rooms, !rooms && s.transfers.pending()
}

// turnsAway is unready, for one who may not be new.
func (s *Server) turnsAway(by seeker) error {
	if by.following && s.alive.Err() == nil {
		return nil
	}
	return s.unready()
}
