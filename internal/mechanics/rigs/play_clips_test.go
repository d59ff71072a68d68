package rigs_test

import (
	"math"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/lab"
)

// The dummy's clips.
const sway, swing = 0, 1

// shown returns what a player draws the quarry playing.
func (f *firingRange) shown(viewer int) gait.Playback {
	p, _ := f.View(viewer).Playback(f.Entity(quarry))
	return p
}

func TestAPlayersOwnClipIsPredicted(t *testing.T) {
	t.Parallel()
	f := newRange(testmodels.Bake(t), 1, gait.Weapon{})
	f.scenario.Players[quarry].Trace = nil
	f.game.EachStep(gait.AfterMove, "animate", func(s *gait.Step) {
		if !f.clips[swing].Playing(s) {
			f.clips[sway].Loop(s, 1+s.State().Vel.Len()/4)
		}
	})
	f.play(t, func() {
		f.MustDo(lab.Action{Do: "move", Player: quarry, Dir: East})
		last := f.shown(quarry)
		f.EveryFrame(1.5, func() {
			now := f.shown(quarry)
			if step := math.Mod(now.Time-last.Time+1, 1); now.Clip != "sway" || step > 0.06 {
				t.Fatalf("as its rate changed, it went from %+v to %+v", last, now)
			}
			last = now
		})
		f.perform.Send(f.View(quarry), Count{N: swing})
		f.Wait(0.1)
		if own, others := f.shown(quarry), f.shown(shooter); own.Rig != "model" || own.Clip != "swing" || own.Time < 0.04 || own.Time > 0.1 || others.Clip != "sway" {
			t.Errorf("it draws %+v, and others %+v", own, others)
		}
		f.Wait(0.45)
		if others := f.shown(shooter); others.Clip != "swing" {
			t.Errorf("others draw %+v", others)
		}
		f.Wait(0.1)
		if own := f.shown(quarry); own.Clip != "sway" {
			t.Errorf("once it is over, it draws %+v", own)
		}
		f.WantNoCorrection(2)
	})
}

func TestTheRoomPlaysAClipFromItsBeginning(t *testing.T) {
	t.Parallel()
	f := newRange(testmodels.Bake(t), 1, gait.Weapon{})
	f.scenario.Players[quarry].Trace = nil
	f.play(t, func() {
		room, e := f.World(), f.Entity(quarry)
		for _, rate := range []float64{0.5, -0.5} {
			room.Ahead(func() { f.clips[swing].PlayOn(room, e, rate) })
			for _, viewer := range []int{quarry, shooter} {
				for was := f.shown(viewer); f.shown(viewer) == was && f.Now() < 10; {
					f.Wait(0.005)
				}
				if p := f.shown(viewer); math.Abs(p.Time-max(-rate, 0)) > 0.06 {
					t.Errorf("at a rate of %g, player %d first draws %+v", rate, viewer, p)
				}
			}
			f.Wait(1.5)
			if held, _ := room.Playback(e); held.Time != max(rate, 0) || f.shown(shooter) != held {
				t.Errorf("at a rate of %g it holds %+v, and is drawn at %+v", rate, held, f.shown(shooter))
			}
		}
		room.Ahead(func() { f.rig.StopOn(room, e) })
		f.Wait(1)
		if _, playing := f.View(shooter).Playback(e); playing || f.rig.Capsules(room, e) != nil {
			t.Error("it has not stopped")
		}
		f.WantNoCorrection(2)
	})
}

func TestAClipCostsNothingWhileItPlays(t *testing.T) {
	t.Parallel()
	bytesDown := func(playing bool) (bytes int64) {
		f := newRange(testmodels.Bake(t), 1, gait.Weapon{})
		f.scenario.Link = CleanLink
		f.game.EachTick(gait.BeforeSteps, "animate", func(r *gait.Room) {
			for e := range r.Players() {
				if playing {
					f.clips[sway].LoopOn(r, e, 1.1)
				}
			}
		})
		f.play(t, func() {
			before := f.Client(shooter).Stats().BytesDown
			f.Wait(3)
			if bytes = f.Client(shooter).Stats().BytesDown - before; playing != (f.shown(shooter).Clip == "sway") {
				t.Errorf("it draws %+v", f.shown(shooter))
			}
		})
		return bytes
	}
	if with, without := bytesDown(true), bytesDown(false); with != without {
		t.Errorf("it was sent %d bytes with clips, and %d without", with, without)
	}
}

func TestAClipCarriesOnFromACheckpoint(t *testing.T) {
	t.Parallel()
	f := newRange(testmodels.Bake(t), 1, gait.Weapon{})
	f.Run = Start(t, f.scenario, lab.Options{Game: f.game})
	f.RunUntil(2)
	f.clips[sway].LoopOn(f.World(), f.Entity(quarry), 0.125)
	f.Wait(1)
	before, _ := f.World().Playback(f.Entity(quarry))
	tick := f.World().Now()
	f.MustDo(lab.Action{Do: "migrate", Seconds: 0.5})
	f.Wait(3)
	after, _ := f.World().Playback(f.Entity(quarry))
	if want := before.Time + 0.125*float64(f.World().Now()-tick)/60; after.Clip != "sway" || math.Abs(after.Time-want) > 1e-9 {
		t.Errorf("it went from %+v to %+v, and not to %g s", before, after, want)
	}
	var hit gait.Hit
	head := f.part(f.Entity(quarry), isHead)
	f.gun.Fire(f.View(shooter), gait.AimAt(f.Client(shooter).Eye(), head.From)).Then(func(s gait.Shot, _ error) { hit = s.Hit })
	f.Wait(1)
	if hit.Part != "Head" {
		t.Errorf("the shot found %+v", hit)
	}
}
