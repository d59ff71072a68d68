package snapshot

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// writeRigid writes a record in which the baseline or the sample is a rigid body.
func (f *Format) writeRigid(w *bits.Writer, from, to *side) {
	base, now := from.posed(), to.posed()
	was, is := &base.Pose.PoseDetails, &now.Pose.PoseDetails
	lagged, rewritten := to.lag != usualLag(from.lag, to.traits), f.rewritten(from, to)
	switch {
	case is.Kind != world.Rigid:
		w.Bits(0b11, 2) // rare, and no longer a body
		bare := *from
		bare.Sample = withoutPose(from.Sample)
		f.write(w, &bare, to, 0)
		return
	case was.Kind != world.Rigid:
		w.Bits(0b110, 3) // as a character's record: not turned, more, rare
		f.writeRare(w, from, to, was, is, lagged, rewritten)
		base = &blank
	case w.Bool(lagged || rewritten || to.traits != from.traits || *is != *was):
		w.Bool(false)
		f.writeRare(w, from, to, was, is, lagged, rewritten)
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
	now.Lag = usualLag(base.Lag, now.Traits)
	if r.Bool() {
		if r.Bool() {
			*now = *withoutPose(now)
			return f.read(r, withoutPose(base), now, 0, tick, row)
		}
		rewritten = f.readRare(r, base, now, row)
	}
	now.Tick = tick - now.Lag
	f.readMove(r, base, now)
	return rewritten
}

// readFirstRigid reads the rest of a record whose manner has turned out to be a rigid body's.
func (f *Format) readFirstRigid(r *bits.Reader, now *Sample, tick int64) {
	now.Tick = tick - now.Lag
	f.readMove(r, &blank, now)
}

// guess predicts a body's place and rotation from a baseline, and from how it moves now.
func (f *Format) guess(base, now *Sample) (place triple, rot geom.Quat) {
	if base == &blank {
		return triple{}, geom.Quat{W: 1}
	}
	half := float64(min(max(now.Tick-base.Tick, 0), longestPrediction)) / float64(2*f.TickHz)
	moved := rounded(base.Velocity().Add(now.Velocity()).Scale(half), world.PoseSteps)
	return sum(placeOf(&base.Pose), moved), Turned(base.Pose.Rotation(), base.Spin().Add(now.Spin()).Scale(half))
}

func placeOf(p *world.NetPose) triple { return triple{int64(p.X), int64(p.Y), int64(p.Z)} }

func sum(a, b triple) triple  { return triple{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }
func less(a, b triple) triple { return triple{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

func (f *Format) writeMove(w *bits.Writer, base, now *Sample) {
	was, is := base.flight(), now.flight()
	place, rot := f.guess(base, now)
	for _, t := range [...]triple{less(is.vel, was.vel), less(is.spin, was.spin), less(placeOf(&now.Pose), place), now.Pose.StepsFrom(rot)} {
		for _, n := range t {
			w.Int(n, 1)
		}
	}
}

func (f *Format) readMove(r *bits.Reader, base, now *Sample) {
	next := func() triple { return triple{r.Int(1), r.Int(1), r.Int(1)} }
	is := base.flight()
	is.vel = sum(is.vel, next())
	is.spin = sum(is.spin, next())
	now.setFlight(is)
	place, rot := f.guess(base, now)
	place = sum(place, next())
	p := &now.Pose
	p.X, p.Y, p.Z = int32(place[0]), int32(place[1]), int32(place[2])
	inRange := p.SetRotation(rot, next()) && now.flight() == is && min(place[0], place[1], place[2]) >= math.MinInt32 && max(place[0], place[1], place[2]) <= math.MaxInt32
	if !inRange || p.Kind != world.Rigid || now.Traits&world.Character != world.PoseTrait {
		r.Fail(errRange)
	}
}
