package ws_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/gaitnet/gait/transport"
	"github.com/gaitnet/gait/transport/ws"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// listen returns a URL, and the server's end of each connection to it.
func listen(t *testing.T, opts ws.Options) (string, <-chan transport.Conn) {
	t.Helper()
	accepted := make(chan transport.Conn, 4)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := ws.Accept(w, r, opts); err == nil {
			t.Cleanup(func() { conn.Close("") })
			accepted <- conn
		}
	}))
	t.Cleanup(site.Close)
	return site.URL, accepted
}

func pair(t *testing.T, opts ws.Options) (client, server transport.Conn) {
	t.Helper()
	url, accepted := listen(t, opts)
	client, err := ws.Dial(t.Context(), url, ws.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close("") })
	return client, <-accepted
}

func TestPacketsUpToTheLimitArriveWhole(t *testing.T) {
	client, server := pair(t, ws.Options{})
	for _, size := range []int{1, 0, transport.MaxPacket, 7} {
		sent := bytes.Repeat([]byte{byte(size)}, size)
		if err := client.Send(sent); err != nil {
			t.Fatal(err)
		}
		if got, err := server.Receive(); err != nil || !bytes.Equal(got, sent) {
			t.Fatalf("sent %d bytes, got %d and %v", size, len(got), err)
		}
	}
}

func TestAnOversizedPacketEndsTheConnection(t *testing.T) {
	for _, size := range []int{transport.MaxPacket + 1, 8 * transport.MaxPacket} {
		client, server := pair(t, ws.Options{})
		_ = client.Send(make([]byte, size))
		go func() { _, _ = client.Receive() }()
		if _, err := server.Receive(); err == nil || !strings.Contains(err.Error(), "at most 1100 bytes") {
			t.Errorf("%d bytes: got %v, want an error that gives the limit", size, err)
		}
	}
}

func TestThePeerLearnsWhyEvenFromALongReason(t *testing.T) {
	client, server := pair(t, ws.Options{})
	go server.Close("bye " + strings.Repeat("é", 200))
	_, err := client.Receive()
	closed, ok := errors.AsType[*transport.ClosedError](err)
	if !ok || !strings.HasPrefix(closed.Reason, "bye é") || !utf8.ValidString(closed.Reason) {
		t.Errorf("got %v, want the start of the reason", err)
	}
}

func TestAPeerThatAnswersNoPingsIsDropped(t *testing.T) {
	_, server := pair(t, ws.Options{Timeout: 50 * time.Millisecond}) // The client never reads.
	if _, err := server.Receive(); err == nil {
		t.Error("got a packet from a silent peer")
	}
}

func TestASilentPeerThatAnswersPingsIsKept(t *testing.T) {
	url, accepted := listen(t, ws.Options{Timeout: 2 * time.Second})
	pinged := make(chan struct{}, 8)
	client, _, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{ //nolint:bodyclose // The library owns the body.
		OnPingReceived: func(context.Context, []byte) bool { pinged <- struct{}{}; return true },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = client.CloseNow() }()
	client.CloseRead(t.Context())
	server, dropped := <-accepted, make(chan error, 1)
	go func() { _, err := server.Receive(); dropped <- err }()
	for range 4 { // which outlasts the timeout
		select {
		case <-pinged:
		case err := <-dropped:
			t.Fatalf("dropped: %v", err)
		}
	}
}

func TestClosingUnblocksASendToAPeerThatDoesNotRead(t *testing.T) {
	_, server := pair(t, ws.Options{Timeout: time.Hour})
	time.AfterFunc(200*time.Millisecond, func() { server.Close("too slow") })
	sent := 0
	for server.Send(make([]byte, transport.MaxPacket)) == nil {
		sent += transport.MaxPacket
	}
	if sent > 1<<20 {
		t.Errorf("%d bytes were queued for a peer that reads nothing", sent)
	}
}

func TestPagesFromOtherOriginsNeedPermission(t *testing.T) {
	url, _ := listen(t, ws.Options{Origins: []string{"*.friend.test"}})
	for origin, allowed := range map[string]bool{url: true, "https://play.friend.test": true, "https://stranger.test": false} {
		conn, _, err := websocket.Dial(t.Context(), url, &websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}}) //nolint:bodyclose // The library owns the body.
		if err == nil {
			_ = conn.CloseNow()
		}
		if (err == nil) != allowed {
			t.Errorf("origin %s: got %v, want allowed = %v", origin, err, allowed)
		}
	}
}
