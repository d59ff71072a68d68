package gait_test

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

type footfall struct {
	At      geom.Vec3 `gait:"step=0.01"`
	Loud    float64   `gait:"step=0.1"`
	Surface int
}

// wallWorld has a wall from x = 4 to 10, which ends at z = 0. Player 0 makes noises behind it, and player 1 listens.
type wallWorld struct {
	*Run
	step, rustle *gait.Effect[footfall]
	shout        *gait.Event[footfall]
	gun          *gait.Hitscan
	rocket       *gait.Projectile
	// down is all that the listener has been sent.
	down []byte
}

var listenerAt = XYZ(0, 0, -60)

func newWallWorld(t *testing.T, link lab.Link, from geom.Vec3, actions ...lab.Action) *wallWorld {
	g, earshot := gait.NewGame("wall", "1"), gait.Earshot{Range: 30, Cell: 8}
	w := &wallWorld{
		step: gait.NewEffect[footfall](g, "step"), rustle: gait.NewEffect[footfall](g, "rustle"),
		shout:  gait.NewEvent[footfall](g, "shout"),
		gun:    gait.NewHitscan(g, "gun", gait.Weapon{Earshot: earshot}),
		rocket: gait.NewProjectile(g, "rocket", gait.Ballistics{Earshot: earshot, Lifetime: 2 * time.Second}),
	}
	w.step.Audible(earshot)
	w.shout.Audible(earshot)
	w.shout.Muffle(func(f footfall) footfall { return footfall{Loud: f.Loud} })
	g.EachStep(gait.AfterMove, "noise", func(s *gait.Step) {
		if s.Now()%30 == 0 && s.Now() > 60 && s.Eye().X > 4 {
			w.step.Play(s, footfall{s.Eye(), 1, 3})
			w.rustle.Play(s, footfall{s.Eye(), 1, 3})
		}
	})
	s := Pair(link, actions...)
	s.Room.HideBehindWalls, s.Players[0].Spawn, s.Players[1].Spawn = true, &from, &listenerAt
	w.Run = Start(t, s, lab.Options{
		Game: g, Level: OnWideFloor(t, level.Source{Triangles: Box(XYZ(4, -1, -200), XYZ(10, 30, 0))}),
		Intercept: func(p *lab.Packet) {
			if p.Player == 1 && p.Way == lab.Down {
				w.down = append(append(w.down, byte(len(p.Data)), byte(p.T*60)), p.Data...)
			}
		},
	})
	return w
}

func TestAHiddenCharacterIsHeardInItsCell(t *testing.T) {
	t.Parallel()
	w := newWallWorld(t, BadLink, XYZ(17, 0, -61))
	want := gait.Sound{Pos: XYZ(20, 0, -60), Cell: 8}
	var steps, own, shouts int
	v := w.View(1)
	w.step.Hear(v, func(s gait.Sound, f footfall) {
		steps++
		if s != want || !s.Coarse() || f != (footfall{Surface: 3}) {
			t.Errorf("it heard %+v from %+v", f, s)
		}
	})
	w.shout.Hear(v, func(s gait.Sound, f footfall) {
		shouts++
		if s != want || f != (footfall{Loud: 2}) {
			t.Errorf("it heard the shout %+v from %+v", f, s)
		}
	})
	w.rustle.Listen(v, func(gait.Entity, footfall) { t.Error("it heard an effect that has no earshot") })
	exact := func(s gait.Sound, f footfall) {
		own++
		if s.Coarse() || s.On != want.On || s.Pos.Sub(XYZ(17, 0, -61)).Len() > 0.1 || f.At.X == 0 {
			t.Errorf("its own player heard %+v from %+v", f, s)
		}
	}
	w.step.Hear(w.View(0), exact)
	w.shout.Hear(w.View(0), exact)
	w.RunUntil(1)
	want.On = w.Entity(0)
	w.shout.SendAbout(w.World(), w.Entity(0), gait.Everyone, footfall{XYZ(17, 0, -61), 2, 3})
	w.shout.SendAbout(w.World(), w.Entity(0), gait.Only(w.Entity(0)), footfall{XYZ(17, 0, -61), 2, 3})
	w.RunUntil(4.4)
	if steps != 6 || shouts != 1 || own < 8 {
		t.Errorf("it heard %d steps and %d shouts, and their player %d in all", steps, shouts, own)
	}
}

func TestSoundsTellNoMoreThanTheirCell(t *testing.T) {
	t.Parallel()
	// It walks a little way, shouts, and shoots away from the listener.
	sent := func(from geom.Vec3, yaw float64, rockets bool) []byte {
		w := newWallWorld(t, lab.Link{}, from, RunEast(1.5), Stop(1.5+yaw/10))
		for w.RunUntil(1); w.Now() < 4; w.Wait(1) {
			w.shout.SendAbout(w.World(), w.Entity(0), gait.Everyone, footfall{At: from})
			w.gun.Fire(w.View(0), gait.Aim{Yaw: -yaw})
			if rockets {
				w.rocket.Fire(w.View(0), gait.Aim{Yaw: -yaw, Pitch: -0.5})
			}
		}
		return w.down
	}
	// The cube from x = 24 has its middle in earshot, and its far side out of it. That from z = -48 is the other way about.
	near, far := sent(XYZ(24.2, 0, -63), 1, false), sent(XYZ(24.2, 0, -47.8), 1, false)
	if !bytes.Equal(near, sent(XYZ(30.5, 0, -56.5), 2, false)) {
		t.Error("it can tell two places in one cube apart")
	}
	if !bytes.Equal(far, sent(XYZ(70, 0, -120), 2, true)) {
		t.Error("it can tell two places out of earshot apart, or that rockets were fired")
	}
	if len(near) <= len(far) {
		t.Error("it heard nothing")
	}
}

func TestAHiddenShootersShotIsSeenByThoseItPasses(t *testing.T) {
	t.Parallel()
	// The listener is out of earshot. A curtain stands for a wall behind which the shooter has ducked since.
	shots := func(from geom.Vec3, target geom.Vec3) (got []gait.Shot) {
		w := newWallWorld(t, lab.Link{}, from)
		w.RunUntil(1)
		w.World().Teleport(w.Entity(1), XYZ(-30, 0, -1.8), 0)
		w.gun.Hear(w.View(1), func(s gait.Sound, shot gait.Shot) {
			got = append(got, shot)
			if s.Cell != 8 {
				t.Errorf("the shot came from %+v", s)
			}
		})
		w.Wait(1)
		authority.Of((*world.Room)(w.World())).Veil = curtain{w.Entity(1), w.Entity(0)}
		w.Wait(0.5)
		w.gun.Fire(w.View(0), gait.AimAt(w.Client(0).Eye(), target))
		w.Wait(0.5)
		return got
	}
	one, other := XYZ(41, 0, 5), XYZ(46, 0, 7)
	for name, target := range map[string]geom.Vec3{"passes": XYZ(-30, 1.2, 0.4), "hits": XYZ(-30, 1, -1.8)} {
		a, b := shots(one, target), shots(other, target)
		if len(a) != 1 || !slices.Equal(a, b) || a[0].From.Ground() != XYZ(44, 0, 4).Ground() || a[0].Hit.Point.X > -29 || (a[0].Hit.Entity != 0) != (name == "hits") {
			t.Errorf("a shot that %s is seen as %+v, and from nearby as %+v", name, a, b)
		}
	}
	if wide := shots(one, XYZ(-30, 1, 9)); len(wide) != 0 {
		t.Errorf("a wide shot is seen as %+v", wide)
	}
}

// curtain hides one character from one viewer, wherever they are.
type curtain struct{ viewer, subject gait.Entity }

func (curtain) Update()                                 {}
func (curtain) CouldSee(int64, geom.Vec3, float64) bool { return true }
func (c curtain) Hides(viewer, subject int64) bool {
	return viewer == int64(c.viewer) && subject == int64(c.subject)
}

func TestAnEarshotIsChecked(t *testing.T) {
	t.Parallel()
	for _, bad := range []gait.Earshot{{Range: -1}, {Range: math.NaN()}, {Range: 9, Cell: 0.01}, {Range: 9, Cell: math.Inf(1)}} {
		for _, declare := range []gait.Plugin{
			func(g *gait.Game) { gait.NewEffect[gait.None](g, "e").Audible(bad) },
			func(g *gait.Game) { gait.NewHitscan(g, "e", gait.Weapon{Earshot: bad}) },
			func(g *gait.Game) { gait.NewProjectile(g, "e", gait.Ballistics{Earshot: bad}) },
		} {
			if gait.NewGame("g", "1", declare).Err() == nil {
				t.Errorf("%+v is allowed", bad)
			}
		}
	}
}
