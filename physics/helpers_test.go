package physics_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

const nothingThere gait.Refusal = "nothing there"

// yard is a game with one of most things.
type yard struct {
	*gait.Game
	ball, crate, grenade, sled *physics.Kind
	kick, grab, throw, ride    *gait.PredictedCommand[gait.None, gait.None]
}

func newYard(plugins ...func(*yard)) *yard {
	y := &yard{Game: gait.NewGame("yard", "")}
	y.ball = physics.NewKind(y.Game, "ball", physics.Sphere(0.5), physics.Bounce(0.5), physics.Damping(0.2, 0.5))
	y.crate = physics.NewKind(y.Game, "crate", physics.Box(1, 1, 1), physics.Mass(10))
	y.grenade = physics.NewKind(y.Game, "grenade", physics.Sphere(0.1), physics.Bounce(0.5), physics.Damping(0, 3))
	y.sled = physics.NewKind(y.Game, "sled", physics.Box(1.6, 0.5, 2.4), physics.Mass(200), physics.Friction(0.05), physics.Damping(0.5, 3))
	y.sled.Seats(XYZ(0.4, 0, 0.3), XYZ(-0.4, 0, -0.5))
	y.sled.Forces(func(f physics.Forces) {
		if pedals, driven := f.Driver(); driven {
			f.Push(f.State().Rot.Rotate(XYZ(0, 0, 1200*pedals.Throttle)))
			f.Turn(XYZ(0, -500*pedals.Steer, 0))
		}
	})
	command := func(name string, run func(*gait.Step) bool) *gait.PredictedCommand[gait.None, gait.None] {
		c := gait.NewPredictedCommand[gait.None, gait.None](y.Game, name, gait.Refusals(nothingThere))
		c.Handle(func(s *gait.Step, _ gait.None) error {
			if !run(s) {
				return nothingThere
			}
			return nil
		})
		return c
	}
	y.kick = command("kick", func(s *gait.Step) bool {
		near := physics.Near(s, 1)
		for _, b := range near {
			b.Impulse(s.Facing().Scale(8).AtHeight(3).Scale(b.Mass()))
		}
		return len(near) > 0
	})
	y.grab = command("grab", func(s *gait.Step) bool {
		if b, held := physics.Held(s); held {
			b.Release()
			b.SetVelocity(s.Facing().Scale(6).AtHeight(3), geom.Vec3{})
			return true
		}
		near := physics.Near(s, 1.5)
		return len(near) > 0 && near[0].Grab(s.Entity())
	})
	y.throw = command("throw", func(s *gait.Step) bool {
		return y.grenade.Throw(s, physics.State{Pos: s.Eye().Add(s.Facing().Scale(0.8).AtHeight(0)), Velocity: s.Facing().Scale(8).AtHeight(2)})
	})
	y.ride = command("ride", func(s *gait.Step) bool {
		if b, seated := physics.Ridden(s); seated {
			return b.Alight(s.Entity())
		}
		b, ok := y.sled.Nearest(s, 2)
		return ok && (b.Board(s.Entity(), 0) || b.Board(s.Entity(), 1))
	})
	for _, add := range plugins {
		add(y)
	}
	return y
}

// walled returns a floor with walls and a roof of no thickness.
func walled(t *testing.T, half float64) *level.Level {
	var walls []level.Triangle
	corners := []geom.Vec3{XYZ(-half, 0, -half), XYZ(half, 0, -half), XYZ(half, 0, half), XYZ(-half, 0, half)}
	for i, a := range corners {
		b, up := corners[(i+1)%4], XYZ(0, 30, 0)
		walls = append(walls, level.Triangle{a, b, b.Add(up)}, level.Triangle{a, b.Add(up), a.Add(up)}, level.Triangle{a.Add(up), b.Add(up), up})
	}
	return OnWideFloor(t, level.Source{Triangles: walls})
}

// start has players join at some places, and runs until they have settled in.
func (y *yard) start(t *testing.T, link lab.Link, places ...geom.Vec3) *Run {
	s := lab.Scenario{Seconds: 3600, Link: link}
	for _, place := range places {
		s.Players = append(s.Players, lab.Player{Spawn: &place})
	}
	r := Start(t, s, lab.Options{Game: y.Game, Level: walled(t, 40)})
	r.RunUntil(1.5)
	return r
}

func put(r *Run, k *physics.Kind, pos geom.Vec3, options ...physics.Option) physics.Body {
	r.T.Helper()
	b, err := k.Spawn(r.World(), physics.State{Pos: pos}, options...)
	Must(r.T, err)
	return b
}

func drawn(r *Run, viewer int, b physics.Body) physics.Picture {
	r.T.Helper()
	for p := range physics.Drawn(r.View(viewer)) {
		if p.Entity == b.Entity() {
			return p
		}
	}
	r.T.Fatalf("at %.2f s player %d does not draw body %d", r.Now(), viewer, b.Entity())
	return physics.Picture{}
}

// north has a player run along +Z, which is the way that it faces.
func north(r *Run, player int) {
	r.MustDo(lab.Action{Do: "move", Player: player, Dir: geom.Vec2{Y: 1}, Run: true})
}

func halt(r *Run, player int) { r.MustDo(lab.Action{Do: "move", Player: player}) }
