package snapshot

import (
	"math"
	"math/rand/v2"
	"testing"
	"unsafe"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Every entity has a ring of samples, so a game with no bodies would pay for a larger one.
func TestASampleIsNoLargerForBodies(t *testing.T) {
	if size := unsafe.Sizeof(Sample{}) - unsafe.Sizeof(world.Condition{}); size > 104 {
		t.Errorf("it takes %d bytes, besides a character's size", size)
	}
}

// Speeds and places go up to a solver's limits and past them, and each sample is coded against every baseline.
func TestABodysRecordGivesBackItsWholeSample(t *testing.T) {
	t.Parallel()
	format, random := newFormat(t), rand.New(rand.NewPCG(1, 2))
	sc := NewScene(Config{Format: format})
	source, state := sc.Add(2, nil), State{Traits: world.PoseTrait, Row: format.Layout.Initial}
	some := func() geom.Vec3 {
		return geom.Vec3{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64()}.Scale(math.Pow(10, 8*random.Float64()*random.Float64()-1))
	}
	rot, phases := geom.Quat{W: 1}, map[phase]int{}
	for n := range int64(1500) {
		switch random.IntN(12) {
		case 0:
			state.Vel, state.Spin = some(), some()
		case 1:
			state.Vel, state.Spin = geom.Vec3{}, geom.Vec3{}
		case 2:
			state.Gravity = some().X
		case 3:
			state.Exact = some()
		}
		state.Vel.Y -= state.Gravity / 10 * float64(n/20%2)
		state.Exact, rot = state.Exact.Add(state.Vel.Scale(0.1)), world.Turned(rot, state.Spin.Scale(0.1))
		state.Tick, state.Pose = max(state.Tick, 3*n-random.Int64N(5)*(n/50%2)), world.RigidPose(state.Exact, rot, 0, false)
		sc.Begin(n, 3*n)
		sc.Capture(source, &state)
		phases[source.history.Newest().tumble.phase]++
		for age := range min(n, 6) {
			var w bits.Writer
			from, to := sc.sides(source.index, delta{age: age, base: world.PoseTrait * world.Traits(min(age, 1)), traits: world.PoseTrait})
			sc.write(&w, &from, &to, age)
			r, got := bits.NewReader(w.AppendTo(nil)), *from.Sample
			format.read(&r, from.Sample, &got, age, 3*n, nil)
			if err := r.Finish(); err != nil || got.Pose != to.Pose || got.motion != to.motion || got.tumble != to.tumble || got.Tick != to.Tick {
				t.Fatalf("snapshot %d at age %d is %+v, not %+v: %v", n, age, got, to.Sample, err)
			}
		}
	}
	if min(phases[jostling], phases[falling], phases[gliding]) < 100 {
		t.Errorf("the phases came %v times", phases)
	}
}

// FuzzRigidRecord reads a record against a body in each phase. Whatever it accepts must be safe to draw, and to use as a baseline.
func FuzzRigidRecord(f *testing.F) {
	format := newFormat(f)
	var bases [3]Sample
	for i := range bases {
		bases[i] = Sample{Traits: world.PoseTrait, Pose: world.RigidPose(geom.Vec3{Y: float64(i)}, geom.Quat{X: float64(i), W: 1}, 0, false)}
		bases[i].tumble = tumble{gravity: 20, phase: phase(i)}
		bases[i].setVelocities(six{}.plus(six{9, -20, 3, 4, 0, -7}, int64(i)))
	}
	for i := range bases {
		for _, next := range append(bases[:], Sample{Traits: world.PoseTrait}) {
			var w bits.Writer
			next.Tick = 9
			format.write(&w, &side{Sample: &bases[i], traits: world.PoseTrait}, &side{Sample: &next, traits: world.PoseTrait}, 3)
			f.Add(w.AppendTo(nil), uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, record []byte, which uint8) {
		r, base := bits.NewReader(record), bases[which%3]
		for tick := int64(9); r.Left() > 0; tick += 9 {
			now := base
			format.read(&r, &base, &now, 3, tick, make([]int64, format.Layout.Words))
			if r.Err() != nil {
				return
			}
			if now.Pose.Kind == world.Rigid {
				again := now.Pose
				if !again.SetRotation(now.Pose.Rotation(), [3]int64{}) || again != now.Pose {
					t.Fatalf("%+v is not on the grid", now.Pose)
				}
			}
			base = now
		}
	})
}
