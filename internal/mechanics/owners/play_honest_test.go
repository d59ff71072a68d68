package owners_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
)

func addDoubleJump(g *gait.Game) {
	type jumps struct{ Left, Held bool }
	trait := gait.NewPredictedTrait(g, "jumps", jumps{})
	g.EachStep(gait.BeforeMove, "double-jump", func(s *gait.Step) {
		j, held := trait.Edit(s), s.Input().Buttons&move.Jump != 0
		if s.State().Grounded {
			j.Left = true
		} else if held && !j.Held && j.Left {
			j.Left = false
			s.SetVerticalVelocity(s.Params().JumpSpeed)
		}
		j.Held = held
	})
}

// mishaps returns outages, hitches and stalls for some players, one every 7 s or so.
func mishaps(seed int64, players int, seconds float64) (all []lab.Action) {
	dice := rand.New(rand.NewPCG(uint64(seed), 1))
	for at := 4.0; at < seconds; at += 5 + 4*dice.Float64() {
		a := []lab.Action{{Do: "outage", Way: "up"}, {Do: "outage"}, {Do: "freeze"}, {Do: "stall"}}[dice.IntN(4)]
		a.Time, a.Seconds = at, 0.1+1.9*dice.Float64()
		if a.Do != "stall" {
			a.Player = dice.IntN(players)
		}
		all = append(all, a)
	}
	return all
}

// hills is a terrain with slopes on both sides of the steepest that can be walked.
func hills(t *testing.T) *level.Level {
	terrain, err := level.NewHeightfield(geom.Box{Min: XYZ(0, -3, 0), Max: XYZ(64, 3, 64)}, 1, func(x, z float64) float64 { return 3 * math.Sin(x/2) * math.Sin(z/3) })
	Must(t, err)
	l, err := level.Bake(level.Source{Terrain: terrain})
	Must(t, err)
	return l
}

// obstacleCourse has stairs, a ramp with a drop, one-way shelves, a lift, a steep slope and a gutter.
func obstacleCourse(t *testing.T) *level.Level {
	var s level.Source
	quad := func(a, b, c, d geom.Vec3) {
		s.Triangles = append(s.Triangles, level.Triangle{a, b, c}, level.Triangle{a, c, d})
	}
	for i := range 12 {
		x := float64(i)
		s.Triangles = append(s.Triangles, Box(XYZ(1+0.4*x, 0, -6), XYZ(6, 0.3*(x+1), -2))...)
	}
	quad(XYZ(1, 0, 1), XYZ(1, 0, 5), XYZ(5, 3.8, 5), XYZ(5, 3.8, 1))
	quad(XYZ(5, 3.8, 1), XYZ(5, 3.8, 5), XYZ(6.5, 0.5, 5), XYZ(6.5, 0.5, 1))
	quad(XYZ(6.5, 0.5, 1), XYZ(6.5, 0.5, 5), XYZ(7, 3, 5), XYZ(7, 3, 1))
	oneWay := level.Surface{OneWay: true}
	s.Pieces = []level.Piece{{Triangles: Box(XYZ(-6, 0.9, -6), XYZ(-2, 1, -1)), Surface: oneWay}, {Triangles: Box(XYZ(-5, 2.1, -4), XYZ(0, 2.3, -2)), Surface: oneWay}}
	s.Platforms = []level.Platform{{Triangles: Box(XYZ(-2, 0, -2), XYZ(2, 0.2, 2)), Surface: oneWay, Path: level.Shuttle(XYZ(-4, -0.2, 3), XYZ(-4, 6, 3), 2, 1)}}
	return OnWideFloor(t, s)
}

func wantNoneRefused(t *testing.T, s lab.Scenario, o lab.Options) {
	t.Helper()
	if r, err := lab.Run(s, o); err != nil || r.RefusedPoses > 0 {
		t.Errorf("seed %d: %v, %d refused", s.Seed, err, r.RefusedPoses)
	}
}

func rompers(seed int64, at *geom.Vec3, area float64) lab.Scenario {
	return lab.Scenario{
		Seconds: sweep.Size(15.0, 60), Seed: seed, Link: BadLink,
		Players: []lab.Player{{Count: 3, Bot: "romp", Spawn: at, Area: area, Authority: "owner", FPS: 20}},
	}
}

func TestHonestOwnersAreNotRefusedThroughMishaps(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, l *level.Level, at *geom.Vec3, area float64) {
		for seed := range sweep.Size[int64](1, 12) {
			s := rompers(seed, at, area)
			s.At, s.Room.TickHz = mishaps(seed, 3, s.Seconds), []int{60, 30, 60, 20, 60, 128}[seed%6]
			wantNoneRefused(t, s, lab.Options{Level: l})
		}
	}
	t.Run("course", func(t *testing.T) { check(t, obstacleCourse(t), Origin, 14) })
	t.Run("hills", func(t *testing.T) { check(t, hills(t), &geom.Vec3{X: 32, Y: 4, Z: 32}, 30) })
	testlevels.Each(t, func(t *testing.T, l *level.Level) { check(t, l, nil, 0) })
}

func TestHonestOwnersAreNotRefusedWhateverHoldsThemUp(t *testing.T) {
	t.Parallel()
	everyStep := func(f func(*gait.Step)) func(*gait.Game, *lab.Scenario) {
		return func(g *gait.Game, _ *lab.Scenario) { g.EachStep(gait.BeforeMove, "it", f) }
	}
	// A mode holds for as long as the character is in the east of the course, and under a height.
	mode := func(under float64, velocity func(*gait.Step) geom.Vec3) func(*gait.Game, *lab.Scenario) {
		return func(g *gait.Game, _ *lab.Scenario) {
			m := gait.NewMode(g, "it", velocity)
			g.Trigger("it", gait.Trigger{
				Boxes: []geom.Box{{Min: XYZ(0, -1, -9), Max: XYZ(9, under, 9)}},
				Enter: func(s *gait.Step, _ level.Marker) { m.Enter(s) }, Leave: func(s *gait.Step, _ level.Marker) { m.Leave(s) },
			})
		}
	}
	often := func(s *lab.Scenario, every float64, action func(i int) lab.Action) {
		for i := 0; float64(i)*every+2 < s.Seconds; i++ {
			a := action(i)
			a.Time = float64(i)*every + 2
			s.At = append(s.At, a)
		}
	}
	for name, setUp := range map[string]func(*gait.Game, *lab.Scenario){
		"double jumps": func(g *gait.Game, s *lab.Scenario) {
			addDoubleJump(g)
			often(s, 0.43, func(int) lab.Action { return lab.Action{Do: "jump"} })
		},
		"a glider":    everyStep(func(s *gait.Step) { s.SetVerticalVelocity(max(s.State().Vel.Y, -0.5)) }),
		"low gravity": everyStep(func(s *gait.Step) { s.ScaleGravity(0.2) }),
		"own parameters": everyStep(func(s *gait.Step) {
			phase := int(s.Now()) / 100 % 3
			_ = s.SetParams(func(p *move.Params) {
				p.Gravity, p.JumpSpeed, p.CoyoteTime = []float64{2, 30, 9}[phase], []float64{4, 12, 5}[phase], 0.3
				p.Radius = []float64{0.2, 0.55, 0.4}[phase]
			})
		}),
		"a ladder": mode(6, func(s *gait.Step) geom.Vec3 { return s.Input().Move.AtHeight(3 * s.Input().Move.X) }),
		"water":    mode(4, func(s *gait.Step) geom.Vec3 { return s.Input().Move.Scale(2).AtHeight(s.Input().Move.Y + 0.2) }),
		"launches": func(_ *gait.Game, s *lab.Scenario) {
			often(s, 3.7, func(i int) lab.Action {
				return lab.Action{Do: "launch", Player: i % 3, Velocity: XYZ(float64(i%3-1)*5, float64(i*7%25), 0)}
			})
		},
		"built solids": func(g *gait.Game, s *lab.Scenario) {
			often(s, 2.5, func(i int) lab.Action {
				if i%2 == 1 {
					return lab.Action{Do: "remove", Name: "floor", Ahead: true}
				}
				return lab.Action{Do: "build", Name: "floor", Min: new(XYZ(-7, 0, -1)), Max: new(XYZ(0, 0.9, 1)), Ahead: true}
			})
			gait.NewSolids(g, gait.SolidRules{})
		},
		"bodies and heads": func(_ *gait.Game, s *lab.Scenario) {
			s.Room.Blocking, s.Move, s.Players[0].Area = true, MoveParams(func(p *move.Params) { p.JumpSpeed = 7 }), 3
			for i := range 4 {
				s.Bodies = append(s.Bodies, lab.Body{Shape: "box", Pos: XYZ(float64(i%2)*2-1.5, 0.5, float64(i/2)*2-1), Mass: float64(10 + 90*i)})
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := range sweep.Size[int64](1, 12) {
				g, s := gait.NewGame("test", "", physics.Use), rompers(seed, Origin, 14)
				setUp(g, &s)
				if seed%2 == 1 {
					s.At = append(s.At, mishaps(seed, 3, s.Seconds)...)
				}
				wantNoneRefused(t, s, lab.Options{Game: g, Level: obstacleCourse(t), Unchecked: true})
			}
		})
	}
}

func TestAnOwnerMayStandOnACrateOrAHead(t *testing.T) {
	t.Parallel()
	for _, on := range []geom.Vec3{XYZ(3, 1, 0), XYZ(0, 1.8, 5)} {
		s := OwnerPair(BadLink)
		s.Room.Blocking, s.Bodies = true, []lab.Body{{Shape: "box", Pos: XYZ(3, 0.5, 0), Mass: 100}}
		r := Start(t, s, lab.Options{Game: gait.NewGame("test", "", physics.Use)})
		r.RunUntil(2)
		r.World().Teleport(r.Entity(0), on.Add(XYZ(0, 0.5, 0)), 0)
		r.EveryFrame(4, func() { r.MustDo(lab.Action{Do: "face", Yaw: r.Now()}) })
		r.Wait(4)
		if got := r.Corrections(0); len(got) != 1 || r.Character(0).Pos.Sub(on).Len() > 0.1 {
			t.Errorf("it is at %v, after %+v", r.Character(0).Pos, got)
		}
	}
}

// The engine is a controller of its own, at another rate and of another size. It gives the room no inputs.
func TestAnHonestEngineIsNotRefused(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, l *level.Level, at *geom.Vec3) {
		for seed := range sweep.Size[int64](1, 12) {
			s := lab.Scenario{Seconds: sweep.Size(15.0, 60), Seed: seed, Link: BadLink, Players: []lab.Player{{Spawn: at, Authority: "owner", OwnPhysics: true}}}
			if seed%2 == 1 {
				s.At = mishaps(seed, 1, s.Seconds)
			}
			params := MoveParams(func(p *move.Params) { p.Radius, p.AirControl = 0.35+0.05*float64(seed%3), 1 })
			engine, err := motor.NewController(l, *params, 50)
			Must(t, err)
			r, dice := Start(t, s, lab.Options{Level: l}), rand.New(rand.NewPCG(uint64(seed), 2))
			r.RunUntil(2)
			var state move.State
			var in move.Input
			cut, due := -1, r.Now()
			stepOwnPhysics(r, s.Seconds-2, func(p *gait.Pose) {
				if int(p.Cut) != cut {
					cut, state = int(p.Cut), engine.Place(p.Pos, 0)
				}
				for ; due < r.Now(); due += 0.02 {
					if paused(s.At, due) {
						continue
					}
					if dice.IntN(60) == 0 {
						in.Move = geom.Heading(7 * dice.Float64())
					}
					if in.Buttons = move.Run; dice.IntN(12) == 0 {
						in.Buttons |= move.Jump
					}
					engine.Step(&state, in)
				}
				p.Pos, p.Locomotion = state.Pos, state.Locomotion
			})
			if refused := r.Result().RefusedPoses; refused > 0 {
				t.Errorf("seed %d: %d poses were refused", seed, refused)
			}
		}
	}
	t.Run("hills", func(t *testing.T) { check(t, hills(t), &geom.Vec3{X: 32, Y: 4, Z: 32}) })
	testlevels.Each(t, func(t *testing.T, l *level.Level) { check(t, l, nil) })
}

// paused reports whether the client hangs at a time.
func paused(actions []lab.Action, at float64) bool {
	return slices.ContainsFunc(actions, func(a lab.Action) bool { return a.Do == "freeze" && at >= a.Time && at < a.Time+a.Seconds })
}
