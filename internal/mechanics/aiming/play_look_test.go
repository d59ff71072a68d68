package aiming_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestAPlayerWhoFacesAwayCannotFireBehind(t *testing.T) {
	t.Parallel()
	g := newGallery(nil)
	g.play(t, func() {
		var got Results
		fire := func(time.Duration, *client.Client) {
			Collect(&got, g.gun.Fire(g.View(shooter), g.atVictim(HeadHeight)))
			Collect(&got, g.rocket.Fire(g.View(shooter), g.atVictim(HeadHeight)))
		}
		g.once(fire)
		g.Wait(0.5)
		// A look that was dropped a while ago does not count either.
		g.once(func(now time.Duration, c *client.Client) { look(now, c, g.atVictim(HeadHeight)) })
		g.once(func(now time.Duration, c *client.Client) { look(now, c, gait.Aim{}) })
		g.Wait(0.3)
		g.once(fire)
		g.Wait(1)
		got.Want(t, "not looking", "not looking", "not looking", "not looking")
		if len(g.hits)+len(g.blasts) != 0 {
			t.Errorf("the room had hits %v and blasts %v", g.hits, g.blasts)
		}
		g.WantNoCorrection(2)
	})
}

func TestAnHonestFlickIsNeverRefused(t *testing.T) {
	t.Parallel()
	player := func(change func(*lab.Player)) func(*gallery) {
		return func(g *gallery) { change(&g.scenario.Players[shooter]) }
	}
	for name, scene := range map[string]struct {
		before, after func(*gallery)
		ownPhysics    bool
	}{
		"predicted":           {},
		"on an awful link":    {before: func(g *gallery) { g.scenario.Link = AwfulLink }},
		"with an input delay": {before: player(func(p *lab.Player) { p.InputDelay = 0.1 })},
		"thin":                {before: player(func(p *lab.Player) { p.Thin = true })},
		"an owner":            {before: player(func(p *lab.Player) { p.Authority = "owner" })},
		"with its own physics": {ownPhysics: true, before: player(func(p *lab.Player) {
			p.Authority, p.OwnPhysics = "owner", true
		})},
		"in a group": {before: func(g *gallery) {
			g.scenario.Room.Blocking, g.scenario.Players[victim].Spawn = true, &geom.Vec3{Z: -1}
		}},
		"on a turntable": {before: func(g *gallery) {
			deck := level.Platform{Name: "deck", Triangles: Box(XYZ(-5, 0, -5), XYZ(5, 0.3, 5)), Path: OneSecondTo(*Origin, 2*math.Pi)}
			g.options.Level, g.scenario.Players[shooter].Spawn = OnWideFloor(t, level.Source{Platforms: []level.Platform{deck}}), &geom.Vec3{X: 1, Y: 1}
		}},
		"attached": {after: func(g *gallery) {
			npc := g.NewNPC(XYZ(5, 0, 5))
			g.World().Steer(npc, gait.Input{Move: East, Yaw: 2, Buttons: move.Run})
			Must(g.T, g.riding.Attach(g.World(), g.Entity(shooter), gait.Mount{Parent: npc, Offset: XYZ(0, 2, 0), Yaw: 1}))
			g.Wait(1)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, dice := newGallery(nil), rand.New(rand.NewPCG(1, 2))
			if scene.before != nil {
				scene.before(g)
			}
			g.play(t, func() {
				if scene.after != nil {
					scene.after(g)
				}
				fired, accepted := 0, 0
				// The look jumps anywhere in each frame, four times a tick.
				g.frame = func(now time.Duration, c *client.Client) {
					aim := gait.Aim{Yaw: 6 * (dice.Float64() - 0.5), Pitch: 3 * (dice.Float64() - 0.5)}
					turn := func() {
						if own, _ := c.Own(); scene.ownPhysics {
							own.Yaw, own.Pitch = aim.Yaw, aim.Pitch
							Must(t, c.SetPose(now, own.Pose))
						} else {
							look(now, c, aim)
						}
					}
					defer turn()
					if dice.IntN(2) == 0 {
						turn()
					}
					if dice.IntN(24) == 0 {
						fired++
						g.gun.Fire(c.View(), aim).Then(func(_ gait.Shot, err error) {
							if err == nil {
								accepted++
							} else {
								t.Errorf("at %.2f s: %v", g.Now(), err)
							}
						})
					}
				}
				g.Wait(sweep.Size(4.0, 100))
				g.frame = nil
				g.Wait(2)
				t.Logf("%d of %d accepted", accepted, fired)
				if accepted != fired || fired < 20 {
					t.Fail()
				}
			})
		})
	}
}

func TestEveryShotBehindTheBackIsSeenAsATurn(t *testing.T) {
	t.Parallel()
	behind := func(g *gallery, _ time.Duration, c *client.Client) { g.gun.Fire(c.View(), g.atVictim(HeadHeight)) }
	for name, scene := range map[string]struct {
		before func(*gallery)
		fire   func(*gallery, time.Duration, *client.Client)
	}{
		"with no look at all": {fire: behind},
		"with a look that no tick has": {fire: func(g *gallery, now time.Duration, c *client.Client) {
			g.cheat.on = false
			look(now, c, g.atVictim(HeadHeight))
			behind(g, now, c)
			look(now, c, gait.Aim{})
		}},
		"between two shots ahead": {fire: func(g *gallery, now time.Duration, c *client.Client) {
			g.gun.Fire(c.View(), gait.Aim{})
			behind(g, now, c)
			g.rocket.Fire(c.View(), gait.Aim{})
		}},
		"over the head": {fire: func(g *gallery, _ time.Duration, c *client.Client) { g.gun.Fire(c.View(), gait.Aim{Pitch: 3.14}) }},
		"and then silent": {fire: func(g *gallery, now time.Duration, c *client.Client) {
			behind(g, now, c)
			g.MustDo(lab.Action{Time: g.Now() + 0.04, Do: "outage", Player: shooter, Way: "up", Seconds: 0.2})
		}, before: func(g *gallery) { g.scenario.Link = CleanLink }},
		"by an owner":      {fire: behind, before: func(g *gallery) { g.scenario.Players[shooter].Authority = "owner" }},
		"by a thin client": {fire: behind, before: func(g *gallery) { g.scenario.Players[shooter].Thin = true }},
		"by a neighbour that is predicted": {fire: behind, before: func(g *gallery) {
			g.scenario.Room.Blocking, g.scenario.Players[victim].Spawn = true, &geom.Vec3{Z: -1}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := newGallery(nil)
			g.scenario.Players[shooter].FPS = 60
			if scene.before != nil {
				scene.before(g)
			}
			g.play(t, func() {
				g.cheat.on = true
				// When two of the three snapshots are lost, the full turn falls between two frames.
				shots, held, least := sweep.Size(6, 200), 0, math.Pi
				for range shots {
					g.once(func(now time.Duration, c *client.Client) { scene.fire(g, now, c) })
					frames, widest, turn := 0, 0.0, 0.0
					g.EveryFrame(1.017, func() {
						pose, _ := g.View(victim).Pose(g.Entity(shooter))
						turn = math.Abs(pose.Yaw)
						if widest = max(widest, turn); turn > math.Pi-0.15 {
							frames++
						}
					})
					if held, least = held+min(frames/2, 1), min(least, widest); turn > 0.02 {
						t.Errorf("it was left facing %.2f", turn)
					}
				}
				t.Logf("%d of %d half turns were drawn in full for two frames or more, and the least was drawn as %.0f°", held, shots, geom.Degrees(least))
				if held*100 < shots*98 || least < geom.Radians(135) || len(g.hits) != shots {
					t.Errorf("there were %d hits", len(g.hits))
				}
			})
		})
	}
}

func TestATrackingShooterIsShownCloseToItsLook(t *testing.T) {
	t.Parallel()
	g := newGallery(nil)
	g.scenario.Link = CleanLink
	g.play(t, func() {
		const speed = 0.5 // radians a second
		frames := 0
		g.frame = func(now time.Duration, c *client.Client) {
			aim := gait.Aim{Yaw: geom.WrapAngle(speed * (g.Now() - 2))}
			look(now, c, aim)
			if frames%24 == 0 {
				g.gun.Fire(c.View(), aim)
			}
			frames++
		}
		g.Wait(1)
		last, _ := g.View(victim).Pose(g.Entity(shooter))
		g.EveryFrame(3, func() {
			pose, _ := g.View(victim).Pose(g.Entity(shooter))
			if step, lag := pose.Yaw-last.Yaw, speed*(g.Now()-2)-pose.Yaw; step < -1e-9 || step > 4*speed/60 || lag > speed*0.4 {
				t.Fatalf("at %.2f s it turned by %.3f in a frame, and was %.3f behind", g.Now(), step, lag)
			}
			last = pose
		})
	})
}

func TestSpendGetsTheAimOnBothEnds(t *testing.T) {
	t.Parallel()
	g := newGallery(&gait.HandlingRules{Spread: 0.1, Kick: 0.1})
	want, calls := gait.Aim{Yaw: 2, Pitch: -0.5}, 0
	g.spend = func(s *gait.Step) bool {
		calls++
		if got := s.Aim(); math.Abs(got.Yaw-want.Yaw)+math.Abs(got.Pitch-want.Pitch) > 1e-5 || math.Abs(s.Facing().Yaw()-want.Yaw) > 1e-5 {
			t.Errorf("the aim is %v, and the facing %v", got, s.Facing().Yaw())
		}
		return true
	}
	g.play(t, func() {
		g.cheat.on = true
		var got Results
		Collect(&got, g.gun.Fire(g.View(shooter), want))
		g.Wait(1)
		if len(got) != 1 || calls < 2 {
			t.Errorf("it ran %d times", calls)
		}
	})
}
