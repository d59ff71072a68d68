package gait

import "strconv"

// Reason says why a session was refused or ended.
type Reason uint8

// The reasons. Their numbers are part of the protocol.
const (
	Closed          Reason = iota + 1 // one end chose to
	ProtocolDiffers                   // the ends are different versions of Gait
	GameDiffers
	LevelDiffers
	RoomFull
	ProtocolBroken // the other end sent something that makes no sense
	Kicked         // by the game
	SeatLost       // the grace ran out before the player was back
	Replaced       // the player has resumed on another connection
	TooSlow        // the client fell too far behind on reliable messages
	Moved          // the room is on another server now; clients follow it by themselves
	Crashed        // the game's code panicked
	Unauthorized   // the player's credentials were refused
	Busy           // the server is at one of its limits, or is shutting down
	Flooding       // the client sent far too many packets
	NoRoom         // there is no such room, and none may be made
	Lost           // the connection failed
	Transferred    // the game has sent the player to the room that the detail names; follow it there
)

var reasonNames = [...]string{
	Closed:          "closed",
	ProtocolDiffers: "protocol differs",
	GameDiffers:     "game differs",
	LevelDiffers:    "level differs",
	RoomFull:        "room full",
	ProtocolBroken:  "protocol broken",
	Kicked:          "kicked",
	SeatLost:        "seat lost",
	Replaced:        "replaced",
	TooSlow:         "too slow",
	Moved:           "moved",
	Crashed:         "crashed",
	Unauthorized:    "unauthorized",
	Busy:            "busy",
	Flooding:        "flooding",
	NoRoom:          "no room",
	Lost:            "lost",
	Transferred:     "transferred",
}

// String returns the reason in a word or two.
func (r Reason) String() string {
	if r == 0 || int(r) >= len(reasonNames) {
		return "reason " + strconv.Itoa(int(r))
	}
	return reasonNames[r]
}

// Disconnect is the error with which a session ends.
type Disconnect struct {
	Reason Reason
	// Detail is for people, and may change between releases.
	Detail string
}

// Error returns the reason and its detail.
func (d *Disconnect) Error() string {
	if d.Detail == "" {
		return d.Reason.String()
	}
	return d.Reason.String() + ": " + d.Detail
}
