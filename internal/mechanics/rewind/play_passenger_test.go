package rewind_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// ride is a carriage whose runner drives the shooter about.
type ride struct {
	*carriage
	kind     *physics.Kind
	vehicle  physics.Body
	boarding func(*carriage, physics.Body)
	dice     *rand.Rand
	turnAt   float64
}

func newRide(t *testing.T, seed int64) *ride {
	r := &ride{carriage: newCarriage(seed), dice: rand.New(rand.NewPCG(uint64(seed), 5))}
	r.kind = physics.NewKind(r.options.Game, "kart", physics.Box(1.3, 0.4, 2.1), physics.Mass(200), physics.Friction(0.3))
	r.kind.Seats(XYZ(0.3, -0.3, 0.3), XYZ(-0.3, 0, -0.5))
	r.kind.Vehicle(physics.DefaultVehicle())
	r.boarding = newBoarding(r.options.Game, r.kind)
	// There are posts to crash into.
	var posts []level.Triangle
	for i := range 8 {
		foot := geom.Heading(float64(i) * math.Pi / 4).Scale(float64(10 + i%2*8)).AtHeight(0)
		posts = append(posts, Box(foot, foot.Add(XYZ(1, 3, 1)))...)
	}
	r.options.Level = OnWideFloor(t, level.Source{Triangles: posts})
	r.scenario.Players[runner].Spawn, r.scenario.Players[shooter].Spawn = &geom.Vec3{X: 2}, &geom.Vec3{X: -2}
	r.scenario.Players[quarry] = lab.Player{Spawn: &geom.Vec3{Z: 50}, Bot: "romp", Area: 10, Trace: new(false)}
	return r
}

func (r *ride) board() {
	r.vehicle = r.put(r.kind, XYZ(0, 0.45, 0))
	r.boarding(r.carriage, r.vehicle)
}

// drive has the driver change its pedals about twice a second, at random but for turning back when it strays.
func (r *ride) drive(seconds float64) {
	if r.Now() >= r.turnAt {
		at := r.vehicle.State()
		pedals := geom.Vec2{X: float64(r.dice.IntN(3) - 1), Y: []float64{1, 1, 1, 1, 0, -1}[r.dice.IntN(6)]}
		if ahead := at.Rot.Rotate(XYZ(0, 0, 1)); at.Pos.Len() > 20 && ahead.Dot(at.Pos) > 0 {
			pedals = geom.Vec2{X: math.Copysign(1, at.Pos.Cross(ahead).Y), Y: 1}
		}
		r.MustDo(lab.Action{Do: "move", Player: runner, Dir: pedals})
		r.turnAt = r.Now() + 0.2 + 0.6*r.dice.Float64()
	}
	r.Wait(seconds)
}

func TestAPassengersShotsGetItsOwnVerdict(t *testing.T) {
	t.Parallel()
	for _, delay := range sweep.Size([]time.Duration{0}, []time.Duration{0, client.MaxInputDelay}) {
		var got tally
		fastest, mispredicted := 0.0, 0
		for seed := range sweep.Size[int64](1, 10) {
			r := newRide(t, seed)
			r.delayInput(delay)
			predicted := map[gait.Tick]geom.Vec3{}
			r.options.Game.EachTick(gait.AfterSteps, "compare", func(room *gait.Room) {
				if guess, shot := predicted[room.Now()]; shot && r.Character(shooter).Pos.Sub(guess).Len() > 0.01 {
					mispredicted++
				}
				delete(predicted, room.Now())
			})
			r.play(t, func() {
				r.board()
				for range sweep.Size(200, 300) {
					r.drive(0.083)
					got.fire(r.gun, r.View(shooter), r.dice, chest(r.View(shooter), r.Entity(quarry)), 0.6)
					state, tick := r.Client(shooter).Predicted()
					predicted[tick], fastest = state.Pos, max(fastest, r.vehicle.State().Velocity.Len())
				}
				r.Wait(1)
			})
		}
		got.want(t, 0.995)
		t.Logf("at up to %.1f m/s, with %d fired from over 1 cm off its true place", fastest, mispredicted)
		if fastest < 10 || delay == 0 && mispredicted < got.shots/20 {
			t.Error("that is too tame a ride")
		}
	}
}

func TestAPassengersRocketLeavesFromWhereItIsDrawn(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(10) {
		r := newRide(t, seed)
		r.play(t, func() {
			r.board()
			for i := range sweep.Size(8, 20) {
				eye := r.Client(shooter).Eye()
				r.rocket.Fire(r.View(shooter), gait.Aim{Pitch: -math.Pi / 2})
				r.drive(0.03)
				if drawn := slices.Collect(r.rocket.Flying(r.View(shooter))); len(drawn) != 1 || drawn[0].Pos.Sub(eye).Len() > 0.5 {
					t.Errorf("seed %d: from %v, it is drawn as %+v", seed, eye, drawn)
				}
				for range 10 {
					r.drive(0.1)
				}
				if len(r.blasts) != i+1 || r.blasts[i].Point.Sub(eye).Ground().Len() > 0.01 || r.blasts[i].Point.Y > 0.051 {
					t.Fatalf("seed %d: from %v, the rockets fell on %+v", seed, eye, r.blasts[i:])
				}
			}
		})
	}
}

func TestAParkedPassengersEyeIsBelievedOnlyNearbyAndNotThroughACrate(t *testing.T) {
	t.Parallel()
	r := newRide(t, 1)
	forge := newForger(r.options.Game)
	r.play(t, func() {
		r.board()
		eye := r.Client(shooter).Eye()
		r.put(r.kind, eye.Add(XYZ(0, 0.55, 0)), physics.Fixed())
		r.Wait(1)
		for lie, want := range map[geom.Vec3]float64{XYZ(9, 0, 0): 0.5, XYZ(0, 0.4, 0): 0} {
			forge.alter = func(claim *world.Claim) { claim.NameEye(eye.Add(lie)) }
			var shot gait.Shot
			r.gun.Fire(r.View(shooter), gait.Aim{}).Then(func(s gait.Shot, _ error) { shot = s })
			r.Wait(1)
			if moved := shot.From.Sub(eye).Len(); math.Abs(moved-want) > 0.02 {
				t.Errorf("an eye that was moved by %v was believed by %.2f m", lie, moved)
			}
		}
	})
}

func TestAThinPassengerAndOneOnDeckShootFromWhereTheyAreDrawn(t *testing.T) {
	t.Parallel()
	for _, thin := range []bool{true, false} {
		var got tally
		for seed := range sweep.Size[int64](1, 10) {
			r := newRide(t, seed)
			r.scenario.Players[shooter].Thin = thin
			r.play(t, func() {
				r.board()
				if !thin {
					r.World().Teleport(r.Entity(shooter), XYZ(-0.2, 0.8, -0.5), 0)
					r.Wait(1)
				}
				for range sweep.Size(40, 100) {
					r.drive(0.083)
					got.fire(r.gun, r.View(shooter), r.dice, chest(r.View(shooter), r.Entity(quarry)), 0.6)
				}
				if at := r.vehicle.State().Pos; at.Len() < 1 || r.Character(shooter).Pos.Sub(at).Len() > 1.5 {
					t.Errorf("seed %d: the kart is at %v, and the shooter at %v", seed, at, r.Character(shooter).Pos)
				}
				r.Wait(1)
			})
		}
		got.want(t, 0.995)
	}
}

// One who is near enough to be run over is predicted, and is hit where it truly was.
func TestAPassengersShotsAtAWandererInItsWayMostlyGetItsVerdict(t *testing.T) {
	t.Parallel()
	for _, delay := range sweep.Size([]time.Duration{0}, []time.Duration{0, client.MaxInputDelay}) {
		var got tally
		for seed := range sweep.Size[int64](1, 10) {
			r := newRide(t, seed)
			r.scenario.Players[quarry].Spawn, r.scenario.Players[quarry].Bot = &geom.Vec3{Z: 6}, "wander"
			r.delayInput(delay)
			r.play(t, func() {
				r.board()
				for range sweep.Size(60, 200) {
					r.drive(0.083)
					got.fire(r.gun, r.View(shooter), r.dice, chest(r.View(shooter), r.Entity(quarry)), 0.6)
				}
				r.Wait(1)
			})
		}
		got.want(t, sweep.Size(0.9, 0.99))
	}
}
