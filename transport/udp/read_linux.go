package udp

import (
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Being woken costs several times as much as reading a datagram. So a busy socket is read
// at intervals: the time that a batch takes to arrive, up to longestGather.
const (
	busyRate      = 1000 // datagrams a second
	gatherBatch   = 64
	longestGather = 10 * time.Millisecond
	// mostAtOnce bounds what a flood can take of a caller of poll.
	mostAtOnce = 512
)

// reader is the part of a socket that its reading lock guards.
type reader struct {
	receive func(datagram []byte, from netip.AddrPort)
	// The spare byte tells a full-sized datagram from an oversized one.
	buffer [maxDatagram + 1]byte
	from   unix.RawSockaddrInet6
	size   uint32

	// gather follows from the count of datagrams since a time.
	gather time.Duration
	count  int
	since  time.Time
}

func (s *socket) readUntilClosed(receive func(datagram []byte, from netip.AddrPort)) {
	defer s.free()
	s.reading.Lock()
	s.receive, s.since = receive, time.Now()
	s.reading.Unlock()

	bell, err := s.bell.SyscallConn()
	var events [1]unix.EpollEvent
	armed, arm := false, unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT}
	rung := func(set uintptr) bool {
		if !armed {
			armed, _ = true, unix.EpollCtl(int(set), unix.EPOLL_CTL_MOD, s.fd, &arm)
		}
		n, _ := unix.EpollWait(int(set), events[:], 0)
		return n > 0
	}
	for err == nil {
		s.reading.Lock()
		n, gather := s.drain(), s.interval()
		s.reading.Unlock()
		switch {
		case n == mostAtOnce:
			err = bell.Control(func(uintptr) {}) // It fails once closed.
		case gather > 0:
			time.Sleep(gather)
			err = bell.Control(func(uintptr) {})
		default:
			armed = false
			err = bell.Read(rung)
		}
	}
}

// poll reads what has arrived, unless that is being done.
func (s *socket) poll() {
	if s.reading.TryLock() {
		defer s.reading.Unlock()
		s.drain()
	}
}

func (s *socket) drain() (count int) {
	for ; count < mostAtOnce && s.receive != nil; count++ {
		s.size = unix.SizeofSockaddrInet6
		n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(s.fd), uintptr(unsafe.Pointer(&s.buffer)), uintptr(len(s.buffer)),
			unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(&s.from)), uintptr(unsafe.Pointer(&s.size)))
		if errno == unix.EAGAIN || errno == unix.EBADF {
			break
		} else if errno == 0 { // Other errors concern one datagram, or an earlier write.
			s.receive(s.buffer[:n], addrPortOf(&s.from))
		}
	}
	s.count += count
	return count
}

// interval returns how long to let datagrams gather, or 0 to wait for the next.
func (r *reader) interval() time.Duration {
	if elapsed := time.Since(r.since); elapsed > 100*time.Millisecond {
		if r.gather = 0; float64(r.count) > busyRate*elapsed.Seconds() {
			r.gather = min(gatherBatch*elapsed/time.Duration(r.count), longestGather)
		}
		r.count, r.since = 0, time.Now()
	}
	return r.gather
}
