package dial_test

import (
	"net"
	"sync"
	"testing"
)

// relay stands between clients and a server on loopback, and can be cut.
type relay struct {
	listener net.Listener
	server   string
	running  sync.WaitGroup

	mu       sync.Mutex
	wires    []*wire
	refusing bool
	accepted int
}

// wire is one client's connection through the relay.
type wire struct {
	client, server net.Conn
	up, down       valve
}

// valve holds one direction up, bytes and close alike, as a dead route does.
type valve struct {
	mu   sync.Mutex
	held chan struct{}
}

func (v *valve) hold() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.held == nil {
		v.held = make(chan struct{})
	}
}

func (v *valve) release() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.held != nil {
		close(v.held)
		v.held = nil
	}
}

func (v *valve) wait() {
	v.mu.Lock()
	held := v.held
	v.mu.Unlock()
	if held != nil {
		<-held
	}
}

func newRelay(t *testing.T, server string) *relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &relay{listener: listener, server: server}
	r.running.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			r.connect(client)
		}
	})
	t.Cleanup(func() {
		_ = listener.Close()
		r.refuse(true)
		r.cut()
		r.running.Wait()
	})
	return r
}

func (r *relay) url() string { return "http://" + r.listener.Addr().String() }

func (r *relay) connect(client net.Conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.accepted++
	if r.refusing {
		_ = client.Close()
		return
	}
	server, err := net.Dial("tcp", r.server)
	if err != nil {
		_ = client.Close()
		return
	}
	w := &wire{client: client, server: server}
	r.wires = append(r.wires, w)
	r.running.Go(func() { forward(server, client, &w.up) })
	r.running.Go(func() { forward(client, server, &w.down) })
}

func forward(to, from net.Conn, v *valve) {
	defer func() { _ = to.(*net.TCPConn).CloseWrite() }()
	buffer := make([]byte, 4096)
	for {
		n, err := from.Read(buffer)
		v.wait()
		if _, broken := to.Write(buffer[:n]); err != nil || broken != nil {
			return
		}
	}
}

// each acts on the connections made so far. Later ones are untouched.
func (r *relay) each(act func(*wire)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, w := range r.wires {
		act(w)
	}
}

// silence stops all traffic, and tells neither end.
func (r *relay) silence() { r.each(func(w *wire) { w.up.hold(); w.down.hold() }) }

// deafen stops only what the server sends.
func (r *relay) deafen() { r.each(func(w *wire) { w.down.hold() }) }

// mend delivers all that was held up, late.
func (r *relay) mend() { r.each(func(w *wire) { w.up.release(); w.down.release() }) }

// cut closes the sockets, which both ends notice.
func (r *relay) cut() {
	r.each(func(w *wire) { _, _ = w.client.Close(), w.server.Close() })
	r.mend()
}

func (r *relay) refuse(on bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refusing = on
}

func (r *relay) connections() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.accepted
}
