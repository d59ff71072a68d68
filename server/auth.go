package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/server/token"
)

// maxSpent bounds the credentials that are remembered as used. That is 290 joins a second with tokens good for an hour.
const maxSpent = 1 << 20

// ErrNoCredential is what an [Auth] returns for a request that brings none. That is a guest, if Config.Guests is set.
var ErrNoCredential error = refusal(gait.Unauthorized, "the server requires a token")

var (
	errNoGuests = refusal(gait.Unauthorized, "the server lets in guests only from its own machine")
	errRefused  = refusal(gait.Unauthorized, "the credential was refused")
	errReplayed = refusal(gait.Unauthorized, "the token has been used")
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

// spentKey stands for a credential, whatever its length.
type spentKey [16]byte

func keyOf(pass token.Pass) spentKey {
	sum := sha256.Sum256([]byte(pass.Once))
	return spentKey(sum[:])
}

// spent is the single-use credentials that have been used, and have yet to expire.
type spent struct {
	most int

	mu      sync.Mutex
	until   map[spentKey]int64 // in Unix seconds, as a token's expiry is by the wall clock
	sweptAt time.Time
}

func (s *spent) has(pass token.Pass) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, used := s.until[keyOf(pass)]
	return used
}

// spend uses a credential up. When full it refuses, as forgetting one would let it in again.
func (s *spent) spend(pass token.Pass) error {
	if pass.Once == "" {
		return nil
	}
	key := keyOf(pass)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch _, used := s.until[key]; {
	case used:
		return errReplayed
	case time.Now().After(pass.Expires):
		// It has expired while its room opened, and an earlier use may be forgotten by now.
		return refusal(gait.Unauthorized, "the token has expired")
	case len(s.until) >= s.most:
		return refusal(gait.Busy, "the server remembers too many used tokens")
	}
	s.until[key] = pass.Expires.Unix()
	return nil
}

func (s *spent) sweep(now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// There may be many, and joins wait meanwhile.
	if now.Sub(s.sweptAt) >= time.Minute {
		s.sweptAt = now
		maps.DeleteFunc(s.until, func(_ spentKey, until int64) bool { return until < now.Unix() })
	}
}
