package server

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gaitnet/gait"
)

const (
	// stepsPerJoin is the requests that follow a join: its level, and one for each transport.
	stepsPerJoin = 4
	// maxRated bounds the addresses that have a rate of their own. Those beyond share one.
	maxRated = 1 << 16
)

// tally bounds how many there are of a thing, in all and for each address.
type tally struct {
	what       string
	most, each int

	mu    sync.Mutex
	total int
	by    map[address]int
}

func newTally(what string, most, each int) *tally {
	return &tally{what: what, most: most, each: each, by: map[address]int{}}
}

func (t *tally) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.total
}

// check returns the refusal that take would.
func (t *tally) check(a address) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.refusal(a, 0)
}

func (t *tally) refusal(a address, extra int) error {
	switch {
	case t.by[a] >= t.each+extra:
		return refusal(gait.Busy, "this address has reached its limit of %d %s", t.each, t.what)
	case t.total >= t.most+extra:
		return refusal(gait.Busy, "the server has reached its limit of %d %s", t.most, t.what)
	}
	return nil
}

func (t *tally) take(a address) error { return t.overdraw(a, 0) }

// overdraw is take with both limits raised.
func (t *tally) overdraw(a address, extra int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.refusal(a, extra); err != nil {
		return err
	}
	if t.total++; a.IsValid() {
		t.by[a]++
	}
	return nil
}

func (t *tally) give(a address) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total--
	if t.by[a]--; t.by[a] <= 0 {
		delete(t.by, a)
	}
}

// rates bounds how often each address does a thing.
type rates struct {
	perSecond rate.Limit
	burst     int

	mu sync.Mutex
	by map[address]*rate.Limiter
}

func newRates(perSecond float64, burst int) *rates {
	return &rates{perSecond: rate.Limit(perSecond), burst: burst, by: map[address]*rate.Limiter{}}
}

func (r *rates) allow(a address) bool {
	if !a.IsValid() {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.by[a] == nil && len(r.by) >= maxRated {
		a = address{}
	}
	if r.by[a] == nil {
		r.by[a] = rate.NewLimiter(r.perSecond, r.burst)
	}
	return r.by[a].Allow()
}

// sweep forgets the addresses that have their whole burst again.
func (r *rates) sweep(now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.by, func(_ address, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(r.burst) })
}
