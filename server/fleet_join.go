package server

import (
	"context"
	"errors"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/invite"
	"github.com/gaitnet/gait/server/token"
)

// fleetWait is how long a request waits for the fleet, which is longer than an outage that rooms ride out.
const fleetWait = 12 * time.Second

// errMoved is from a room that has stopped here, and may not yet run elsewhere.
var errMoved = refusal(gait.Moved, "")

// movedTo returns the URL of the node that an error points to, if it does.
func movedTo(err error) string {
	if d, ok := errors.AsType[*gait.Disconnect](err); ok && d.Reason == gait.Moved {
		return d.Detail
	}
	return ""
}

// member is the face that a server shows its fleet.
type member struct{ *Server }

func (m member) Standing() Standing {
	standing := Standing{Build: m.build, MaxRooms: m.config.Limits.Rooms, Draining: m.unready() != nil, Listed: m.listed()}
	for _, h := range m.hosts() {
		standing.Players += int(h.players.Load())
	}
	return standing
}

// Open takes a room even during a drain, as one that could not move comes back.
func (m member) Open(_ context.Context, room Wanted, lease Lease, checkpoint []byte) error {
	if checkpoint != nil {
		room.Opener = address{}
	}
	m.mu.Lock()
	h, err := (*host)(nil), error(errFleetBusy)
	if m.alive.Err() == nil && m.rooms[room.Name] == nil {
		h, err = m.launch(room.Name, room.Opener, &tenancy{lease: lease, arrived: checkpoint, staying: make(chan struct{})})
	}
	m.mu.Unlock()
	if err != nil {
		return err
	}
	// Its steps have time-outs of their own, and it must not open after the lease is given back.
	if <-h.ready; h.failed == nil {
		return nil
	}
	<-h.gone
	if checkpoint != nil && errors.Is(h.failed, errNotConfigured) {
		return errNotLoaded // The backend may be back before the players give up.
	}
	return h.failed
}

var errFleetBusy = refusal(gait.Busy, "the server cannot take the room")

func (s *Server) joinFleet() error {
	if s.config.Fleet == nil {
		return nil
	}
	if game := s.config.Room.Game; game != nil {
		s.build = game.Build()
	}
	s.transfers.key = s.config.Fleet.Secret()
	return s.config.Fleet.Start(member{s})
}

// locate is find in a fleet. For a room on another node, the error is gait.Moved with that node's URL.
func (s *Server) locate(ctx context.Context, room Wanted) (*host, error) {
	if err := invite.CheckRoomName(room.Name); err != nil {
		return nil, refusal(gait.NoRoom, "%v", err)
	}
	ctx, cancel := context.WithTimeout(ctx, fleetWait)
	defer cancel()
	for tries := time.Duration(0); ; tries++ {
		// A room that has failed to open here may well open elsewhere.
		if h, err := s.findHere(ctx, room.Name); err == nil || ctx.Err() != nil {
			return h, err
		}
		// The fleet is a moment late to hear of a room that has just stopped.
		time.Sleep(tries * time.Millisecond)
		switch url, err := s.config.Fleet.Find(ctx, room); {
		case err != nil:
			return nil, err
		case url != "":
			return nil, refusal(gait.Moved, "%s", url)
		}
	}
}

// locateToJoin sends new players after a room that is about to move.
func (s *Server) locateToJoin(ctx context.Context, room Wanted) (*host, error) {
	for {
		h, err := s.locate(ctx, room)
		if err != nil || !s.draining.Load() {
			return h, err
		}
		h.release()
		select {
		case <-h.gone:
		case <-h.tenancy.staying:
			return nil, errDraining
		case <-time.After(fleetWait):
			return nil, errDraining
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// spend uses a credential up, on every node.
func (s *Server) spend(ctx context.Context, pass token.Pass) error {
	if s.config.Fleet != nil && pass.Once != "" {
		ctx, cancel := context.WithTimeout(ctx, fleetWait)
		defer cancel()
		if fresh, err := s.config.Fleet.Spend(ctx, pass.Once, pass.Expires); err != nil {
			return err
		} else if !fresh {
			return errReplayed
		}
	}
	return s.spent.spend(pass)
}
