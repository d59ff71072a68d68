package owners

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// clientTrailTime is how long a pose is repeated if no packet is acknowledged.
const clientTrailTime = 2500 * time.Millisecond

// clientTrail is the owner's end of a Trail: the poses that the room may not have.
type clientTrail struct {
	Trail
	declared *Declared
	maxAge   float64 // in ticks
	next     int64
	// last is the newest pose's fields, or nil after a cut, and local its place on a platform.
	// The room takes silence to mean that neither has changed.
	last, scratch schema.Row
	local         geom.Vec3
	// sentUpTo has, for each recent packet, the number after that of its last pose.
	sentUpTo [lane.Window]int64
}

func newClientTrail(d *Declared, base clock.Base) clientTrail {
	return clientTrail{Trail: Trail{Layout: &d.Fields}, declared: d, maxAge: base.Ticks(clientTrailTime), scratch: make(schema.Row, d.Fields.Len())}
}

// add adds a tick's pose, with the traits in row that travel with it, if anything has changed or it is to be repeated.
func (t *clientTrail) add(tick int64, pose world.Pose, local geom.Vec3, row schema.Row, repeat bool) {
	if n := len(t.Poses); n > 0 && t.Poses[n-1].Tick >= tick {
		return
	}
	t.declared.Pack(t.scratch, pose, row)
	if !repeat && slices.Equal(t.scratch, t.last) && local == t.local {
		return
	}
	t.last, t.local = slices.Clone(t.scratch), local
	t.Poses = append(t.Poses, Pose{Number: t.next, Tick: tick, Fields: t.last})
	t.next++
	for len(t.Poses) > MaxPoses || float64(tick-t.Poses[0].Tick) > t.maxAge {
		t.Poses = slices.Delete(t.Poses, 0, 1)
	}
}

// Write also remembers how many poses the packet had room for.
func (t *clientTrail) Write(w *bits.Writer, h lane.Header) {
	t.Trail.Write(w, h)
	t.sentUpTo[h.Seq%lane.Window] = t.Poses[0].Number + int64(t.Fitted)
}

// acknowledge drops the poses that a packet carried. A packet with none finds an
// older packet's entry, which is harmless: the trail has been empty since.
func (t *clientTrail) acknowledge(seq int64) {
	t.Poses = slices.DeleteFunc(t.Poses, func(p Pose) bool { return p.Number < t.sentUpTo[seq%lane.Window] })
}

func (t *clientTrail) restart(cut uint8) { t.Poses, t.Cut, t.last = nil, cut, nil }

// setBack makes sure that no pose is later than a tick.
func (t *clientTrail) setBack(tick int64) {
	for i := range t.Poses {
		t.Poses[i].Tick = min(t.Poses[i].Tick, tick)
	}
}
