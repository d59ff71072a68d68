package udp

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"os"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socket is taken out of package net's hands. That would wait for room in a full send
// buffer, for a datagram that is better dropped, and wake the process for each that arrives.
type socket struct {
	local net.Addr
	ipv4  bool
	// bell is an epoll set that holds the socket. It rings only when it has been armed.
	bell *os.File

	// The descriptor is closed under both locks, and is then -1.
	reading, writing sync.Mutex
	fd               int
	to               unix.RawSockaddrInet6
	reader
}

// newSocket takes conn over.
func newSocket(conn *net.UDPConn) (_ *socket, err error) {
	defer conn.Close()
	s := &socket{local: conn.LocalAddr(), ipv4: conn.LocalAddr().(*net.UDPAddr).IP.To4() != nil}
	raw, _ := conn.SyscallConn() // It fails only for a nil conn.
	if failed := raw.Control(func(fd uintptr) { s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); failed != nil || err != nil {
		return nil, errors.Join(failed, err)
	}
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, errors.Join(err, unix.Close(s.fd))
	}
	if err := errors.Join(unix.SetNonblock(set, true), unix.EpollCtl(set, unix.EPOLL_CTL_ADD, s.fd, &unix.EpollEvent{Events: unix.EPOLLONESHOT})); err != nil {
		return nil, errors.Join(err, unix.Close(set), unix.Close(s.fd))
	}
	s.bell = os.NewFile(uintptr(set), "epoll")
	return s, nil
}

func (s *socket) LocalAddr() net.Addr { return s.local }

// Close makes readUntilClosed free the socket and return.
func (s *socket) Close() error { return s.bell.Close() }

func (s *socket) free() {
	s.reading.Lock()
	defer s.reading.Unlock()
	s.writing.Lock()
	defer s.writing.Unlock()
	_, s.fd = unix.Close(s.fd), -1
}

// write takes a failure for a lost packet.
func (s *socket) write(datagram []byte, to netip.AddrPort) {
	s.writing.Lock()
	defer s.writing.Unlock()
	size := s.address(to)
	// It never waits, so the scheduler need not hear of it.
	_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(datagram))), uintptr(len(datagram)),
		unix.MSG_DONTWAIT, uintptr(unsafe.Pointer(&s.to)), size)
}

// address puts an address in s.to, and returns its size.
func (s *socket) address(to netip.AddrPort) uintptr {
	ip := to.Addr()
	s.to = unix.RawSockaddrInet6{Family: unix.AF_INET6}
	binary.BigEndian.PutUint16(portOf(&s.to), to.Port())
	if s.ipv4 && ip.Unmap().Is4() {
		short := (*unix.RawSockaddrInet4)(unsafe.Pointer(&s.to))
		short.Family, short.Addr = unix.AF_INET, ip.As4()
		return unix.SizeofSockaddrInet4
	}
	if s.to.Addr = ip.As16(); ip.Zone() != "" {
		s.to.Scope_id = zoneIndex(ip.Zone())
	}
	return unix.SizeofSockaddrInet6
}

func zoneIndex(zone string) uint32 {
	if index, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(index)
	} else if named, err := net.InterfaceByName(zone); err == nil {
		return uint32(named.Index)
	}
	return 0
}

// portOf returns the bytes of the port, which is in the same place for both families.
func portOf(a *unix.RawSockaddrInet6) []byte { return (*[2]byte)(unsafe.Pointer(&a.Port))[:] }

func addrPortOf(a *unix.RawSockaddrInet6) netip.AddrPort {
	ip := netip.AddrFrom16(a.Addr)
	if a.Family == unix.AF_INET {
		ip = netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(a)).Addr)
	} else if a.Scope_id != 0 {
		ip = ip.WithZone(strconv.FormatUint(uint64(a.Scope_id), 10))
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(portOf(a)))
}
