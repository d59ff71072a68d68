//go:build !linux

package udp

import (
	"net"
	"net/netip"
)

type socket struct{ *net.UDPConn }

func newSocket(conn *net.UDPConn) *socket { return &socket{conn} }

// write takes a failure for a lost packet.
func (s *socket) write(datagram []byte, to netip.AddrPort) { _, _ = s.WriteToUDPAddrPort(datagram, to) }
