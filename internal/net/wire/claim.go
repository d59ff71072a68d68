package wire

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Recordings hold calls as they are sent, so a call's message can only gain optional parts at its end.

// These suit a coordinate of some tens of metres, and a few ticks.
const eyeOrder, behindOrder = 16, 12

// heardOrder makes that part longer than any padding.
const heardOrder = 7

// hasMore reports whether more than padding is left.
func hasMore(r *bits.Reader) bool { return r.Left() >= 8 }

func writeClaim(w *bits.Writer, c *world.Claim) {
	w.Int(c.Behind, 16)
	w.Int(c.Platforms, 14)
	w.Uint(uint64(c.Own), 12)
	w.Bits(uint64(c.Cut), 8)
	w.Uint(uint64(len(c.Seen)), 2)
	var last int64
	for _, s := range c.Seen {
		w.Uint(uint64(s.Entity), idOrder)
		w.Int(s.From-last, 1)
		w.Uint(uint64(s.To-s.From), 1)
		w.Uint(uint64(s.Fraction), 12)
		last = s.From
	}
	w.Uint(uint64(c.Hit.Entity), 0)
	w.Bool(c.Hit.Head)
	if !c.NamesEye && len(c.Timed) == 0 && c.Heard == 0 && c.Hit.Capsule == 0 {
		return
	}
	w.Uint(uint64(len(c.Timed)), 1)
	for _, t := range c.Timed {
		w.Uint(uint64(t.Entity), idOrder)
		w.Uint(uint64(t.Behind), behindOrder)
	}
	if w.Bool(c.NamesEye) {
		for _, x := range [...]float64{c.Eye.X, c.Eye.Y, c.Eye.Z} {
			w.Int(int64(x*world.ClaimParts), eyeOrder)
		}
	}
	if c.Heard != 0 || c.Hit.Capsule != 0 {
		w.Uint(uint64(c.Heard), heardOrder)
	}
	if c.Hit.Capsule != 0 {
		w.Bits(uint64(c.Hit.Capsule), 8)
	}
}

func readClaim(r *bits.Reader, c *world.Claim) (ok bool) {
	c.Behind, c.Platforms, c.Own, c.Cut = r.Int(16), r.Int(14), int64(r.Uint(12)), uint8(r.Bits(8))
	count, last := r.Uint(2), int64(0)
	for range min(count, world.MaxSeen) {
		s := world.Seen{Entity: int64(r.Uint(idOrder)), From: last + r.Int(1)}
		s.To, s.Fraction = s.From+int64(r.Uint(1)), int64(r.Uint(12))
		c.Seen, last = append(c.Seen, s), s.From
	}
	c.Hit.Entity, c.Hit.Head = int64(r.Uint(0)), r.Bool()
	return count <= world.MaxSeen && c.Own <= world.ClaimParts && (!hasMore(r) || readClaimsEnd(r, c))
}

func readClaimsEnd(r *bits.Reader, c *world.Claim) (ok bool) {
	const furthest = 1e8 // metres
	count := r.Uint(1)
	for range min(count, world.MaxSeen) {
		c.Timed = append(c.Timed, world.Timed{Entity: int64(r.Uint(idOrder)), Behind: int64(r.Uint(behindOrder))})
	}
	if r.Bool() {
		metres := func() float64 { return float64(r.Int(eyeOrder)) / world.ClaimParts }
		c.Eye, c.NamesEye = geom.Vec3{X: metres(), Y: metres(), Z: metres()}, true
	}
	if hasMore(r) {
		c.Heard = int64(r.Uint(heardOrder))
	}
	if hasMore(r) {
		c.Hit.Capsule = int(r.Bits(8))
	}
	return count <= world.MaxSeen && c.Eye.Len() <= furthest
}
