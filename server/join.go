package server

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/net/fleet"
	"github.com/gaitnet/gait/internal/net/invite"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/server/internal/limit"
	"github.com/gaitnet/gait/server/internal/spent"
	"github.com/gaitnet/gait/server/internal/transfer"
	"github.com/gaitnet/gait/transport"
)

// joiner serves the routes by which a client finds a room and is offered a seat in it.
type joiner struct {
	config      *Config
	life        *lifetime
	fleet       fleet.Peers // nil for a lone server
	auth        authorizer
	rooms       *registry
	offers      *offers
	transfers   *transfer.Table
	connections *limit.Counter
}

func (j *joiner) serveJoin(r *http.Request, from address) (any, error) {
	invitation, err := j.join(r, from)
	if url := movedTo(err); url != "" {
		other, _ := errors.AsType[instanceError](err)
		return invite.Invitation{Redirect: url, Room: other.instance}, nil
	}
	return invitation, err
}

// serveFollow gives a player who has been transferred the room to join, and a token for it.
func (j *joiner) serveFollow(r *http.Request, _ address) (any, error) {
	request, err := readRequest(r)
	if err != nil {
		return nil, err
	}
	claims, ok := j.transfers.Find(*cmp.Or(request.Seat, new(invite.Seat)))
	if !ok {
		return nil, errNoTransfer
	}
	return invite.Onward{Room: claims.Room, Token: j.transfers.Token(claims)}, nil
}

func (j *joiner) serveRooms(*http.Request, address) (any, error) {
	rooms := append([]invite.Listing{}, j.rooms.listed()...)
	if j.fleet != nil {
		rooms = append(rooms, j.fleet.Listed()...)
	}
	// A room that has just moved is known on both nodes for a moment.
	slices.SortStableFunc(rooms, func(a, b invite.Listing) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(rooms, func(a, b invite.Listing) bool { return a.Name == b.Name }), nil
}

func readRequest(r *http.Request) (invite.Request, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, invite.MaxRequest+1))
	if err != nil {
		return invite.Request{}, refusal(gait.ProtocolBroken, "the request was cut short")
	}
	request, err := invite.ReadRequest(body)
	if err != nil {
		return request, refusal(gait.ProtocolBroken, "%v", err)
	}
	return request, nil
}

func (j *joiner) join(r *http.Request, from address) (invite.Invitation, error) {
	request, err := readRequest(r)
	if err != nil {
		return invite.Invitation{}, err
	}
	// A browser cannot read why an upgrade failed, so it is told here first.
	if err := j.connections.Check(from); err != nil {
		return invite.Invitation{}, err
	}
	if request.Seat != nil {
		if err := j.auth.checkSame(r, request.Same); err != nil {
			return invite.Invitation{}, err
		}
		return j.resume(r.Context(), request.Room, *request.Seat)
	}
	return j.seat(r, request, from)
}

// seat offers a new seat, if the request is authorized.
func (j *joiner) seat(r *http.Request, request invite.Request, from address) (_ invite.Invitation, err error) {
	claims, following := j.transfers.Verify(Bearer(r))
	by := requester{following: following}
	// A fleet's node that drains still redirects players to the others.
	if err := j.life.refuses(by); err != nil && j.fleet == nil {
		return invite.Invitation{}, err
	}
	if err := j.offers.untaken.Take(from); err != nil {
		return invite.Invitation{}, err
	}
	var offered bool
	defer func() {
		if !offered {
			j.offers.untaken.Release(from)
		}
		if following && (err == nil || movedTo(err) != "") {
			j.transfers.Answered(claims)
		}
	}()
	pass, err := j.auth.authorize(r, request.Room)
	if err != nil {
		return invite.Invitation{}, err
	}
	// The key with which a lone server signs transfers ends with its process.
	c := spent.Token{Pass: pass, Transient: following && j.fleet == nil}
	if c.SingleUse() {
		unlock := j.offers.tokens.Lock(c)
		defer unlock()
	}
	if j.offers.tokens.Has(c) { // before it can open a room
		return j.offerAgain(c, request.Attempt)
	}
	// Only a guest's new rooms count against its address: the backend chooses those of other players.
	if pass.ID == "" {
		by.guest = from
	}
	h, err := j.findFor(r.Context(), request, c, by)
	if err != nil {
		return invite.Invitation{}, err
	}
	// This comes last, so that a refusal leaves the token good.
	if err := j.offers.tokens.Spend(r.Context(), c); err != nil {
		h.release()
		return invite.Invitation{}, err
	}
	offered = true
	seat := j.offers.newSeat(offer{host: h, who: c, attempt: request.Attempt, from: from})
	if !h.open.Load() { // It has stopped while the token was being recorded.
		j.offers.withdrawFrom(h)
	}
	if request.Spectator {
		return j.invitationTo(h.watchedLevel.Load(), h, seat, pass.ID), nil
	}
	return j.invitation(h, seat, pass.ID), nil
}

// offerAgain answers a client that repeats its request because the first answer was lost.
func (j *joiner) offerAgain(c spent.Token, attempt string) (invite.Invitation, error) {
	h, seat := j.offers.madeFor(c, attempt)
	if h == nil {
		return invite.Invitation{}, spent.ErrUsed
	}
	return j.invitation(h, seat, c.ID), nil
}

// findFor returns the room that a request is to be seated in, retained.
func (j *joiner) findFor(ctx context.Context, request invite.Request, c spent.Token, by requester) (*host, error) {
	if request.Spectator {
		return j.rooms.findOrOpen(ctx, request.Room, by)
	}
	h, err := j.findSpace(ctx, request.Room, c.ID, by)
	// The room checks again at the hello. Checking here saves spending a token only to refund it.
	if err == nil && c.SingleUse() && h.overbooked() && h.fullFor(ctx, c.ID) {
		h.release()
		return nil, refusal(gait.RoomFull, "all %d seats are taken", h.seatCount)
	}
	return h, err
}

// instanceError says which instance of a room an error is about, as that one may be on another node.
type instanceError struct {
	error
	instance string
}

func (e instanceError) Unwrap() error { return e.error }

// findSpace is findOrOpen for the first instance, from the one named, that has a seat for a player.
func (j *joiner) findSpace(ctx context.Context, name, id string, by requester) (*host, error) {
	for plain, number := j.config.instanceOf(name); ; {
		h, err := j.rooms.findOrOpen(ctx, name, by)
		if err != nil {
			return nil, instanceError{err, name}
		}
		if j.config.Instances == 1 || !h.overbooked() || h.hasSeatFor(ctx, id) {
			return h, nil
		}
		h.release()
		number++
		name = plain + "~" + strconv.Itoa(number)
		if number > j.config.Instances || invite.CheckRoomName(name) != nil {
			return nil, refusal(gait.RoomFull, "every instance of the room is full")
		}
	}
}

// resume offers a seat back to whoever knows its secret. It does not tell a stranger which rooms are open.
func (j *joiner) resume(ctx context.Context, name string, seat invite.Seat) (invite.Invitation, error) {
	if v, ok := j.transfers.Find(seat); ok {
		return invite.Invitation{}, refusal(gait.Transferred, "%s", v.Room) // it has missed the goodbye
	}
	h, err := j.rooms.findToResume(ctx, name, seat)
	switch {
	case err == nil:
	case errors.Is(err, ErrNoRoom):
		return invite.Invitation{}, errSeatLost
	case j.fleet != nil && movedTo(err) == "" && forPlayer(err, errBackend).Reason != gait.Busy:
		// Its checkpoint is kept, and a node that can use it may come within the grace.
		return invite.Invitation{}, errUnopened
	default:
		return invite.Invitation{}, err
	}
	defer h.release()
	if j.offers.awaits(h, seat) {
		return j.invitation(h, seat, ""), nil
	}
	var held bool
	if err := h.call(ctx, func() { held = h.room.Holds(seat) }); errors.Is(err, errMoved) {
		return j.resume(ctx, name, seat)
	} else if err != nil {
		return invite.Invitation{}, err
	}
	if !held {
		return invite.Invitation{}, errSeatLost
	}
	j.offers.oldSeat(h, seat)
	return j.invitation(h, seat, ""), nil
}

// invitation is for a new seat of a player, or with no id for a resume.
func (j *joiner) invitation(h *host, seat invite.Seat, id string) invite.Invitation {
	return j.invitationTo(h.level.Load(), h, seat, id)
}

func (j *joiner) invitationTo(l *level.Level, h *host, seat invite.Seat, id string) invite.Invitation {
	hash := l.Hash().String()
	i := invite.Invitation{Seat: seat, Room: h.name, LevelHash: hash, LevelURL: "levels/" + hash, WebSocket: "ws", Player: playerTag(id)}
	if j.config.UDP != nil {
		i.UDP = ticketPath(transport.UDP)
	}
	if j.config.WebTransport != nil {
		i.WebTransport = ticketPath(transport.WebTransport)
	}
	if j.fleet != nil {
		i.Nodes = j.fleet.Nodes()
	}
	return i
}
