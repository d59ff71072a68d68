package rewind_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/move"
)

// The players of a carriage.
const runner, shooter, quarry = 0, 1, 2

// carriage is a game with an attachment and both weapons, and three players on the bad link.
type carriage struct {
	*Run
	scenario lab.Scenario
	options  lab.Options
	riding   *gait.Attachment
	gun      *gait.Hitscan
	rocket   *gait.Projectile
	blasts   []gait.Hit
}

func newCarriage(seed int64) *carriage {
	g := gait.NewGame("test", "")
	c := &carriage{options: lab.Options{Game: g}, riding: gait.NewAttachment(g, "riding"), gun: gait.NewHitscan(g, "gun", gait.Weapon{Cooldown: 1})}
	c.rocket = gait.NewProjectile(g, "rocket", gait.Ballistics{OnHit: func(_ *gait.Room, _ gait.Entity, h gait.Hit) { c.blasts = append(c.blasts, h) }})
	c.scenario = lab.Scenario{Seconds: 1000, Seed: seed, Link: BadLink, Players: []lab.Player{
		{Spawn: Origin, Trace: new(false)}, {Spawn: &geom.Vec3{Z: 5}, FPS: 143, Trace: new(false)}, {Spawn: &geom.Vec3{Z: 20}, Trace: new(false)},
	}}
	return c
}

// play runs a test once all have joined, and checks that its recording replays.
func (c *carriage) play(t *testing.T, test func()) {
	PlayRecorded(t, c.scenario, c.options, func(r *Run) {
		c.Run = r
		r.RunUntil(2)
		test()
	})
}

func (c *carriage) attach(child, parent gait.Entity, offset geom.Vec3) {
	Must(c.T, c.riding.Attach(c.World(), child, gait.Mount{Parent: parent, Offset: offset, Yaw: 0.3}))
}

func (c *carriage) runningNPC() gait.Entity {
	npc := c.NewNPC(XYZ(-5, 0, -5))
	c.World().Steer(npc, gait.Input{Move: East, Buttons: move.Run})
	return npc
}

func TestShotsFromAndAtWhatIsCarriedGetTheShootersVerdict(t *testing.T) {
	t.Parallel()
	aloft := XYZ(0.3, 1.9, -0.5)
	onRunner := func(c *carriage) gait.Entity {
		c.attach(c.Entity(shooter), c.Entity(runner), aloft)
		return c.Entity(quarry)
	}
	var all tally
	for _, scene := range []struct {
		name             string
		thin             bool
		delay            time.Duration
		onDeck, blocking bool
		// arrange returns the target.
		arrange func(*carriage) gait.Entity
	}{
		{name: "on a player", arrange: onRunner},
		{name: "with an input delay", delay: client.MaxInputDelay, arrange: onRunner},
		{name: "on foot, with an input delay", delay: client.MaxInputDelay, arrange: func(c *carriage) gait.Entity { return c.Entity(quarry) }},
		{name: "on a player that is predicted", blocking: true, arrange: onRunner},
		{name: "thin", thin: true, arrange: onRunner},
		{name: "on a player on a platform", onDeck: true, arrange: onRunner},
		{name: "on an NPC", arrange: func(c *carriage) gait.Entity {
			c.attach(c.Entity(shooter), c.runningNPC(), aloft)
			return c.Entity(quarry)
		}},
		{name: "on a prop", arrange: func(c *carriage) gait.Entity {
			cart := c.NewProp(*Origin)
			c.World().Launch(cart, XYZ(6, 20, 0))
			c.attach(c.Entity(shooter), cart, aloft)
			return c.Entity(quarry)
		}},
		{name: "on a chain", arrange: func(c *carriage) gait.Entity {
			pole, seat := c.NewProp(*Origin), c.NewProp(*Origin)
			c.attach(pole, c.Entity(runner), aloft)
			c.attach(seat, pole, XYZ(1, 0, 0))
			c.attach(c.Entity(shooter), seat, XYZ(0, 0, 1))
			return c.Entity(quarry)
		}},
		{name: "at a rider", arrange: func(c *carriage) gait.Entity {
			c.attach(c.Entity(quarry), c.Entity(runner), XYZ(2, 1, 0))
			return c.Entity(quarry)
		}},
		{name: "at its own child", arrange: func(c *carriage) gait.Entity {
			c.attach(c.Entity(quarry), c.Entity(shooter), XYZ(2, 0, 1))
			return c.Entity(quarry)
		}},
		{name: "at its own child, while carried", arrange: func(c *carriage) gait.Entity {
			c.attach(c.Entity(quarry), c.Entity(shooter), XYZ(2, 0, 1))
			return onRunner(c)
		}},
	} {
		t.Run(scene.name, func(t *testing.T) {
			var got tally
			for seed := range sweep.Size[int64](1, 10) {
				c, dice := newCarriage(seed), rand.New(rand.NewPCG(uint64(seed), 1))
				for i := range c.scenario.Players {
					c.scenario.Players[i].Bot, c.scenario.Players[i].Area = "romp", 10
				}
				c.scenario.Players[shooter].Thin, c.scenario.Room.Blocking = scene.thin, scene.blocking
				c.delayInput(scene.delay)
				if scene.blocking {
					c.scenario.Players[quarry].Spawn = &geom.Vec3{Z: 40}
				}
				if scene.onDeck {
					c.options.Level = DeckLevel(t, BackAndForth(*Origin, XYZ(40, 0, 0), 12))
					c.scenario.Players[runner] = lab.Player{Spawn: &geom.Vec3{Y: 1}}
				}
				c.play(t, func() {
					target := scene.arrange(c)
					c.Wait(1)
					if pose, _ := c.View(shooter).Pose(c.Entity(runner)); scene.onDeck && pose.Platform == 0 {
						t.Fatal("the runner is not on the platform")
					}
					for range sweep.Size(30, 100) {
						got.fire(c.gun, c.View(shooter), dice, chest(c.View(shooter), target), 0.6)
						c.Wait(0.083)
					}
					c.Wait(1)
				})
			}
			got.want(t, sweep.Size(0.96, 0.995))
			all = tally{all.shots + got.shots, all.hits + got.hits, all.agreed + got.agreed, max(all.apart, got.apart)}
		})
	}
	all.want(t, 0.995)
}

func TestAPlainRewoundCommandSeesFromWhereItsSenderWasCarried(t *testing.T) {
	t.Parallel()
	c := newCarriage(1)
	var eye geom.Vec3
	look := gait.NewCommand[gait.None, gait.None](c.options.Game, "look", gait.Rewound())
	look.Handle(func(_ *gait.Room, call gait.Call[gait.None]) (gait.None, error) {
		eye = call.Sight().Eye()
		return gait.None{}, nil
	})
	c.play(t, func() {
		c.attach(c.Entity(shooter), c.Entity(runner), XYZ(0, 1, 0))
		c.MustDo(RunEast(0))
		c.Wait(2)
		drawn := c.Client(shooter).Eye()
		look.Send(c.View(shooter), gait.None{})
		c.Wait(1)
		if eye.Sub(drawn).Len() > 0.001 {
			t.Errorf("it drew its eye at %v, and the room had it at %v", drawn, eye)
		}
	})
}

func TestARidersRocketLeavesFromWhereItIsDrawnAndPassesItsCarrier(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(10) {
		c := newCarriage(seed)
		c.play(t, func() {
			c.attach(c.Entity(shooter), c.Entity(runner), XYZ(0, 0, 0))
			c.MustDo(RunEast(0))
			c.Wait(2)
			from, eye, aim := c.Now(), c.Client(shooter).Eye(), gait.Aim{Yaw: math.Pi / 2, Pitch: -0.1}
			c.rocket.Fire(c.View(shooter), aim)
			c.Wait(0.03)
			if drawn := slices.Collect(c.rocket.Flying(c.View(shooter))); len(drawn) != 1 || drawn[0].Pos.Sub(eye).Len() > 0.5 {
				t.Errorf("seed %d: from %v, it is drawn as %+v", seed, eye, drawn)
			}
			c.Wait(2)
			floor := eye.Add(geom.Look(aim.Yaw, aim.Pitch).Scale(eye.Y/math.Sin(0.1) - 0.05))
			if len(c.blasts) != 1 || c.blasts[0].Entity != 0 || c.blasts[0].Point.Sub(floor).Len() > 0.03 {
				t.Errorf("seed %d: it ended as %+v, and not at %v", seed, c.blasts, floor)
			}
			c.WantNoCorrection(from)
		})
	}
}

func TestANamedEyeIsBelievedOnlyNearTheRoomsAndNeverThroughAWall(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		attached bool
		lie      geom.Vec3
		want     float64
	}{
		"a little":       {true, XYZ(0, 0, 0.3), 0.3},
		"a long way":     {true, XYZ(0, 0, 30), 0.5},
		"through a wall": {true, XYZ(0.45, 0, 0), 0},
		"on foot":        {false, XYZ(0, 0, 0.3), 0},
	} {
		c := newCarriage(1)
		forge := newForger(c.options.Game)
		c.options.Level = SquareFloor(t, 40, [2]geom.Vec3{{X: 0.42, Z: -9}, {X: 0.42, Y: 9, Z: 9}})
		c.play(t, func() {
			if test.attached {
				c.attach(c.Entity(shooter), c.Entity(runner), XYZ(0, 1, 0))
			}
			c.Wait(1)
			eye := c.Client(shooter).Eye()
			forge.alter = func(claim *world.Claim) { claim.NameEye(eye.Add(test.lie)) }
			var shot gait.Shot
			c.gun.Fire(c.View(shooter), gait.Aim{}).Then(func(s gait.Shot, _ error) { shot = s })
			c.rocket.Fire(c.View(shooter), gait.Aim{Pitch: -math.Pi / 2})
			c.Wait(1)
			if math.Abs(shot.From.Sub(eye).Len()-test.want) > 0.02 || math.Abs(c.blasts[0].Point.Sub(eye).Ground().Len()-test.want) > 0.02 {
				t.Errorf("%s: from %v, the shot left %v and the rocket fell on %v", name, eye, shot.From, c.blasts)
			}
		})
	}
}
