package snapshot

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// A record against a rigid body starts with one of these, in unary. See docs/protocol.md.
const (
	// asExpected is the baseline's phase, with the velocities that follow from it.
	asExpected = iota
	// firstPhase is the first of three: see nextPhases.
	firstPhase
	rareChange = firstPhase + 3
	notRigid   = rareChange + 1
)

// nextPhases lists the phases that may follow each, the likeliest first.
var nextPhases = [...][3]phase{
	jostling: {falling, gliding, jostling},
	falling:  {falling, jostling, gliding},
	gliding:  {gliding, jostling, falling},
}

// writeRigid writes a record in which the baseline or the sample is a rigid body.
func (f *Format) writeRigid(w *bits.Writer, from, to *side) {
	base, now := from.posed(), to.posed()
	was, is := &base.Pose.PoseDetails, &now.Pose.PoseDetails
	lagged, rewritten := to.lag != usualLag(from.lag, to.traits), f.rewritten(from, to)
	switch {
	case is.Kind != world.Rigid:
		writeUnary(w, notRigid, notRigid)
		bare := *from
		bare.Sample = withoutPose(from.Sample)
		f.write(w, &bare, to, 0)
		return
	case was.Kind != world.Rigid:
		w.Bits(0b110, 3) // as a character's record: not turned, more, rare
		base = &blank
	case lagged || rewritten || to.traits != from.traits || *is != *was || now.tumble.gravity != base.tumble.gravity:
		writeUnary(w, rareChange, notRigid)
	default:
		f.writeMove(w, base, now)
		return
	}
	f.writeRare(w, from, to, was, is, lagged, rewritten)
	if w.Bool(now.tumble.gravity != base.tumble.gravity) {
		w.Bits(uint64(now.tumble.gravity), 8)
	}
	f.writeMove(w, base, now)
}

func withoutPose(s *Sample) *Sample {
	bare := *s
	bare.Pose, bare.motion, bare.tumble = world.NetPose{}, motion{}, tumble{}
	return &bare
}

// readRigid is read, for a baseline that is a rigid body.
func (f *Format) readRigid(r *bits.Reader, base, now *Sample, tick int64, row schema.Row) (rewritten bool) {
	switch start := readUnary(r, notRigid); start {
	case notRigid:
		*now = *withoutPose(now)
		return f.read(r, withoutPose(base), now, 0, tick, row)
	case rareChange:
		rewritten = f.readRare(r, base, now, row)
		f.readAfterRare(r, base, now, tick)
	default:
		now.Tick = tick - now.Lag
		f.readMove(r, base, now, start)
	}
	return rewritten
}

// readAfterRare reads the rest of a rigid body's record. The baseline is blank unless it is a rigid body too.
func (f *Format) readAfterRare(r *bits.Reader, base, now *Sample, tick int64) {
	now.Tick = tick - now.Lag
	if r.Bool() {
		now.tumble.gravity = int8(r.Bits(8))
	}
	start := readUnary(r, notRigid)
	if start >= rareChange || now.Pose.Kind != world.Rigid || now.Traits&world.Character != world.PoseTrait {
		r.Fail(errNotRigid)
		return
	}
	f.readMove(r, base, now, start)
}

// moveCodes returns the orders for a record's velocities and for its pose, and whether it has a timing.
func moveCodes(base, now *Sample, start int) (velocities, pose *orders, timed bool) {
	switch {
	case base.tumble.phase == jostling:
		return &usuallyLarge, &usuallySmall, now.tumble.phase != jostling
	case now.tumble.phase == jostling:
		return nil, &usuallyLarge, true
	}
	return &usuallySmall, &usuallySmall, start != asExpected
}

func (f *Format) writeMove(w *bits.Writer, base, now *Sample) {
	start, surprise := asExpected, now.velocities().plus(f.expectedVelocities(base, now), -1)
	if now.tumble.phase != base.tumble.phase || surprise != (six{}) {
		start = firstPhase + slices.Index(nextPhases[base.tumble.phase][:], now.tumble.phase)
	}
	writeUnary(w, start, notRigid)
	velocities, pose, timed := moveCodes(base, now, start)
	if start != asExpected && now.tumble.phase != jostling {
		velocities.write(w, &surprise)
	}
	errors := f.poseErrors(base, now, 0)
	if timed {
		_, least := pose.best(&errors)
		chosen := 0
		for timing := 1; timing < len(timings); timing++ {
			other := f.poseErrors(base, now, timing)
			if _, size := pose.best(&other); size+1 < least {
				errors, least, chosen = other, size+1, timing
			}
		}
		writeUnary(w, chosen, len(timings)-1)
	}
	pose.write(w, &errors)
}

func (f *Format) poseErrors(base, now *Sample, timing int) six {
	place, rot := f.expectedPose(base, now, timing)
	p, turn := &now.Pose, now.Pose.StepsFrom(rot)
	return six{int64(p.X) - place[0], int64(p.Y) - place[1], int64(p.Z) - place[2], turn[0], turn[1], turn[2]}
}

func (f *Format) readMove(r *bits.Reader, base, now *Sample, start int) {
	if start != asExpected {
		now.tumble.phase = nextPhases[base.tumble.phase][start-firstPhase]
	}
	velocities, pose, timed := moveCodes(base, now, start)
	v, timing := f.expectedVelocities(base, now), 0
	if start != asExpected && now.tumble.phase != jostling {
		v = v.plus(velocities.read(r), 1)
	}
	now.setVelocities(v)
	if timed {
		timing = readUnary(r, len(timings)-1)
	}
	place, rot := f.expectedPose(base, now, timing)
	errors, p := pose.read(r), &now.Pose
	x, y, z := place[0]+errors[0], place[1]+errors[1], place[2]+errors[2]
	p.X, p.Y, p.Z = int32(x), int32(y), int32(z)
	onGrid := p.SetRotation(rot, [3]int64(errors[3:]))
	if !onGrid || now.velocities() != v || min(x, y, z) < math.MinInt32 || max(x, y, z) > math.MaxInt32 {
		r.Fail(errRange)
	}
}
