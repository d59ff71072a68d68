package dial

import "strconv"

// Status is how a connection stands.
type Status struct {
	State State
	// Attempt counts the tries to resume since the connection was lost, from 1.
	Attempt int
	// Err is nil while connected. Otherwise it is why the last connection or
	// attempt failed, or why the stay ended, and holds a *gait.Disconnect.
	Err error
}

// State is a stage in a player's stay.
type State uint8

// The states. Only Ended is final.
const (
	Connected    State = iota
	Reconnecting       // the connection is lost, and the seat may still be resumed
	Ended
)

// String returns the state in a word.
func (s State) String() string {
	switch s {
	case Connected:
		return "connected"
	case Reconnecting:
		return "reconnecting"
	case Ended:
		return "ended"
	}
	return "state " + strconv.Itoa(int(s))
}
