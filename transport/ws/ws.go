// Package ws carries Gait's packets over WebSocket, one binary message each.
package ws

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"time"

	"github.com/coder/websocket"

	"github.com/gaitnet/gait/transport"
)

// sendBuffer caps what the kernel holds for a peer that is not reading. Left
// alone it grows to megabytes of stale snapshots.
const sendBuffer = 32 << 10

// Options tune a connection. The zero value is ready to use.
type Options struct {
	// Origins lists other hosts whose pages may connect, as patterns such as
	// "*.example.com". Pages from the server's own host always may.
	Origins []string
	// Timeout is how long a peer may leave a ping unanswered; 0 means 20 s.
	// Pings go out at half that interval. Browsers answer them from hidden tabs too.
	Timeout time.Duration
}

// Accept upgrades a request. When it fails, it has already written the response.
func Accept(w http.ResponseWriter, r *http.Request, opts Options) (transport.Conn, error) {
	catcher := &socketCatcher{ResponseWriter: w}
	ws, err := websocket.Accept(catcher, r, &websocket.AcceptOptions{OriginPatterns: opts.Origins})
	if err != nil {
		return nil, fmt.Errorf("accept WebSocket: %w", err)
	}
	return open(ws, catcher.socket, opts), nil
}

// Dial connects to a ws, wss, http or https URL. The context bounds only the dial.
func Dial(ctx context.Context, url string, opts Options) (transport.Conn, error) {
	var socket net.Conn
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { socket = info.Conn },
	})
	ws, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return nil, fmt.Errorf("dial %s: %w", url, err)
	}
	return open(ws, socket, opts), nil
}

func open(ws *websocket.Conn, socket net.Conn, opts Options) *conn {
	if secure, ok := socket.(*tls.Conn); ok {
		socket = secure.NetConn()
	}
	if tcp, ok := socket.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // A larger buffer only recovers more slowly.
	}
	ws.SetReadLimit(transport.MaxPacket)
	c := &conn{ws: ws, socket: socket, timeout: cmp.Or(opts.Timeout, 20*time.Second)}
	c.schedulePing()
	return c
}

// socketCatcher keeps hold of the socket that the library hijacks.
type socketCatcher struct {
	http.ResponseWriter
	socket net.Conn
}

func (c *socketCatcher) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	socket, buffers, err := http.NewResponseController(c.ResponseWriter).Hijack()
	c.socket = socket
	return socket, buffers, err
}
