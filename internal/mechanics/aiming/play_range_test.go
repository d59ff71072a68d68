package aiming_test

import (
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
)

// The shooter stands at the origin, facing +Z, and the victim behind it.
const shooter, victim = 0, 1

// gallery is a game with both kinds of weapon, tied to the look.
type gallery struct {
	*Run
	scenario lab.Scenario
	options  lab.Options
	handling *gait.Handling
	gun      *gait.Hitscan
	rocket   *gait.Projectile
	riding   *gait.Attachment
	cheat    *cheat
	// spend is the gun's, and hits and blasts are the room's.
	spend        func(*gait.Step) bool
	hits, blasts []gait.Hit
	// frame, if set, is the shooter's code for each of its frames.
	frame func(now time.Duration, c *client.Client)
}

// newGallery takes nil for weapons with no handling.
func newGallery(rules *gait.HandlingRules) *gallery {
	game := gait.NewGame("test", "")
	g := &gallery{riding: gait.NewAttachment(game, "riding"), spend: func(*gait.Step) bool { return true }}
	if rules != nil {
		g.handling = gait.NewHandling(game, "recoil", *rules)
	}
	keep := func(in *[]gait.Hit) func(*gait.Room, gait.Entity, gait.Hit) {
		return func(_ *gait.Room, _ gait.Entity, hit gait.Hit) { *in = append(*in, hit) }
	}
	g.gun = gait.NewHitscan(game, "gun", gait.Weapon{
		Cooldown: 1, AimWithin: 0.01, Handling: g.handling, OnHit: keep(&g.hits), Spend: func(s *gait.Step) bool { return g.spend(s) },
	})
	g.rocket = gait.NewProjectile(game, "rocket", gait.Ballistics{
		Cooldown: 250 * time.Millisecond, Lifetime: time.Second, AimWithin: 0.01, Handling: g.handling, OnHit: keep(&g.blasts),
	})
	g.cheat = world.Use[cheat](world.Open((*world.Game)(game)))
	g.options = lab.Options{Game: game, Bot: func(int) func(time.Duration, *client.Client) error {
		return func(now time.Duration, c *client.Client) error {
			if g.frame != nil {
				g.frame(now, c)
			}
			return nil
		}
	}}
	g.scenario = lab.Scenario{Seconds: 1000, Link: BadLink, Players: []lab.Player{
		{Spawn: Origin, Bot: "game", FPS: 240, Trace: new(false)}, {Spawn: &geom.Vec3{Z: -10}, Trace: new(false)},
	}}
	return g
}

// play runs a test once all have joined, and checks that its recording replays.
func (g *gallery) play(t *testing.T, test func()) {
	t.Helper()
	PlayRecorded(t, g.scenario, g.options, func(r *Run) {
		g.Run = r
		r.RunUntil(2)
		test()
	})
}

// once runs some code in the shooter's next frame.
func (g *gallery) once(do func(now time.Duration, c *client.Client)) {
	g.frame = func(now time.Duration, c *client.Client) {
		g.frame = nil
		do(now, c)
	}
	for g.frame != nil {
		g.Wait(0.002)
	}
}

func look(now time.Duration, c *client.Client, aim gait.Aim) {
	_ = c.SetInput(now, gait.Input{Yaw: aim.Yaw, Pitch: aim.Pitch}) // it is finite
}

// atVictim returns the aim at a height on the victim, as the shooter draws it.
func (g *gallery) atVictim(height float64) gait.Aim {
	pose, _ := g.View(shooter).Pose(g.Entity(victim))
	return gait.AimAt(g.Client(shooter).Eye(), pose.Pos.Add(geom.Vec3{Y: height}))
}

// cheat is a mechanic that, once on, sends shots whatever the look.
type cheat struct{ on bool }

func (c *cheat) StartClient(s *predict.Seat) {
	s.OnAim = append(s.OnAim, func(call *predict.Call, _ predict.Aim) {
		if c.on {
			call.Veto = nil
		}
	})
}
