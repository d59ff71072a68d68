package dial

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/gaitnet/gait/level"
)

const (
	maxInvitation = 64 << 10
	maxLevel      = 512 << 20
	maxRefusal    = 200
)

// invitation is the body of the server's /join.
type invitation struct {
	LevelHash string `json:"level_hash"`
	LevelURL  string `json:"level_url"`
	WebSocket string `json:"websocket"`
	// These are where to ask for a ticket, and are empty for a transport that is not offered.
	UDP          string `json:"udp"`
	WebTransport string `json:"webtransport"`
}

// fetchInvitation returns the server's invitation with its URLs made absolute.
func fetchInvitation(ctx context.Context, server string) (invitation, error) {
	base, err := url.Parse(server)
	if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
		return invitation{}, errors.New("the address must look like http://host:port")
	}
	route := base.JoinPath("join")
	body, err := fetch(ctx, http.MethodGet, route.String(), maxInvitation)
	if err != nil {
		return invitation{}, err
	}
	var invite invitation
	if err := json.Unmarshal(body, &invite); err != nil || invite.LevelURL == "" || invite.WebSocket == "" {
		return invitation{}, fmt.Errorf("%s did not answer like a Gait server", route)
	}
	for _, link := range []*string{&invite.LevelURL, &invite.WebSocket, &invite.UDP, &invite.WebTransport} {
		if *link == "" {
			continue
		}
		absolute, err := route.Parse(*link)
		if err != nil {
			return invitation{}, fmt.Errorf("%s gave a bad link: %w", route, err)
		}
		*link = absolute.String()
	}
	return invite, nil
}

func fetchLevel(ctx context.Context, invite invitation) (*level.Level, error) {
	baked, err := fetch(ctx, http.MethodGet, invite.LevelURL, maxLevel)
	if err != nil {
		return nil, err
	}
	l, err := level.Decode(baked)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", invite.LevelURL, err)
	}
	if hash := l.Hash().String(); hash != invite.LevelHash {
		return nil, fmt.Errorf("the downloaded level has hash %s, but the server named %s", hash, invite.LevelHash)
	}
	return l, nil
}

// fetchTicket fills in a ticket, and returns the host that gave it.
func fetchTicket(ctx context.Context, link string, ticket any) (host string, err error) {
	route, err := url.Parse(link)
	if err != nil {
		return "", err
	}
	body, err := fetch(ctx, http.MethodPost, link, maxInvitation)
	if err != nil {
		return "", err
	}
	if err := json.Unmarshal(body, ticket); err != nil {
		return "", fmt.Errorf("%s did not answer with a ticket", link)
	}
	return route.Hostname(), nil
}

func fetch(ctx context.Context, method, url string, limit int64) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		why, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal))
		return nil, fmt.Errorf("%s: status %d: %q", url, response.StatusCode, bytes.TrimSpace(why))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", url, err)
	}
	if int64(len(body)) > limit {
		return nil, fmt.Errorf("%s is larger than %d bytes", url, limit)
	}
	return body, nil
}
