package server

import (
	"net"
	"net/http"

	"github.com/gaitnet/gait/transport"
	"github.com/gaitnet/gait/transport/udp"
	"github.com/gaitnet/gait/transport/wt"
)

// listen opens the UDP sockets that the config asks for, and adds the routes for their tickets.
func (s *Server) listen() error {
	if opts := s.config.UDP; opts != nil {
		l, err := udp.Listen(*opts, s.accept)
		if err != nil {
			return err
		}
		s.host.udp.Store(l)
		s.invite.UDP = s.offerTickets(transport.UDP, l, func() (any, error) { return l.Ticket(), nil })
	}
	if opts := s.config.WebTransport; opts != nil {
		l, err := wt.Listen(*opts, s.accept)
		if err != nil {
			return err
		}
		s.invite.WebTransport = s.offerTickets(transport.WebTransport, l, func() (any, error) { return l.Ticket() })
	}
	return nil
}

type listener interface {
	Addr() net.Addr
	Close()
}

func (s *Server) offerTickets(kind transport.Kind, l listener, ticket func() (any, error)) (link string) {
	s.listeners[kind], link = l, "join/"+string(kind)
	s.routes.HandleFunc("POST /"+link, func(w http.ResponseWriter, _ *http.Request) { s.offer(w, ticket) })
	return link
}

// Addr returns where the server listens for UDP or WebTransport, or nil if it does not.
func (s *Server) Addr(kind transport.Kind) net.Addr {
	if l := s.listeners[kind]; l != nil {
		return l.Addr()
	}
	return nil
}

func (s *Server) accept(conn transport.Conn) {
	if err := s.admit(); err != nil {
		conn.Close(err.Error())
		return
	}
	s.host.serve(conn, s.release)
}
