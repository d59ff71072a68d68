package room

import (
	"time"

	"github.com/gaitnet/gait/internal/net/inputs"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/authority"
)

// Stats counts what has happened on one seat, across its sessions.
type Stats struct {
	RTT time.Duration
	// Loss is the share of the client's recent packets that did not arrive.
	Loss float64
	// Silence is the time since the client's last packet. RTT and Loss are as they were then.
	Silence            time.Duration
	BytesUp, BytesDown int64
	// Bandwidth is the bytes a second that its link is now allowed, and InView the entities that it is being sent.
	Bandwidth float64
	InView    int

	// Packets dropped: past the rate, seen before, or breaking the protocol.
	// The wire has no code for a number that is not finite, so a value
	// outside its range is the nearest that a client can send, and is malformed.
	RateLimited, Duplicates, Malformed int

	// Inputs taken, and those that came again, as they normally do.
	Accepted, Repeats int
	// Inputs dropped: for a tick already stepped (from a thin client, overtaken), past the horizon, or by a full queue.
	Stale, FarFuture, Overflow int

	// Late counts the ticks on which the character waited for an input, and
	// Filled the steps that it took with a neutral one.
	Late, Filled int
	// Queued is the number of inputs now waiting.
	Queued int

	// Commands, an owner's poses and its writes to traits, by their verdict.
	Commands, RefusedCommands int
	Poses, RefusedPoses       int
	Writes, RefusedWrites     int
	// StalePoses were dropped, because their tick did not rise or too many were waiting.
	StalePoses int

	Corrections Corrections
}

// Silent reports whether the client has sent nothing for so long that RTT and Loss no longer describe its link.
func (s Stats) Silent() bool { return s.Silence > 2*time.Second }

// Corrections counts those that a client has reported, by their cause.
type Corrections struct{ Respawn, Teleport, Input, Room, Refused, Diverged, Estimate, Contact int }

// Total returns their sum.
func (c Corrections) Total() int {
	return c.Respawn + c.Teleport + c.Input + c.Room + c.Refused + c.Diverged + c.Estimate + c.Contact
}

// counts is those of a seat, or of a session that has none yet.
type counts struct {
	bytesUp, bytesDown                 int64
	rateLimited, duplicates, malformed int
	corrections                        [wire.Causes]int
	inputs                             inputs.Counts
	play                               authority.Counts
}

func (c *counts) addTo(s *Stats) {
	s.BytesUp += c.bytesUp
	s.BytesDown += c.bytesDown
	in, play, causes := &c.inputs, &c.play, &s.Corrections
	for _, n := range [...]struct {
		sum   *int
		count int
	}{
		{&s.RateLimited, c.rateLimited}, {&s.Duplicates, c.duplicates}, {&s.Malformed, c.malformed},
		{&s.Accepted, in.Accepted}, {&s.Repeats, in.Repeats}, {&s.Stale, in.Stale}, {&s.FarFuture, in.FarFuture}, {&s.Overflow, in.Overflow},
		{&s.Late, in.Late}, {&s.Filled, in.Filled}, {&s.Commands, play.Commands}, {&s.RefusedCommands, play.RefusedCommands},
		{&s.Poses, play.Poses}, {&s.RefusedPoses, play.RefusedPoses}, {&s.StalePoses, play.StalePoses},
		{&s.Writes, play.Writes}, {&s.RefusedWrites, play.RefusedWrites},
	} {
		*n.sum += n.count
	}
	byCause := [wire.Causes]*int{&causes.Respawn, &causes.Teleport, &causes.Input, &causes.Room, &causes.Refused, &causes.Diverged, &causes.Estimate, &causes.Contact}
	for cause, sum := range byCause {
		*sum += c.corrections[cause]
	}
}
