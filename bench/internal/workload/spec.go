package workload

import "github.com/gaitnet/gait/transport"

// Server names one of the things measured.
type Server string

// The servers.
const (
	Colyseus Server = "colyseus"
	GaitWS   Server = "gait-ws"
	GaitUDP  Server = "gait-udp"
	BareWS   Server = "bare-ws"
	BareUDP  Server = "bare-udp"
)

// Games are the servers that run a game.
var Games = []Server{Colyseus, GaitWS, GaitUDP}

// Transport returns the kind of socket that players reach the server on.
func (s Server) Transport() transport.Kind {
	if s == GaitUDP || s == BareUDP {
		return transport.UDP
	}
	return transport.WebSocket
}

// Bare returns the loop that moves the packets of one of Gait's servers, or "" for any other.
func (s Server) Bare() Server { return map[Server]Server{GaitWS: BareWS, GaitUDP: BareUDP}[s] }

// IsBare reports whether the server has no game.
func (s Server) IsBare() bool { return s == BareWS || s == BareUDP }

// Spec is what each process of a run is told.
type Spec struct {
	Workload `json:"workload"`
	Server   Server `json:"server"`
	// The first Watchers of the Players are full clients.
	Players  int `json:"players"`
	Watchers int `json:"watchers"`
	// Traffic is what a bare loop moves.
	Traffic Traffic `json:"traffic,omitzero"`
	// Profile is a file for the CPU profile of Gait's server.
	Profile string `json:"profile,omitempty"`

	URL string `json:"url,omitempty"`
	// Node cannot work out the paths, so it is given each player's spawn and each watcher's inputs.
	Spawns []Point    `json:"spawns,omitempty"`
	Inputs [][]Stride `json:"inputs,omitempty"`
}

// Traffic is one player's mean share of a tick. The sizes leave out the transport's own bytes.
type Traffic struct {
	PacketsDown      float64
	SizeDown, SizeUp int
}

// Point is a place on the floor.
type Point struct {
	X float64 `json:"x"`
	Z float64 `json:"z"`
}
