package solids

import (
	"errors"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

// mostHeld bounds the bytes that wait for a level to load. It is more than a full room's solids take.
const mostHeld = 32 << 20

// clientSide reads what the room sends.
type clientSide struct {
	seat *predict.Seat
	// building is nil in a game that has only doors.
	building reader
	// held is the messages that have come while the level is loading.
	held      [][]byte
	heldBytes int
	loading   bool

	// heard is the tick up to which it has been told of changes.
	heard int64
	// ready is set once it has had what is next to its character, as of the cut readyAt.
	ready   bool
	readyAt uint8
}

// reader is the part of a client that only a game with solids links.
type reader interface {
	sit(*predict.Seat)
	read(c *coder, record uint64) error
}

// StartClient implements [predict.Mechanic].
func (*Declared) StartClient(s *predict.Seat) {
	c := &clientSide{seat: s}
	c.building, _ = s.Stage.Building.(reader)
	if c.building != nil {
		c.building.sit(s) // first, as it empties the set on a new level
		s.Ready = append(s.Ready, func(rooms *world.Body) bool { return c.ready && int8(c.readyAt-rooms.Cut) >= 0 })
	}
	s.Messages[wire.SolidsMessage] = c.take
	s.OnLevel = append(s.OnLevel, c.changeLevel)
	s.OnAim = append(s.OnAim, func(call *predict.Call, _ predict.Aim) { call.HeardAt = c.heard })
	s.OnStamp = append(s.OnStamp, func(call *predict.Call) {
		call.Claim.Heard = 0
		if behind := max(call.Tick-call.HeardAt, 1); call.HeardAt != 0 && behind < int64(memory*s.Stage.Hz) {
			call.Claim.Heard = behind
		}
	})
}

func (c *clientSide) changeLevel(loaded bool) error {
	held := c.held
	c.held, c.heldBytes, c.loading, c.ready = nil, 0, !loaded, false
	for i := 0; loaded && i < len(held); i++ {
		if err := c.take(held[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *clientSide) take(message []byte) error {
	if c.loading {
		c.held, c.heldBytes = append(c.held, slices.Clone(message)), c.heldBytes+len(message)+24
		if c.heldBytes > mostHeld {
			return errors.New("the room has sent far too many changes to a level that is still loading")
		}
		return nil
	}
	r := bits.NewReader(message[1:])
	in := coder{r: &r}
	in.start(0)
	for record := r.Uint(0); record != endOfMessage && r.Err() == nil; record = r.Uint(0) {
		switch {
		case record == driveRecord:
			if known := c.seat.Stage.Solids.Platforms.AddDrive(in.drive(collide.Drive{})); !known {
				r.Fail(errors.New("the room has driven a platform that the level does not have"))
			}
		case record == heardRecord:
			c.heard = in.now
		case record == readyRecord:
			c.ready, c.readyAt = true, uint8(r.Bits(8))
		case c.building == nil:
			r.Fail(errMalformed)
		default:
			r.Fail(c.building.read(&in, record))
		}
	}
	return r.Finish()
}
