package main

import (
	"io"
	"net"
	"sync"
)

// line carries one player's TCP connections to the server, and can be cut.
type line struct {
	net.Listener
	open sync.Map // of net.Conn
}

func newLine(server string) (*line, error) {
	listener, err := net.Listen("tcp", anyPort)
	if err != nil {
		return nil, err
	}
	l := &line{Listener: listener}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			far, err := net.Dial("tcp", server)
			if err != nil {
				_ = near.Close()
				continue
			}
			go l.carry(near, far)
			go l.carry(far, near)
		}
	}()
	return l, nil
}

func (l *line) carry(to, from net.Conn) {
	l.open.Store(to, nil)
	defer l.open.Delete(to)
	_, _ = io.Copy(to, from)
	_ = to.Close()
}

func (l *line) cut() {
	for conn := range l.open.Range {
		_ = conn.(net.Conn).Close()
	}
}

func (l *line) close() {
	_ = l.Close()
	l.cut()
}
