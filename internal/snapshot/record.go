package snapshot

import (
	"errors"
	"math"

	"github.com/gaitnet/gait/internal/bits"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
)

// Format is what both ends need to code a record: one entity against one baseline.
// docs/protocol.md specifies it.
type Format struct {
	Layout             *world.Layout
	TickHz, SnapshotHz int
}

// The orders of the codes in a record.
const (
	yawOrder, pitchOrder                = 3, 2
	speedOrder, courseOrder, climbOrder = 4, 3, 3
	heightOrder                         = 1
)

// placeOrder is that of the position's two errors, which are larger the more has changed.
func placeOrder(age int64, turned, paced bool) int {
	switch {
	case age == 0:
		return 11
	case paced:
		return 3
	case turned:
		return 1
	}
	return 0
}

var (
	manners = schema.Must[world.Manner]()

	errNoValue = errors.New("a new trait has no value")
	errRange   = errors.New("a pose is outside its range")
)

// mannerWords is the length of the row of a world.Manner.
const mannerWords = 8

// seenAs returns a sample as a client that is sent some of its traits has it.
func (s *Sample) seenAs(traits world.Traits) (seen Sample) {
	if s == nil {
		return seen
	}
	if seen = *s; traits&world.PoseTrait == 0 {
		seen.Pose, seen.motion = world.Shown{}, motion{}
	}
	seen.Traits = traits
	return seen
}

// usualLag is the lag that costs nothing.
func usualLag(base *Sample, traits world.Traits) int64 {
	if traits&world.BodyTrait != 0 {
		return 0
	}
	return base.Lag
}

// write writes a sample against a baseline, which is empty if its age is 0.
func (f *Format) write(w *bits.Writer, base, now *Sample, age int64) {
	was, is, rest := &base.Pose, &now.Pose, now.Traits&^world.PoseTrait
	x, y, z := predict(base, now, age, f.TickHz)
	if now.Traits&world.PoseTrait == 0 {
		y = 0
	}
	turned := is.Yaw != was.Yaw
	paced := now.motion.speed != base.motion.speed || now.motion.course != base.motion.course
	lifted, pitched := now.motion.climb != base.motion.climb || int64(is.Y) != y, is.Pitch != was.Pitch
	lagged := now.Lag != usualLag(base, now.Traits)
	rewritten := rest&^base.Traits != 0 || now.Revision != base.Revision && !f.Layout.Equal(rest, base.Row, now.Row)
	rare := lagged || rewritten || now.Traits != base.Traits || is.Manner != was.Manner

	if w.Bool(turned) {
		w.Int(int64(wrap(int64(is.Yaw-was.Yaw))), yawOrder)
	}
	if w.Bool(paced || lifted || pitched || rare) {
		if w.Bool(rare) {
			f.writeRare(w, base, now, lagged, rewritten)
		}
		if w.Bool(paced) {
			w.Int(int64(now.motion.speed)-int64(base.motion.speed), speedOrder)
			w.Int(int64(wrap(int64(now.motion.course-base.motion.course))), courseOrder)
		}
		if w.Bool(pitched) {
			w.Int(int64(wrap(int64(is.Pitch-was.Pitch))), pitchOrder)
		}
		if w.Bool(lifted) {
			w.Int(int64(now.motion.climb)-int64(base.motion.climb), climbOrder)
			w.Int(int64(is.Y)-y, heightOrder)
		}
	}
	if order := placeOrder(age, turned, paced); now.Traits&world.PoseTrait != 0 {
		w.Int(int64(is.X)-x, order)
		w.Int(int64(is.Z)-z, order)
	}
}

func (f *Format) writeRare(w *bits.Writer, base, now *Sample, lagged, rewritten bool) {
	if w.Bool(now.Traits != base.Traits) {
		w.Bits(uint64(now.Traits), len(f.Layout.Traits))
	}
	if w.Bool(lagged) {
		w.Uint(uint64(now.Lag), 0)
	}
	if w.Bool(now.Pose.Manner != base.Pose.Manner) {
		var was, is [mannerWords]int64
		manners.Pack(&base.Pose.Manner, was[:])
		manners.Pack(&now.Pose.Manner, is[:])
		manners.WriteChanges(w, was[:], is[:])
	}
	// Most of a game's traits seldom change, so one bit speaks for them all.
	if !w.Bool(rewritten) {
		return
	}
	for i := range (now.Traits &^ world.PoseTrait).All() {
		t := f.Layout.Traits[i]
		t.WriteDelta(w, baseOf(t, base, i), t.In(now.Row))
	}
}

func baseOf(t *world.Trait, base *Sample, trait int) schema.Row {
	if base.Traits.Has(trait) {
		return t.In(base.Row)
	}
	return t.Initial
}

// read reads what write wrote for a snapshot of some tick into now, which starts as a copy of
// the baseline. If the traits were rewritten it reports so, and their values are in row.
func (f *Format) read(r *bits.Reader, base, now *Sample, age, tick int64, row schema.Row) (rewritten bool) {
	is, m := &now.Pose, &now.motion
	now.Lag = usualLag(base, now.Traits)
	add := func(to int16, change int64) int16 {
		if sum := int64(to) + change; sum < math.MinInt16 || sum > math.MaxInt16 {
			r.Fail(errRange)
		}
		return to + int16(change)
	}
	turned, paced, height := r.Bool(), false, int64(0)
	if turned {
		is.Yaw = wrap(int64(is.Yaw) + r.Int(yawOrder))
	}
	if r.Bool() {
		rewritten = r.Bool() && f.readRare(r, base, now, row)
		if paced = r.Bool(); paced {
			m.speed = add(m.speed, r.Int(speedOrder))
			m.course = wrap(int64(m.course) + r.Int(courseOrder))
		}
		if r.Bool() {
			is.Pitch = wrap(int64(is.Pitch) + r.Int(pitchOrder))
		}
		if r.Bool() {
			m.climb = add(m.climb, r.Int(climbOrder))
			height = r.Int(heightOrder)
		}
	}
	if now.Tick = tick - now.Lag; now.Traits&world.PoseTrait == 0 {
		now.Pose, now.motion = world.Shown{}, motion{}
		return rewritten
	}
	x, y, z := predict(base, now, age, f.TickHz)
	order := placeOrder(age, turned, paced)
	x += r.Int(order)
	z += r.Int(order)
	if y += height; min(x, y, z) < math.MinInt32 || max(x, y, z) > math.MaxInt32 {
		r.Fail(errRange)
	}
	is.X, is.Y, is.Z = int32(x), int32(y), int32(z)
	return rewritten
}

func (f *Format) readRare(r *bits.Reader, base, now *Sample, row schema.Row) (rewritten bool) {
	if r.Bool() {
		now.Traits = world.Traits(r.Bits(len(f.Layout.Traits)))
	}
	if now.Lag = usualLag(base, now.Traits); r.Bool() {
		now.Lag = int64(min(r.Uint(0), math.MaxInt32))
	}
	if r.Bool() {
		var words [mannerWords]int64
		manners.Pack(&base.Pose.Manner, words[:])
		manners.ReadChanges(r, words[:])
		manners.Unpack(words[:], &now.Pose.Manner)
	}
	rest := now.Traits &^ world.PoseTrait
	if !r.Bool() {
		if rest&^base.Traits != 0 {
			r.Fail(errNoValue)
		}
		return false
	}
	clear(row)
	for i := range rest.All() {
		t := f.Layout.Traits[i]
		t.ReadDelta(r, baseOf(t, base, i), t.In(row))
	}
	return true
}
