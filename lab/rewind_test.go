package lab_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
)

// The default hit shape.
const (
	bodyRadius, headRadius = 0.4, 0.18
	chest, head            = 0.8, 1.62
)

// gallery is a shooter, player 1, and a target, player 0.
type gallery struct {
	*run
	gun *gait.Hitscan
}

func newGallery(t *testing.T, s lab.Scenario, w gait.Weapon, options ...lab.Options) gallery {
	o := append(options, lab.Options{})[0]
	o.Game = gait.NewGame("test", "")
	gun := gait.NewHitscan(o.Game, "gun", w)
	r := start(t, s, o)
	r.RunUntil(3)
	return gallery{r, gun}
}

// graze returns the aim that passes a point, at a height on the drawn target, at a distance to one side.
func (g gallery) graze(height, aside float64) gait.Aim {
	pose, _ := g.view(1).Pose(g.entity(0))
	to := pose.Pos.Add(geom.Vec3{Y: height}).Sub(g.view(1).Sight().Eye())
	flat := to.Ground().Len()
	return gait.Aim{Yaw: to.Ground().Yaw() + math.Asin(aside/flat), Pitch: math.Atan2(to.Y, math.Sqrt(flat*flat-aside*aside))}
}

// shoot fires, waits, and returns the room's verdict.
func (g gallery) shoot(aim gait.Aim) (verdict string) {
	g.gun.Fire(g.view(1), aim).Then(func(shot gait.Shot, err error) {
		switch {
		case err != nil:
			verdict = err.Error()
		case shot.Hit.Head:
			verdict = "head"
		case shot.Hit.Entity == g.entity(0):
			verdict = "body"
		default:
			verdict = "miss"
		}
	})
	for verdict == "" {
		g.wait(0.0371)
	}
	return verdict
}

func TestShotsHitExactlyWhatTheShooterDrew(t *testing.T) {
	for _, rtt := range []float64{0, 0.05, 0.123, 0.25} {
		for _, authority := range []string{"predicted", "owner"} {
			t.Run(fmt.Sprint(rtt, authority), func(t *testing.T) {
				// Both run, at 10 m/s, and frames fall between ticks.
				s := pair(lab.Link{RTT: rtt}, runEast(1), lab.Action{Time: 1, Player: 1, Do: "move", Dir: geom.Vec2{X: 1, Y: 0.02}, Run: true})
				s.Move = params(func(p *move.Params) { p.RunSpeed = 10 })
				s.Players[1].FPS, s.Players[1].Spawn = 143, &geom.Vec3{Z: 15}
				s.Players[0].Authority, s.Players[1].Authority = authority, authority
				g := newGallery(t, s, gait.Weapon{})
				for range 8 {
					for _, side := range []float64{-1, 1} {
						for _, shot := range []struct {
							height, aside float64
							want          string
						}{
							{chest, bodyRadius - 0.02, "body"}, {chest, bodyRadius + 0.02, "miss"},
							{head, headRadius - 0.02, "head"}, {head, headRadius + 0.02, "miss"},
						} {
							g.wait(0.1)
							if got := g.shoot(g.graze(shot.height, side*shot.aside)); got != shot.want {
								t.Errorf("at %.2f s, %+v to side %g: %s", g.Now(), shot, side, got)
							}
						}
					}
				}
				g.wantNoCorrection(0)
			})
		}
	}
}

func TestNothingIsHitAlongATeleport(t *testing.T) {
	s := pair(clean)
	s.Players[1].Spawn = &geom.Vec3{X: 2, Z: 10}
	g := newGallery(t, s, gait.Weapon{Cooldown: time.Millisecond})
	var got results
	for i := range 40 {
		if i == 10 {
			g.do(lab.Action{Do: "teleport", To: &geom.Vec3{X: 4}})
		}
		g.gun.Fire(g.view(1), gait.Aim{Yaw: math.Pi, Pitch: -0.08}).Then(func(shot gait.Shot, err error) {
			if got = append(got, ""); err != nil || shot.Hit.Entity != 0 {
				t.Errorf("shot %d: %+v, %v", i, shot, err)
			}
		})
		g.wait(1.0 / 30)
	}
	if g.wait(1); len(got) != 40 || g.shoot(g.graze(chest, 0)) != "body" {
		t.Errorf("%d results, or the target cannot be hit in its new place", len(got))
	}
}

func TestWallsAndReachStopAShot(t *testing.T) {
	s := pair(bad)
	s.Players[0].Spawn, s.Players[1].Spawn = &geom.Vec3{X: 20, Z: -5}, &geom.Vec3{Z: -5}
	g := newGallery(t, s, gait.Weapon{}, walled(t))
	if got := g.shoot(g.graze(chest, 0)); got != "miss" {
		t.Errorf("through a wall: %s", got)
	}
	g.do(lab.Action{Do: "teleport", To: &geom.Vec3{X: -101, Z: -5}})
	if g.wait(1); g.shoot(g.graze(chest, 0)) != "miss" {
		t.Error("it was hit out of reach")
	}
}

func TestTargetsAreRewoundOnlySoFar(t *testing.T) {
	// At 600 ms the shooter draws the target about 750 ms before the room runs the shot.
	for _, test := range []struct {
		maxRewind time.Duration
		trust     bool
		want      string
	}{{0, false, "miss"}, {time.Second, false, "body"}, {0, true, "body"}} {
		s := pair(lab.Link{RTT: 0.6}, runEast(0))
		s.Room.MaxRewind, s.Players[1].Spawn = test.maxRewind, &geom.Vec3{X: 20, Z: 30}
		g := newGallery(t, s, gait.Weapon{TrustClient: test.trust})
		if got := g.shoot(g.graze(chest, 0)); got != test.want {
			t.Errorf("%+v: %s", test, got)
		}
	}
}

func TestTheShooterHearsAtOnceAndOthersGetTheVerdict(t *testing.T) {
	hits := 0
	g := newGallery(t, pair(bad), gait.Weapon{OnHit: func(*gait.Room, gait.Entity, gait.Hit) { hits++ }})
	var heard [2][]float64
	for player := range heard {
		g.gun.Listen(g.view(player), func(shooter gait.Entity, shot gait.Shot) {
			if heard[player] = append(heard[player], g.Now()-3); shooter != g.entity(1) || shot.Hit.Entity != g.entity(0) || !shot.Hit.Head {
				t.Errorf("player %d heard of %+v by %d", player, shot, shooter)
			}
		})
	}
	var got results
	g.gun.Fire(g.view(1), g.graze(head, 0))
	collect(&got, g.gun.Fire(g.view(1), g.graze(head, 0)))
	g.wait(2)
	got.want(t, "cooling down")
	if len(heard[0]) != 1 || len(heard[1]) != 1 || heard[1][0] > 2.0/60+1e-6 || hits != 1 {
		t.Errorf("%d hits; the target heard at %v and the shooter at %v", hits, heard[0], heard[1])
	}
}

func TestARewoundOverlapFindsWhatWasDrawnInACrowd(t *testing.T) {
	g := gait.NewGame("test", "")
	around := func(s *gait.Sight) (found count) {
		for _, hit := range s.Overlap(s.Eye(), 4) {
			found.N += 1 << hit.Entity
		}
		return found
	}
	stomp := gait.NewCommand[gait.None, count](g, "stomp", gait.Rewound())
	stomp.Handle(func(_ *gait.Room, c gait.Call[gait.None]) (count, error) { return around(c.Sight()), nil })
	r := begin(t, g, bad, lab.Player{Spawn: origin}, lab.Player{Count: 12, Bot: "weave", Spawn: origin, Area: 12, Trace: new(false)})
	agreed, present := 0, 0
	for range 200 {
		drawn := around(r.view(0).Sight())
		stomp.Send(r.view(0), gait.None{}).Then(func(got count, _ error) {
			if got == drawn {
				agreed++
			}
		})
		if r.wait(0.2); around(r.world().Sight(r.entity(0))) == drawn {
			present++
		}
	}
	// Only four characters are placed exactly; the rest go by the tick drawn.
	if r.wait(1); agreed < 190 || present > 60 {
		t.Errorf("of 200, %d agreed with the screen, as would %d without rewinding", agreed, present)
	}
}

func TestAShotAimedBeforeARespawnIsNotFiredFromTheSpawn(t *testing.T) {
	g := newGallery(t, pair(bad), gait.Weapon{})
	g.world().GiveToOwner(g.entity(1), nil)
	if got := g.shoot(g.graze(chest, 0)); got != "body" {
		t.Errorf("across a handover: %s", got)
	}
	g.world().Respawn(g.entity(1))
	if got := g.shoot(g.graze(chest, 0)); got != "late" {
		t.Errorf("across a respawn: %s", got)
	}
	if g.wait(1); g.shoot(g.graze(chest, 0)) != "body" || !g.Result().OK {
		t.Errorf("afterwards it cannot hit: %v", g.Result().Problems)
	}
}

func TestAShotAtAnOldLifeDoesNotHurtTheNewOne(t *testing.T) {
	g := newGallery(t, pair(bad), gait.Weapon{})
	g.world().Respawn(g.entity(0))
	if got := g.shoot(g.graze(chest, 0)); got != "miss" {
		t.Errorf("got %s", got)
	}
	if g.wait(1); g.shoot(g.graze(chest, 0)) != "body" {
		t.Error("the new life cannot be hit")
	}
}
