package snapshot_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/room"
)

// flicker is a veil that hides entity subject from everyone for spells of 1 to 16 snapshots, whatever is in sight.
type flicker struct {
	w       *authority.World
	random  *rand.Rand
	subject int64
	hidden  bool
	left    int
	// hiddenAt has the verdict of each snapshot, by its tick.
	hiddenAt map[int64]bool
	// arrivals is the viewer's snapshots, in the order they were sent.
	arrivals []arrival
}

type arrival struct {
	at     float64
	tick   int64
	hidden bool
}

// ticksApart is the ticks from one snapshot to the next.
const ticksApart = 3

func newFlicker(g *gait.Game) *flicker {
	f := world.Use[flicker](world.Open((*world.Game)(g)))
	f.random, f.hiddenAt = rand.New(rand.NewPCG(1, 2)), map[int64]bool{}
	return f
}

func (f *flicker) StartRoom(w *authority.World) authority.Mechanic {
	f.w, w.Veil = w, f
	return authority.Mechanic{}
}

func (f *flicker) Hides(_, subject int64) bool { return f.hidden && subject == f.subject }

func (*flicker) CouldSee(int64, geom.Vec3, float64) bool { return true }

func (f *flicker) Update() {
	f.left--
	if f.left <= 0 && f.subject != 0 {
		f.hidden, f.left = !f.hidden, 1<<f.random.IntN(5)
	}
	f.hiddenAt[f.w.Tick] = f.hidden
}

func (f *flicker) intercept(p *lab.Packet) {
	if _, isSnapshot := f.hiddenAt[f.w.Tick]; isSnapshot && p.Player == 1 && p.Way == lab.Down && !p.Lost {
		f.arrivals = append(f.arrivals, arrival{p.T + p.Delay, f.w.Tick, f.hidden})
	}
}

// newest returns the ticks of the newest snapshots that had arrived by a time, with the subject hidden and shown.
func (f *flicker) newest(by float64) (hidden, shown int64) {
	for _, a := range f.arrivals {
		if a.at <= by && a.hidden {
			hidden = max(hidden, a.tick)
		} else if a.at <= by {
			shown = max(shown, a.tick)
		}
	}
	return hidden, shown
}

func drawnAs(c *client.Client, e gait.Entity) (client.Character, bool) {
	others := c.Others()
	if i := slices.IndexFunc(others, func(o client.Character) bool { return o.Entity == e }); i >= 0 {
		return others[i], true
	}
	return client.Character{}, false
}

func TestACharacterIsDrawnForAllTheTimeThatItIsShownAndNeverAcrossAGap(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		link   lab.Link
		change func(*room.Replication)
	}{
		"clean":      {link: CleanLink},
		"bad":        {link: BadLink},
		"awful":      {link: AwfulLink},
		"the budget": {BadLink, func(r *room.Replication) { r.Bandwidth = 900 }},
		"the cap":    {BadLink, func(r *room.Replication) { r.SendsPerTick = 8 }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, s := gait.NewGame("test", ""), Pair(c.link)
			f := newFlicker(g)
			if c.change != nil {
				replication(c.change)(&s)
				s.Players = append(s.Players, lab.Player{Count: 6, Bot: "romp", Trace: new(false)})
			}
			r := Start(t, s, lab.Options{Game: g, Intercept: f.intercept, Unchecked: true})
			r.RunUntil(1)
			runner := r.NewNPC(XYZ(0, 0, 9))
			r.World().Steer(runner, gait.Input{Move: East})
			r.RunUntil(3)
			r.View(1).OnDespawn(func(e gait.Entity) { t.Errorf("%d despawned", e) })
			f.subject = int64(runner)
			watchFlicker(r, f, runner, c.change == nil)
		})
	}
}

// watchFlicker checks each frame of player 1. Unless every snapshot is sent whole, only the first of each spell is sure to have the runner.
func watchFlicker(r *Run, f *flicker, runner gait.Entity, whole bool) {
	const frame = 1.0 / 60
	var last client.Character
	wasDrawn, returns := true, 0
	r.EveryFrame(20, func() {
		now, drawn := drawnAs(r.Client(1), runner)
		hidden, shown := f.newest(r.Now() - frame)
		laterHidden, _ := f.newest(r.Now())
		switch {
		case drawn == slices.Contains(r.Client(1).Hidden(), runner):
			r.T.Fatalf("at %.3f s, drawn and hidden are both %t", r.Now(), drawn)
		case !drawn && shown > laterHidden:
			r.T.Fatalf("at %.3f s it is not drawn, though tick %d has shown it", r.Now(), shown)
		case !drawn && whole && shown < hidden && int64(last.Tick)+1 < shown && last.Entity != 0:
			r.T.Fatalf("at %.3f s it is not drawn, though it had got only to tick %d of %d", r.Now(), last.Tick, shown)
		case drawn && !now.Extrapolated:
			before := int64(now.Tick) / ticksApart * ticksApart
			if moved := now.Fraction > 0 || int64(now.Tick) > before; f.hiddenAt[before] || moved && f.hiddenAt[before+ticksApart] {
				r.T.Fatalf("at %.3f s it is drawn on its way through a gap, at tick %d", r.Now(), now.Tick)
			}
		}
		if drawn && !wasDrawn {
			returns++
			if now.Cut == last.Cut {
				r.T.Fatalf("at %.3f s it reappears with no cut", r.Now())
			}
		}
		wasDrawn = drawn
		if drawn {
			last = now
		}
	})
	if returns < 10 {
		r.T.Errorf("it reappeared only %d times", returns)
	}
}

func TestShotsAtACharacterThatComesAndGoesAgreeWithTheShootersScreen(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	f, gun := newFlicker(g), gait.NewHitscan(g, "gun", gait.Weapon{Cooldown: time.Millisecond})
	s := Pair(BadLink)
	s.Players[0].Bot, s.Players[0].Area, s.Players[1].Spawn = "weave", 6, new(XYZ(0, 0, 15))
	r := ShootingRange{Run: Start(t, s, lab.Options{Game: g, Unchecked: true}), Gun: gun}
	r.RunUntil(3)
	target := r.Entity(0)
	f.subject = int64(target)
	verdicts, frames, smoothedUntil := map[string]int{}, 0, 0.0
	r.EveryFrame(20, func() {
		frames++
		// After a guess past a lost snapshot, hidden or not, smoothing draws it a little off what the room can rewind to.
		shown, drawn := drawnAs(r.Client(1), target)
		if shown.Extrapolated && !f.hiddenAt[(int64(shown.Tick)/ticksApart+1)*ticksApart] && !f.hiddenAt[int64(shown.Tick)/ticksApart*ticksApart] {
			smoothedUntil = r.Now() + 0.3
		}
		if frames%2 == 0 || drawn && r.Now() < smoothedUntil {
			return
		}
		// At one that is drawn it aims just inside or outside the edge, and at one that is not it aims where that truly is.
		hits := drawn && frames%4 == 1
		aim := r.AimPast(ChestHeight, BodyRadius+0.03)
		if hits {
			aim = r.AimPast(ChestHeight, BodyRadius-0.03)
		} else if !drawn {
			to := r.Character(0).Pos.Add(XYZ(0, ChestHeight, 0)).Sub(r.Client(1).Eye())
			aim = gait.Aim{Yaw: to.Ground().Yaw(), Pitch: math.Atan2(to.Y, to.Ground().Len())}
		}
		gun.Fire(r.View(1), aim).Then(func(shot gait.Shot, err error) {
			verdicts[fmt.Sprint("drawn ", drawn, ", agreed ", err == nil && hits == (shot.Hit.Entity == target))]++
		})
	})
	r.Wait(2)
	t.Log(verdicts)
	if len(verdicts) != 2 || verdicts["drawn true, agreed true"] < 200 || verdicts["drawn false, agreed true"] < 100 {
		t.Errorf("the verdicts are %v", verdicts)
	}
}
