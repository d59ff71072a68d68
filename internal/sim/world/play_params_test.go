package world_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
)

func resized(radius, height float64) func(*move.Params) {
	return func(p *move.Params) { p.Resize(radius, height) }
}

// wantSize checks player 0's size in the room and on every screen.
func wantSize(r *Run, viewers int, radius, height float64) {
	r.T.Helper()
	e := r.Entity(0)
	if p := r.World().ParamsOf(e); p.Radius != radius || p.Height != height {
		r.T.Errorf("at %.2f s the room has %v, not %g by %g", r.Now(), p.Size(), radius, height)
	}
	for viewer := range viewers {
		if got := r.OnScreen(viewer, e).Size; got.Radius != radius || got.Height != height {
			r.T.Errorf("at %.2f s player %d draws %v, not %g by %g", r.Now(), viewer, got, radius, height)
		}
	}
}

func TestEveryParameterIsAFloat(t *testing.T) {
	var floats func(reflect.Type) int
	floats = func(of reflect.Type) (n int) {
		if of.Kind() == reflect.Float64 {
			return 1
		} else if of.Kind() != reflect.Struct {
			t.Fatalf("move.Params has a %s, which ParamValues would take for a float64", of)
		}
		for i := range of.NumField() {
			n += floats(of.Field(i).Type)
		}
		return n
	}
	if n := floats(reflect.TypeFor[move.Params]()); n != len(world.ParamValues(new(move.Params))) {
		t.Errorf("move.Params has %d numbers", n)
	}
}

func TestEveryParameterReachesBothEndsExactlyAndWithNoCorrection(t *testing.T) {
	t.Parallel()
	want := move.DefaultParams()
	for i := range world.ParamValues(&want) {
		value := &world.ParamValues(&want)[i]
		*value = math.Round(*value*900+10) / 1000
	}
	want.AirControl, want.Bounds = 0, geom.Box{Min: XYZ(-1e7, -50, -30.5), Max: XYZ(1e7, 0.75, 30)}
	for _, driver := range []lab.Player{{}, {Authority: "owner"}, {Thin: true}} {
		s := Pair(BadLink)
		s.Players[0], s.Players[0].Bot, s.Players[0].Spawn = driver, "romp", Origin
		PlayRecorded(t, s, lab.Options{Game: gait.NewGame("test", "")}, func(r *Run) {
			r.RunUntil(3)
			for _, params := range []move.Params{want, move.DefaultParams()} {
				r.World().Ahead(func() { Must(t, r.World().SetParams(r.Entity(0), func(p *move.Params) { *p = params })) })
				r.Wait(2)
				if rooms, own := r.World().ParamsOf(r.Entity(0)), r.Client(0).OwnParams(); rooms != params || own != params {
					t.Errorf("%+v: the room has\n%v and the client\n%v, not\n%v", driver, rooms, own, params)
				}
				wantSize(r, 2, params.Radius, params.Height)
			}
			r.WantNoCorrection(2)
			if other := r.World().ParamsOf(r.Entity(1)); other != move.DefaultParams() {
				t.Errorf("the watcher has %v", other)
			}
		})
	}
}

func TestAChangeMadeAtOnceIsOneCorrectionWithItsName(t *testing.T) {
	t.Parallel()
	r := Start(t, Pair(BadLink, RunEast(1)))
	r.RunUntil(3)
	e := r.Entity(0)
	r.World().Ahead(func() {
		Must(t, r.World().SetParams(e, func(p *move.Params) { p.RunSpeed, p.Gravity = 9, 2 }))
	})
	Must(t, r.World().SetParams(e, func(p *move.Params) { p.RunSpeed = 4 }))
	r.Wait(3)
	r.WantReasons("SetParams")
	if p, speed := r.World().ParamsOf(e), r.Character(0).Vel.X; speed != 4 || p.Gravity != 2 {
		t.Errorf("it runs at %g with gravity %g: the later change must win, in its own field alone", speed, p.Gravity)
	}
}

func TestBadParametersAreRefusedWholeAndByName(t *testing.T) {
	t.Parallel()
	r := StartWatching(t, CleanLink, lab.Options{})
	for want, change := range map[string]func(*move.Params){
		"Radius is NaN":       func(p *move.Params) { p.Radius = math.NaN() },
		"Height is 1.8":       func(p *move.Params) { p.Radius = 1 },
		"Gravity is -1":       func(p *move.Params) { p.WalkSpeed, p.Gravity = 1, -1 },
		"within 10,000 km":    func(p *move.Params) { p.Bounds.Max.X = 1e9 },
		"Height is -1":        resized(0.4, -1),
		"MaxFallSpeed is +In": func(p *move.Params) { p.MaxFallSpeed = math.Inf(1) },
	} {
		if err := r.World().SetParams(r.Entity(0), change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := r.World().SetParams(r.Spawn(), resized(1, 2)); err == nil || !strings.Contains(err.Error(), "not a character") {
		t.Errorf("for a plain entity: %v", err)
	}
	if p := r.World().ParamsOf(r.Entity(0)); p != move.DefaultParams() {
		t.Errorf("it now has %v", p)
	}
}

func TestAStepChangesItsOwnParametersUnderPrediction(t *testing.T) {
	t.Parallel()
	for _, authority := range []string{"predicted", "owner"} {
		g := gait.NewGame("test", "")
		moon := gait.NewPredictedCommand[Count, Count](g, "moon", gait.Refusals(OddNumber))
		moon.Handle(func(s *gait.Step, c Count) error {
			Must(t, s.SetParams(func(p *move.Params) { p.Gravity = s.RoomParams().Gravity / float64(c.N); p.Resize(0.2, 0.9) }))
			if s.SetParams(resized(2, 1)) == nil || s.Params().Radius != 0.2 {
				t.Errorf("the step has %v", s.Params())
			}
			if c.N%2 == 1 {
				return OddNumber
			}
			return nil
		})
		moon.Outcome(func(*gait.Room, gait.Call[Count]) Count { return Count{} })
		s := Pair(BadLink, lab.Action{Time: 5, Do: "jump"})
		s.Players[0].Authority = authority
		PlayRecorded(t, s, lab.Options{Game: g}, func(r *Run) {
			r.RunUntil(3)
			moon.Send(r.View(0), Count{N: 3})
			r.Wait(1)
			wantSize(r, 2, 0.4, 1.8)
			moon.Send(r.View(0), Count{N: 4})
			r.Wait(0.04)
			if own := r.OnScreen(0, r.Entity(0)).Size; own.Height != 0.9 {
				t.Errorf("two frames later the player is drawn as %v", own)
			}
			r.RunUntil(10)
			top := 0.0
			for _, row := range r.Truth(0, 5) {
				top = max(top, row.Pos.Y)
			}
			if math.Abs(top-4*1.274) > 0.03 {
				t.Errorf("%s: a jump in a quarter of the gravity rose %g", authority, top)
			}
			wantSize(r, 2, 0.2, 0.9)
			r.WantNoCorrection(2)
		})
	}
}

func TestParametersOutlastARespawnAReconnectAndAMove(t *testing.T) {
	t.Parallel()
	for _, authority := range []string{"predicted", "owner"} {
		g := gait.NewGame("test", "")
		g.OnJoin(func(r *gait.Room, e gait.Entity) { Must(t, r.SetParams(e, resized(0.6, 2.5))) })
		s := Pair(BadLink, lab.Action{Time: 3, Do: "reconnect", After: 0.3})
		s.Players[0].Authority = authority
		r := Start(t, s, lab.Options{Game: g})
		r.RunUntil(2)
		wantSize(r, 2, 0.6, 2.5)
		r.WantNoCorrection(0)
		r.World().Respawn(r.Entity(0))
		r.RunUntil(5)
		// This is still waiting when the room is saved.
		r.World().Ahead(func() { Must(t, r.World().SetParams(r.Entity(0), func(p *move.Params) { p.JumpSpeed = 0 })) })
		r.MustDo(lab.Action{Do: "migrate"})
		r.RunUntil(8)
		wantSize(r, 2, 0.6, 2.5)
		if rooms, own := r.World().ParamsOf(r.Entity(0)), r.Client(0).OwnParams(); rooms.JumpSpeed != 0 || own != rooms {
			t.Errorf("%s: the room has %v, and the client %v", authority, rooms, own)
		}
	}
}
