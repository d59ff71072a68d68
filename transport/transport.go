// Package transport is the interface between Gait and the network.
//
// A transport only moves packets. It may lose, repeat or reorder them, because
// acknowledgements and resends belong to the room and the client.
package transport

// MaxPacket is the size in bytes of the largest packet that Gait sends.
const MaxPacket = 1100

// Conn carries packets to and from one peer. One goroutine may send while
// another receives, and any goroutine may close.
type Conn interface {
	// Send sends one packet and does not keep it. It may block while the peer
	// is not reading.
	Send(packet []byte) error
	// Receive waits for the next packet, which is valid until the next call.
	// After an error no more packets come.
	Receive() ([]byte, error)
	// Close tells the peer why, if it can do so promptly, and unblocks Send
	// and Receive. Calls after the first do nothing.
	Close(reason string)
}

// ClosedError is what [Conn.Receive] returns when the peer closed the
// connection on purpose.
type ClosedError struct{ Reason string }

// Error gives the peer's reason.
func (e *ClosedError) Error() string {
	if e.Reason == "" {
		return "connection closed"
	}
	return "connection closed: " + e.Reason
}
