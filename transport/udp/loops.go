package udp

import (
	"errors"
	"net"
	"net/netip"
	"time"
)

func readUntilClosed(s *socket, receive func(datagram []byte, from netip.AddrPort)) {
	// The spare byte tells a full-sized datagram from an oversized one.
	buffer := make([]byte, maxDatagram+1)
	for {
		// Other errors concern one datagram, or an earlier write.
		if n, from, err := s.ReadFromUDPAddrPort(buffer); err == nil {
			receive(buffer[:n], from)
		} else if errors.Is(err, net.ErrClosed) {
			return
		}
	}
}

func every(period time.Duration, until <-chan struct{}, do func()) {
	ticker := time.NewTicker(max(period, time.Millisecond))
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			do()
		case <-until:
			return
		}
	}
}
