package udp

import (
	"net"
	"net/netip"
	"sync"
	"syscall"
)

// socket sends without ever waiting. Package net would wait for room in a full
// send buffer, and so hold up the tick for a datagram that is better dropped.
type socket struct {
	*net.UDPConn
	raw     syscall.RawConn
	ipv4    bool
	attempt func(fd uintptr) bool

	// The call in progress is kept here so that nothing is allocated for it.
	mu       sync.Mutex
	datagram []byte
	to4      syscall.SockaddrInet4
	to6      syscall.SockaddrInet6
}

func newSocket(conn *net.UDPConn) *socket {
	s := &socket{UDPConn: conn, ipv4: conn.LocalAddr().(*net.UDPAddr).IP.To4() != nil}
	s.raw, _ = conn.SyscallConn() // It fails only for a nil conn.
	var to syscall.Sockaddr = &s.to6
	if s.ipv4 {
		to = &s.to4
	}
	s.attempt = func(fd uintptr) bool {
		_ = syscall.Sendto(int(fd), s.datagram, 0, to)
		return true
	}
	return s
}

// write takes a failure for a lost packet.
func (s *socket) write(datagram []byte, to netip.AddrPort) {
	ip := to.Addr()
	if ip.Zone() != "" || s.ipv4 && !ip.Unmap().Is4() {
		_, _ = s.WriteToUDPAddrPort(datagram, to) // Only package net knows the zones.
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.datagram = datagram; s.ipv4 {
		s.to4.Addr, s.to4.Port = ip.As4(), int(to.Port())
	} else {
		s.to6.Addr, s.to6.Port = ip.As16(), int(to.Port())
	}
	_ = s.raw.Write(s.attempt)
}
