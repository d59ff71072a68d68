package dial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/gaitnet/gait/internal/net/invite"
)

// maxListing is the size in bytes of the largest list of rooms.
const maxListing = 8 << 20

// Listing is an open room.
type Listing struct {
	Name string `json:"name"`
	// Players is how many of its Seats are taken.
	Players int `json:"players"`
	Seats   int `json:"seats"`
}

// Rooms returns the open rooms that the server at url lists, those of its fleet included, by name.
func Rooms(ctx context.Context, url string) (rooms []Listing, err error) {
	if err := exchange(ctx, url, "rooms", call{method: http.MethodGet}, &rooms); err != nil {
		return nil, fmt.Errorf("list the rooms of %s: %w", url, err)
	}
	return rooms, nil
}

// Follow joins the room to which the game has sent the player, once Update has ended with gait.Transferred. Call
// it within a minute of that. It closes c, and returns a connection with a new client, made from the same config.
func (c *Conn) Follow(ctx context.Context) (*Conn, error) {
	r := c.route
	if r.first == "" || c.status.State != Ended {
		return nil, errors.New("follow: that is for a stay that has ended, and that Join began")
	}
	c.Close()
	var onward invite.Onward
	body, _ := json.Marshal(invite.Request{Seat: &r.seat}) // It has nothing that could fail.
	err := retry(ctx, joinPatience, func() error {
		return exchange(ctx, r.last.server, "join/follow", call{method: http.MethodPost, body: body}, &onward)
	})
	if err != nil {
		return nil, fmt.Errorf("follow: %w", withReason(err))
	}
	return Join(ctx, r.last.server, c.config, Options{Room: onward.Room, Token: onward.Token, Transports: r.transports, Cache: r.cache})
}

// exchange calls one of a server's routes, and reads its JSON.
func exchange(ctx context.Context, server, route string, c call, answer any) error {
	base, err := parseServer(server, "")
	if err != nil {
		return err
	}
	c.url = base.JoinPath(route).String()
	body, err := fetch(ctx, c, maxListing)
	if err == nil && json.Unmarshal(body, answer) != nil {
		err = fmt.Errorf("%s did not answer like a Gait server", c.url)
	}
	return err
}
