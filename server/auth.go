package server

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/server/token"
)

// ErrNoCredential is what an [Auth] returns for a request that brings none. That is a guest, if Config.Guests is set.
var ErrNoCredential error = refusal(gait.Unauthorized, "the server requires a token")

var (
	errNoGuests = refusal(gait.Unauthorized, "the server lets in guests only from its own machine")
	errRefused  = refusal(gait.Unauthorized, "the credential was refused")
)

// Auth decides whether a request may join a room, and as whom. Many goroutines call it at once,
// and it may wait for a backend. Of its errors, only a *gait.Disconnect is shown to the player.
type Auth func(r *http.Request, room string) (token.Pass, error)

// Tokens returns the Auth that takes a JWT from the Authorization header.
func Tokens(verifier *token.Verifier) Auth {
	return func(r *http.Request, room string) (token.Pass, error) {
		bearer := Bearer(r)
		if bearer == "" {
			return token.Pass{}, ErrNoCredential
		}
		pass, err := verifier.Verify(bearer, room)
		if err != nil {
			return pass, refusal(gait.Unauthorized, "%v", err)
		}
		return pass, nil
	}
}

// Bearer returns the token that a client has sent, if any.
func Bearer(r *http.Request) string {
	if scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(bearer)
	}
	return ""
}

func (s *Server) authorize(r *http.Request, room string) (pass token.Pass, err error) {
	if bearer := Bearer(r); strings.HasPrefix(bearer, transferMark) {
		return s.authorizeTransfer(bearer, room)
	}
	if s.config.Auth == nil {
		if !s.config.Guests && !fromLoopback(r) {
			return pass, errNoGuests
		}
		return pass, nil
	}
	err = s.callBackend(r.Context(), func(ctx context.Context) (err error) {
		pass, err = s.config.Auth(r.WithContext(ctx), room)
		return err
	})
	switch {
	case errors.Is(err, ErrNoCredential) && s.config.Guests:
		return token.Pass{}, nil
	case isPanic(err):
		s.log.Error("Auth has panicked", "room", room, "error", err)
		return pass, errBackend
	case errors.Is(err, context.DeadlineExceeded):
		return pass, errBackend
	case err != nil:
		// It is not logged, as it may quote the credential.
		return pass, forPlayer(err, errRefused)
	}
	return pass, nil
}
