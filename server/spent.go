package server

import (
	"context"
	"crypto/sha256"
	"maps"
	"sync"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/server/token"
)

// maxSpent bounds the credentials that are remembered as used. That is 290 joins a second with tokens good for an hour.
const maxSpent = 1 << 20

var (
	errReplayed     = refusal(gait.Unauthorized, "the token has been used")
	errTooManySpent = refusal(gait.Busy, "the server remembers too many used tokens")
)

// spentKey stands for a credential, whatever its length.
type spentKey [16]byte

func keyOf(pass token.Pass) spentKey {
	sum := sha256.Sum256([]byte(pass.Once))
	return spentKey(sum[:])
}

// spentLedger records spent credentials where they outlive the process.
type spentLedger interface {
	// spend returns errReplayed for one that is recorded already.
	spend(ctx context.Context, pass token.Pass) error
	refund(ctx context.Context, pass token.Pass) error
}

// openLedger picks the most lasting place that the server has.
func (s *Server) openLedger() spentLedger {
	switch {
	case s.fleet != nil:
		return fleetLedger{s.fleet}
	case s.config.Store != nil:
		return newStoreLedger(s.config.Store, s.callBackend, s.log)
	}
	return newCacheLedger(s.callBackend, s.log)
}

// credential is a pass, with the ledger that records it, if it needs one.
type credential struct {
	token.Pass
	ledger spentLedger
}

func (c credential) singleUse() bool { return c.Once != "" }

// spent is the single-use credentials that this process has taken, and that have yet to expire.
type spent struct {
	most   int
	ledger spentLedger

	mu      sync.Mutex
	until   map[spentKey]int64 // in Unix seconds, as a token's expiry is by the wall clock
	sweptAt time.Time
	// last has the end of each queue of [spent.queue].
	last map[spentKey]chan struct{}
}

// queue makes the joins and refunds of one credential take turns, so that a quick
// retry waits for the ledger. The caller waits for its turn, and then must call done.
func (s *spent) queue(c credential) (wait, done func()) {
	key, own := keyOf(c.Pass), make(chan struct{})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.last == nil {
		s.last = map[spentKey]chan struct{}{}
	}
	ahead := s.last[key]
	s.last[key] = own
	wait = func() {
		if ahead != nil {
			<-ahead
		}
	}
	return wait, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.last[key] == own {
			delete(s.last, key)
		}
		close(own)
	}
}

func (s *spent) has(c credential) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, used := s.until[keyOf(c.Pass)]
	return used
}

// spend uses a credential up, in its turn. It returns once that would outlast a crash.
func (s *spent) spend(ctx context.Context, c credential) error {
	if !c.singleUse() {
		return nil
	}
	if err := s.remember(c); err != nil || c.ledger == nil {
		return err
	}
	// Were the write dropped half way because the client has gone, nobody would know whether it took.
	err := c.ledger.spend(context.WithoutCancel(ctx), c.Pass)
	if err != nil {
		s.forget(c)
	}
	return err
}

// remember refuses when full, as forgetting one would let it in again.
func (s *spent) remember(c credential) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case time.Now().After(c.Expires):
		// It has expired while its room opened, and an earlier use may be forgotten by now.
		return refusal(gait.Unauthorized, "the token has expired")
	case len(s.until) >= s.most:
		return errTooManySpent
	}
	s.until[keyOf(c.Pass)] = c.Expires.Unix()
	return nil
}

func (s *spent) forget(c credential) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.until, keyOf(c.Pass))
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

// refund makes a credential that has let nobody in good again. It does not wait, so a room may call it.
func (s *Server) refund(c credential) {
	wait, done := s.spent.queue(c)
	s.running.Go(func() {
		defer done()
		wait()
		s.spent.forget(c)
		if c.ledger == nil {
			return
		}
		if err := c.ledger.refund(context.Background(), c.Pass); err != nil {
			s.log.Warn("a token that let nobody in stays spent", "error", err)
		}
	})
}
