package server

import (
	"context"

	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server/internal/inspect"
)

// inspected returns the open rooms for the inspector. It takes no hold, so watching a room does not keep it open.
func (s *Server) inspected() (rooms []inspect.Room) {
	for _, h := range s.hosts() {
		if h.open.Load() {
			rooms = append(rooms, inspect.Room{
				Name: h.name, Opened: h.epoch, Players: int(h.players.Load()), Connected: int(h.seated.Load()),
				Visit:       func(ctx context.Context, f func(*room.Room)) error { return h.call(ctx, func() { f(h.room) }) },
				Connections: h.connections,
			})
		}
	}
	return rooms
}

func (h *host) connections() []inspect.Connection {
	all := make([]inspect.Connection, len(h.peers))
	for i, p := range h.peers {
		all[i] = inspect.Connection{Session: p.session, Transport: p.conn.Kind()}
	}
	return all
}
