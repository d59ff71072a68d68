package dial

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/server"
	"github.com/gaitnet/gait/transport"
)

// answerWithLoopbacks is a name server for which every name is both 127.0.0.1 and ::1.
func answerWithLoopbacks(conn net.Conn) {
	defer conn.Close()
	var size uint16
	var m dnsmessage.Message
	if binary.Read(conn, binary.BigEndian, &size) != nil {
		return
	}
	query := make([]byte, size)
	if _, err := io.ReadFull(conn, query); err != nil || m.Unpack(query) != nil {
		return
	}
	var body dnsmessage.ResourceBody = &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}
	if m.Questions[0].Type == dnsmessage.TypeAAAA {
		body = &dnsmessage.AAAAResource{AAAA: netip.IPv6Loopback().As16()}
	}
	m.Response = true
	m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET}, Body: body}}
	answer, _ := m.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
}

func TestDatagramsFindTheAddressOfANameThatWorks(t *testing.T) {
	probe, err := net.ListenPacket("udp", "[::1]:0")
	if err != nil {
		t.Skip("there is no IPv6:", err)
	}
	_ = probe.Close()
	usual := net.DefaultResolver
	defer func() { net.DefaultResolver = usual }()
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go answerWithLoopbacks(far)
		return near, nil
	}}

	const v4, v6 = "127.0.0.1:0", "[::1]:0"
	for name, c := range map[string]struct{ http, datagrams string }{
		"IPv6 alone": {v6, v6}, "IPv4 alone": {v4, v4}, "HTTP on IPv4": {v4, v6}, "HTTP on IPv6": {v6, v4},
	} {
		t.Run(name, func(t *testing.T) {
			game := gait.NewGame("test", "1")
			s, err := server.New(server.Config{
				Room: room.Config{Game: game, Level: level.Flat()}, Guests: true,
				UDP: &server.UDPOptions{Addr: c.datagrams}, WebTransport: &server.WebTransportOptions{Addr: c.datagrams},
			})
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close()
			listener, err := net.Listen("tcp", c.http)
			if err != nil {
				t.Fatal(err)
			}
			site := &httptest.Server{Listener: listener, Config: s.HTTPServer(s)}
			site.Start()
			defer site.Close()
			url := "http://dual.test:" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
			for _, kind := range []transport.Kind{transport.UDP, transport.WebTransport} {
				conn, err := Join(t.Context(), url, client.Config{Game: game}, Options{Transports: []transport.Kind{kind}})
				if err != nil {
					t.Fatalf("over %s: %v", kind, err)
				}
				conn.Close()
			}
		})
	}
}
