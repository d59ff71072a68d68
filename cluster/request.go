package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"net/netip"

	"github.com/nats-io/nats.go"

	"github.com/gaitnet/gait"
)

// request is an offer of a room, or the word to open it.
type request struct {
	Room   []byte       `json:"room"`
	Create bool         `json:"create,omitempty"`
	Opener netip.Prefix `json:"opener,omitzero"`
	// From is the writer of a lease that is being passed on.
	From string `json:"from,omitempty"`
	// An offer brings Players, and stands only if the node's load is at most MaxLoad.
	Players int `json:"players,omitempty"`
	MaxLoad int `json:"max_load,omitempty"`
}

// reply to an open neither agrees nor refuses if the room has an owner.
type reply struct {
	Node    node             `json:"node"`
	Agreed  bool             `json:"agreed,omitempty"`
	Refusal *gait.Disconnect `json:"refusal,omitempty"`
	// From is the writer of a lease that is being passed back.
	From string `json:"from,omitempty"`
}

func (f *membership) answer(handle func(context.Context, request) reply) nats.MsgHandler {
	return func(m *nats.Msg) {
		var r request
		if json.Unmarshal(m.Data, &r) != nil || len(r.Room) == 0 {
			return
		}
		go func() {
			body, _ := json.Marshal(handle(f.life, r))
			_ = m.Respond(body) // The asker copes with silence.
		}()
	}
}

// ask sends a request to a node, which may be this one. One that does not
// answer is passed over until it is heard again.
func (f *membership) ask(ctx context.Context, to node, verb string, r request) (answer reply, err error) {
	body, _ := json.Marshal(r)
	m, err := f.conn.RequestWithContext(ctx, f.subject(verb, to.ID), body)
	if err == nil {
		err = json.Unmarshal(m.Data, &answer)
	}
	switch {
	case to.ID == f.id:
	case err == nil:
		f.roster.note(answer.Node)
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, context.DeadlineExceeded):
		to.Open, to.Left = false, errors.Is(err, nats.ErrNoResponders)
		f.roster.note(to)
	}
	return answer, err
}

var (
	errNoNode      = &gait.Disconnect{Reason: gait.Busy, Detail: "every node is full or draining"}
	errOwnerSilent = &gait.Disconnect{Reason: gait.Busy, Detail: "the room is between two nodes"}
	errNoAnswer    = &gait.Disconnect{Reason: gait.Busy, Detail: "the fleet cannot be reached"}
	errNoSpace     = &gait.Disconnect{Reason: gait.Busy, Detail: "the fleet's storage is full"}
)

// forPlayers keeps what NATS has said from them.
func (f *membership) forPlayers(err error) error {
	if _, ok := errors.AsType[*gait.Disconnect](err); ok || err == nil {
		return err
	}
	f.log.Debug("a request to the fleet has failed", "cause", err)
	if errors.Is(err, errFull) || f.ledger.space.full() {
		return errNoSpace
	}
	return errNoAnswer
}
