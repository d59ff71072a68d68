package snapshot

import (
	"errors"
	"math"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Format is what both ends need to encode a record, which is one entity against one baseline. See docs/protocol.md.
type Format struct {
	Layout             *world.Layout
	TickHz, SnapshotHz int
	// Spent, unless it is nil, counts the bits that have been read for each trait.
	Spent []int64
}

// The orders of the exponential-Golomb codes in a record.
const (
	yawOrder, pitchOrder                = 3, 2
	speedOrder, courseOrder, climbOrder = 4, 3, 3
	heightOrder                         = 1
)

// positionOrder is the code order for the prediction's X and Z errors, which tend to be larger the more has changed.
func positionOrder(age int64, turned, accelerated bool) int {
	switch {
	case age == 0:
		return 11
	case accelerated:
		return 3
	case turned:
		return 1
	}
	return 0
}

var poseDetails = schema.Must[world.PoseDetails]()

// detailWords is the length of the row of a world.PoseDetails.
const detailWords = 13

// side is one side of a delta: a sample, limited to the traits that a client is sent.
type side struct {
	*Sample
	// traits and lag override the sample's. body is set only for the client's own character, as rows hold no bodies.
	traits world.Traits
	lag    int64
	body   schema.Row
}

// blank is the baseline of a full state.
var blank Sample

// in returns a trait's values, or its initial ones if the client does not have it.
func (s *side) in(t *world.Trait, trait int) schema.Row {
	switch {
	case !s.traits.Has(trait):
		return t.Initial
	case s.body != nil && world.BodyTrait.Has(trait):
		return s.body
	}
	return t.In(s.Row)
}

// posed returns the sample if the client has its pose, and otherwise a blank one.
func (s *side) posed() *Sample {
	if s.traits&world.PoseTrait == 0 {
		return &blank
	}
	return s.Sample
}

// usualLag is the lag that a record implies unless it gives another.
func usualLag(base int64, traits world.Traits) int64 {
	if traits&world.BodyTrait != 0 {
		return 0
	}
	return base
}

// write writes a sample against a baseline, which is blank if its age is 0.
func (f *Format) write(w *bits.Writer, from, to *side, age int64) {
	base, now := from.posed(), to.posed()
	if base.Pose.Kind == world.Rigid || now.Pose.Kind == world.Rigid {
		f.writeRigid(w, from, to)
		return
	}
	if base.Pose.Hidden && !now.Pose.Hidden {
		age = 0 // there is no place to predict from
	}
	var x, y, z int64
	if now == &blank {
		base = &blank
	} else {
		x, y, z = predict(base, now, to.Tick-from.Tick, age, f.TickHz)
	}
	was, is := &base.Pose, &now.Pose
	turned := is.Yaw != was.Yaw
	accelerated := now.motion.speed != base.motion.speed || now.motion.course != base.motion.course
	climbed, pitched := now.motion.climb != base.motion.climb || int64(is.Y) != y, is.Pitch != was.Pitch
	lagged, rewritten := to.lag != usualLag(from.lag, to.traits), f.rewritten(from, to)
	rare := lagged || rewritten || to.traits != from.traits || is.PoseDetails != was.PoseDetails

	if w.Bool(turned) {
		w.Int(int64(wrap(int64(is.Yaw-was.Yaw))), yawOrder)
	}
	if w.Bool(accelerated || climbed || pitched || rare) {
		if w.Bool(rare) {
			f.writeRare(w, from, to, &was.PoseDetails, &is.PoseDetails, lagged, rewritten)
		}
		if w.Bool(accelerated) {
			w.Int(int64(now.motion.speed)-int64(base.motion.speed), speedOrder)
			w.Int(int64(wrap(int64(now.motion.course-base.motion.course))), courseOrder)
		}
		if w.Bool(pitched) {
			w.Int(int64(wrap(int64(is.Pitch-was.Pitch))), pitchOrder)
		}
		if w.Bool(climbed) {
			w.Int(int64(now.motion.climb)-int64(base.motion.climb), climbOrder)
			w.Int(int64(is.Y)-y, heightOrder)
		}
	}
	if order := positionOrder(age, turned, accelerated); now != &blank {
		w.Int(int64(is.X)-x, order)
		w.Int(int64(is.Z)-z, order)
	}
}

// rewritten reports whether any trait but the pose is new or has changed.
func (f *Format) rewritten(from, to *side) bool {
	rest := to.traits &^ world.PoseTrait
	return rest&^from.traits != 0 || !slices.Equal(from.body, to.body) ||
		to.Revision != from.Revision && !f.Layout.Equal(rest&^world.BodyTrait, from.Row, to.Row)
}

func (f *Format) writeRare(w *bits.Writer, from, to *side, was, is *world.PoseDetails, lagged, rewritten bool) {
	if w.Bool(to.traits != from.traits) {
		w.Bits(uint64(to.traits), len(f.Layout.Traits))
	}
	if w.Bool(lagged) {
		w.Uint(uint64(to.lag), 0)
	}
	if w.Bool(*is != *was) {
		var before, after [detailWords]int64
		// Clients count cuts differently, and share records: see mask.
		old, changed := *was, *is
		old.Cut, changed.Cut = 0, is.Cut-was.Cut
		poseDetails.Pack(&old, before[:])
		poseDetails.Pack(&changed, after[:])
		poseDetails.WriteChanges(w, before[:], after[:])
	}
	// Most of a game's traits seldom change, so one bit covers them all.
	if !w.Bool(rewritten) {
		return
	}
	for i := range (to.traits &^ world.PoseTrait).All() {
		t := f.Layout.Traits[i]
		t.WriteDelta(w, from.in(t, i), to.in(t, i))
	}
}

var (
	errNoValue  = errors.New("a new trait has no value")
	errNotRigid = errors.New("a rigid body's record is of something else")
	errRange    = errors.New("a pose is outside its range")
)

// read decodes a record into now, which starts as a copy of the baseline. tick is the
// snapshot's. It reports whether the record had trait values, which it then leaves in row.
func (f *Format) read(r *bits.Reader, base, now *Sample, age, tick int64, row schema.Row) (rewritten bool) {
	if base.Pose.Kind == world.Rigid {
		return f.readRigid(r, base, now, tick, row)
	}
	is, m := &now.Pose, &now.motion
	now.Lag = usualLag(base.Lag, now.Traits)
	add := func(to int16, change int64) int16 {
		if sum := int64(to) + change; sum < math.MinInt16 || sum > math.MaxInt16 {
			r.Fail(errRange)
		}
		return to + int16(change)
	}
	turned, accelerated, height := r.Bool(), false, int64(0)
	if turned {
		is.Yaw = wrap(int64(is.Yaw) + r.Int(yawOrder))
	}
	if r.Bool() {
		rewritten = r.Bool() && f.readRare(r, base, now, row)
		if is.Kind == world.Rigid {
			f.readAfterRare(r, &blank, now, tick)
			return rewritten
		}
		accelerated = r.Bool()
		if accelerated {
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
	now.Tick = tick - now.Lag
	if now.Traits&world.PoseTrait == 0 {
		now.Pose, now.motion = world.NetPose{}, motion{}
		return rewritten
	}
	if base.Pose.Hidden && !is.Hidden {
		age = 0
	}
	x, y, z := predict(base, now, now.Tick-base.Tick, age, f.TickHz)
	order := positionOrder(age, turned, accelerated)
	x += r.Int(order)
	z += r.Int(order)
	y += height
	if min(x, y, z) < math.MinInt32 || max(x, y, z) > math.MaxInt32 {
		r.Fail(errRange)
	}
	is.X, is.Y, is.Z = int32(x), int32(y), int32(z)
	if is.Hidden {
		now.dropPlace()
	}
	return rewritten
}

func (f *Format) readRare(r *bits.Reader, base, now *Sample, row schema.Row) (rewritten bool) {
	if r.Bool() {
		now.Traits = world.Traits(r.Bits(len(f.Layout.Traits)))
	}
	now.Lag = usualLag(base.Lag, now.Traits)
	if r.Bool() {
		now.Lag = int64(min(r.Uint(0), math.MaxInt32))
	}
	if r.Bool() {
		var words [detailWords]int64
		details := &now.Pose.PoseDetails
		details.Cut = 0
		poseDetails.Pack(details, words[:])
		poseDetails.ReadChanges(r, words[:])
		poseDetails.Unpack(words[:], details)
		details.Cut += base.Pose.Cut
	}
	rest := now.Traits &^ world.PoseTrait
	if !r.Bool() {
		if rest&^base.Traits != 0 {
			r.Fail(errNoValue)
		}
		return false
	}
	clear(row)
	from := side{Sample: base, traits: base.Traits}
	for i := range rest.All() {
		t, left := f.Layout.Traits[i], r.Left()
		t.ReadDelta(r, from.in(t, i), t.In(row))
		if f.Spent != nil {
			f.Spent[i] += int64(left - r.Left())
			f.spendOnPose(now, r.Left()-left)
		}
	}
	return true
}

// spendOnPose adds bits to the pose's count in Spent. The pose is charged for all that no other trait took.
func (f *Format) spendOnPose(s *Sample, bits int) {
	if f.Spent != nil && s.Traits&world.PoseTrait != 0 {
		f.Spent[world.FirstTrait-1] += int64(bits)
	}
}
