package interpolate

import (
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/sim/world"
)

const gravity = 9.81

// path is where a body truly is at a time, and how it moves.
type path func(seconds float64) (pos geom.Vec3, rot geom.Quat, flight snapshot.Flight)

// sampled returns a path's states at every third tick from 3, at 30 Hz.
func sampled(p path, count int) (states []snapshot.State) {
	for i := range count {
		pos, rot, flight := p(float64(i+1) / 10)
		states = append(states, snapshot.State{Pose: world.RigidPose(pos, rot, 0, false), Vel: flight.Vel, Spin: flight.Spin, Gravity: gravity})
	}
	return states
}

// bouncing is a ball of radius 0.5 that leaves the floor at some speed, and loses none.
func bouncing(speed, spin float64) path {
	return func(seconds float64) (geom.Vec3, geom.Quat, snapshot.Flight) {
		launch := snapshot.Flight{Vel: geom.Vec3{X: 2, Y: speed}, Spin: geom.Vec3{X: 0.6, Z: -0.8}.Scale(spin), Fall: gravity}
		flown := math.Mod(seconds, 2*speed/gravity)
		return geom.Vec3{X: 2 * seconds, Y: 0.5 + launch.Moved(flown).Y}, world.Turned(geom.Quat{W: 1}, launch.Spin.Scale(seconds)), launch.After(flown)
	}
}

func degreesBetween(q, r geom.Quat) float64 { return geom.Degrees(world.TurnBetween(q, r).Len()) }

// At ten snapshots a second, straight lines would miss these bounces by up to 25 and 70 cm,
// and the shortest turn between two samples would spin the second ball backwards.
func TestABodyIsDrawnThroughItsBouncesAndItsSpin(t *testing.T) {
	for _, p := range []path{bouncing(5, 4), bouncing(14, 45)} {
		var worst, worstTurn float64
		for start := range 10 {
			// A history holds 16 snapshots.
			later := func(seconds float64) (geom.Vec3, geom.Quat, snapshot.Flight) { return p(seconds + 0.87*float64(start)) }
			track, _, draw := playerOf(t, sampled(later, 16))
			for tick := 9.1; tick < 44; tick += 0.25 {
				pos, rot, _ := later(tick / 30)
				worst, worstTurn = max(worst, draw(tick).Pose.Pos.Sub(pos).Len()), max(worstTurn, degreesBetween(track.Rotation(), rot))
			}
		}
		t.Logf("within %.1f cm and %.1f°", 100*worst, worstTurn)
		if worst > 0.03 || worstTurn > 1.5 {
			t.Fail()
		}
	}
}

func TestAnExtrapolatedBodyFallsSpinsAndStopsAtTheLevel(t *testing.T) {
	p := bouncing(5, 4) // it lands at 1.02 s
	track, frame, _ := playerOf(t, sampled(p, 8))
	pos, rot, _ := p(0.95)
	got, gotRot, _ := track.At(frame, 28.5)
	if !got.Extrapolated || got.Pose.Pos.Sub(pos).Len() > 0.03 || degreesBetween(gotRot, rot) > 3 {
		t.Errorf("it is %+v and %v, want %v and %v", got, gotRot, pos, rot)
	}
	if got, _, _ = track.At(frame, 39); got.Pose.Pos.Y < 0 || got.Pose.Pos.Y > 0.02 || math.Abs(got.Pose.Pos.X-2.6) > 0.05 {
		t.Errorf("after landing it is at %v", got.Pose.Pos)
	}
}

func TestAtLeavesThePlayheadAlone(t *testing.T) {
	p := bouncing(5, 4)
	track, frame, draw := playerOf(t, sampled(p, 8))
	shown, shownRot := draw(10), track.Rotation()
	got, gotRot, ok := track.At(frame, 19)
	pos, rot, flight := p(19.0 / 30)
	if !ok || got.Pose.Pos.Sub(pos).Len() > 0.01 || degreesBetween(gotRot, rot) > 1 || got.Velocity.Scale(30).Sub(flight.Vel).Len() > 0.3 {
		t.Errorf("it is %+v and %v, want %v and %v", got, gotRot, pos, rot)
	}
	if _, _, ok := track.At(frame, 2); ok || track.Point != shown || track.Rotation() != shownRot {
		t.Errorf("it is found before its first sample, or has moved from %+v to %+v", shown, track.Point)
	}

	track, frame, _ = playerOf(t, []snapshot.State{{}, {Pose: world.NetPose{X: 30, Yaw: world.AngleSteps / 4}}})
	if got, rot, _ := track.At(frame, 4.5); got.Pose.Pos.X != 0.15 || math.Abs(world.Heading(rot)-math.Pi/4) > 1e-9 {
		t.Errorf("a character is %+v and %v", got, rot)
	}
}

func TestABodyDoesNotSlideOrTurnAcrossACut(t *testing.T) {
	tipped := geom.AxisAngle(geom.Vec3{X: 1}, math.Pi/2)
	near, far := world.RigidPose(geom.Vec3{}, geom.Quat{}, 0, false), world.RigidPose(geom.Vec3{X: 50}, tipped, 1, false)
	track, _, draw := playerOf(t, []snapshot.State{{Pose: near}, {Pose: near}, {Pose: far}, {Pose: far}})
	for tick := 3.5; tick < 12; tick++ {
		want := near
		if tick > 9 {
			want = far
		}
		if got := draw(tick).Pose.Pos; got != want.Pos() || degreesBetween(track.Rotation(), want.Rotation()) > 1e-6 {
			t.Errorf("at tick %g it is at %v and %v", tick, got, track.Rotation())
		}
	}
}

func TestAnErrorInARotationIsHiddenAndFades(t *testing.T) {
	how := Smoothing{Linear: true, Rotation: 100 * time.Millisecond}
	a, b, c := geom.AxisAngle(geom.Vec3{X: 1}, 1), geom.AxisAngle(geom.Vec3{Y: 1}, 2), geom.AxisAngle(geom.Vec3{Z: 1}, -1)
	var s TurnSmoother
	s.AbsorbTurn(a, b)
	s.AbsorbTurn(b, c)
	for _, left := range []float64{1, 0.5, 0} {
		whole := degreesBetween(a, c)
		if got := s.Turn(c); math.Abs(degreesBetween(got, c)-left*whole) > 1e-6 || math.Abs(degreesBetween(got, a)-(1-left)*whole) > 1e-6 {
			t.Errorf("with %g of the error left, it is drawn as %v", left, got)
		}
		s.Fade(how, 50*time.Millisecond)
	}
}
