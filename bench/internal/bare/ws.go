//go:build linux

package bare

import (
	"context"
	"net/http"

	"github.com/coder/websocket"

	"github.com/gaitnet/gait/transport"
)

// acceptWebSockets gives the library no deadlines, which would cost a timer for every packet.
func acceptWebSockets(add func(send func([]byte))) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		add(func(packet []byte) { _ = conn.Write(context.Background(), websocket.MessageBinary, packet) })
		go readAll(conn)
	}
}

func readAll(conn *websocket.Conn) {
	defer conn.CloseNow() //nolint:errcheck // The peer has gone.
	buffer := make([]byte, transport.MaxPacket)
	for {
		_, message, err := conn.Reader(context.Background())
		if err != nil {
			return
		}
		for err == nil {
			_, err = message.Read(buffer)
		}
	}
}
