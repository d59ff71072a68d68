package client_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
)

func delayed(by time.Duration) *client.Display {
	d := client.DefaultDisplay()
	d.InputDelay = by
	return &d
}

func TestAnInputDelayPutsOffMovesAndEffectsTogether(t *testing.T) {
	t.Parallel()
	// response returns how soon the player sees a command take effect, and how soon the room does.
	response := func(link lab.Link, p lab.Player) (seen, inRoom float64) {
		g := gait.NewGame("test", "")
		hop, puff := gait.NewPredictedCommand[gait.None, gait.None](g, "hop"), gait.NewEffect[gait.None](g, "puff")
		hop.Handle(func(s *gait.Step, _ gait.None) error {
			s.Launch(XYZ(0, 5, 0))
			puff.Play(s, gait.None{})
			return nil
		})
		p.Spawn, p.FPS = Origin, 240
		r := StartJoined(t, g, link, p)
		r.Wait(2)
		from, played := r.Now(), []float64{}
		puff.Listen(r.View(0), func(gait.Entity, gait.None) { played = append(played, r.Now()-from) })
		hop.Send(r.View(0), gait.None{})
		for r.Now() < from+1 {
			r.Wait(1.0 / 240)
			if own, _ := r.Client(0).Own(); seen == 0 && own.Pos.Y > 0 {
				seen = r.Now() - from
			}
			if inRoom == 0 && r.Character(0).Pos.Y > 0 {
				inRoom = r.Now() - from
			}
		}
		if len(played) != 1 || math.Abs(played[0]-seen) > 0.01 {
			t.Errorf("it left the ground after %.3f s, and the effect played after %v", seen, played)
		}
		r.WantNoCorrection(0)
		return seen, inRoom
	}
	for _, test := range []struct {
		rtt       float64
		authority string
		set       time.Duration
		want      float64
	}{{0.15, "predicted", 50 * time.Millisecond, 0.05}, {0.15, "predicted", client.MaxInputDelay, 0.1}, {0.04, "predicted", client.MaxInputDelay, 0.04}, {0.15, "owner", client.MaxInputDelay, 0}} {
		link := lab.Link{RTT: test.rtt}
		seen, inRoom := response(link, lab.Player{Authority: test.authority})
		later, laterInRoom := response(link, lab.Player{Authority: test.authority, Display: delayed(test.set)})
		if math.Abs(later-seen-test.want) > 0.012 || laterInRoom != inRoom {
			t.Errorf("%+v: the response went from %.3f s to %.3f, and the room's from %.3f to %.3f", test, seen, later, inRoom, laterInRoom)
		}
	}
}

func TestALonePlayerIsNotCorrectedNorJoltedAsItsDelayChanges(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(20) {
		for _, link := range []lab.Link{{}, {RTT: 0.05, Jitter: 0.02}, BadLink} {
			r := Start(t, lab.Scenario{Seconds: 100, Seed: seed, Link: link, Players: []lab.Player{{Bot: "romp", FPS: 90, Display: delayed(client.MaxInputDelay)}}})
			r.RunUntil(2.005) // between two frames
			last, _ := r.Client(0).Own()
			for _, ms := range []time.Duration{100, 0, 30, 100, 60} {
				Must(t, r.Client(0).SetDisplay(*delayed(ms * time.Millisecond)))
				for range 180 {
					r.Wait(1.0 / 90)
					own, _ := r.Client(0).Own()
					if pace := (float64(own.Tick-last.Tick) + own.Fraction - last.Fraction) * 90 / 60; math.Abs(pace-1) > 0.15 {
						t.Fatalf("seed %d, %+v: at %.2f s it was drawn at %.2f times the speed", seed, link, r.Now(), pace)
					}
					last = own
				}
			}
			r.WantNoCorrection(0)
		}
	}
}

func TestAnInputDelayShrinksTheErrorOfAPredictedOther(t *testing.T) {
	t.Parallel()
	var at99 []float64
	for _, delay := range []time.Duration{0, 50 * time.Millisecond, client.MaxInputDelay} {
		var errors []float64
		for seed := range sweep.Size[int64](1, 10) {
			errors = append(errors, errorsOfAWanderer(t, seed, delay)...)
		}
		slices.Sort(errors)
		at99 = append(at99, errors[len(errors)*99/100])
		t.Logf("with %v, over %d frames: %.3f m at 90%%, and %.3f m at 99%%", delay, len(errors), errors[len(errors)*9/10], errors[len(errors)*99/100])
	}
	if at99[1] >= at99[0] || at99[2] > at99[0]/2 {
		t.Errorf("the errors are %.3f", at99)
	}
}

// errorsOfAWanderer returns how far a predicted other was drawn from where it truly was at the moment shown, in each frame.
func errorsOfAWanderer(t *testing.T, seed int64, delay time.Duration) (errors []float64) {
	r := Start(t, lab.Scenario{Seconds: 100, Seed: seed, Link: BadLink, Room: lab.Room{Blocking: true}, Players: []lab.Player{
		{Spawn: Origin, Display: delayed(delay), Trace: new(false)}, {Spawn: &geom.Vec3{Z: 4}, Bot: "wander", Area: 5, Trace: new(false)},
	}})
	r.RunUntil(3.005)
	truth, drawn := map[gait.Tick]geom.Vec3{}, []client.Character{}
	r.EveryFrame(sweep.Size(20.0, 60), func() {
		truth[r.Character(1).Tick] = r.Character(1).Pos
		drawn = append(drawn, r.OnScreen(0, r.Entity(1)))
	})
	for _, c := range drawn {
		from, begun := truth[c.Tick]
		if to, known := truth[c.Tick+1]; begun && known && c.Predicted {
			errors = append(errors, c.Pos.Sub(from.Lerp(to, c.Fraction)).Len())
		}
	}
	return errors
}

func TestAnInputDelayAddsNoCorrectionToAStallOrAReconnect(t *testing.T) {
	t.Parallel()
	for _, upset := range []lab.Action{
		{Time: 0.9, Do: "freeze", Seconds: 0.6}, {Time: 4, Do: "freeze", Seconds: 0.2}, {Time: 4, Do: "freeze", Seconds: 2}, {Time: 4, Do: "freeze", Seconds: 6},
		{Time: 4, Do: "stall", Seconds: 2}, {Time: 4, Do: "outage", Seconds: 0.2}, {Time: 4, Do: "link", Link: lab.Link{}},
		{Time: 4, Do: "reconnect", After: 1}, {Time: 4, Do: "migrate"}, {Time: 4, Do: "teleport", To: &geom.Vec3{Z: 9}},
	} {
		var corrections [2]int
		for i, delay := range []time.Duration{0, client.MaxInputDelay} {
			s := Solo(lab.Link{RTT: 0.15}, RunEast(0.5), upset)
			s.Seconds, s.Players[0].Display = 13, delayed(delay)
			corrections[i] = len(Play(t, s).Corrections(0))
		}
		if corrections[1] > corrections[0] {
			t.Errorf("%+v: %d corrections without a delay, and %d with", upset, corrections[0], corrections[1])
		}
	}
}

func TestAnInputDelayHasALimit(t *testing.T) {
	t.Parallel()
	r := StartJoined(t, nil, CleanLink, lab.Player{})
	for _, bad := range []time.Duration{-1, client.MaxInputDelay + 1} {
		if r.Client(0).SetDisplay(*delayed(bad)) == nil {
			t.Errorf("%v was accepted", bad)
		}
	}
}
