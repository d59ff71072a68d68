package arena

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

const (
	botSight = 32   // metres
	botError = 0.07 // radians either way
	botTurn  = 8    // the share of the angle to its target that it turns through, per second
)

var botNames = []string{
	"Anvil", "Bolt", "Cinder", "Dynamo", "Ember", "Flint", "Gasket", "Helix", "Ingot", "Jolt", "Kiln", "Lathe", "Magnet", "Nickel", "Onyx", "Piston",
	"Quartz", "Rivet", "Sprocket", "Torque", "Umber", "Valve", "Widget", "Xenon", "Yoke", "Zinc", "Alloy", "Brass", "Cobalt", "Diode", "Flux", "Girder",
}

// Bot plays through a client, so it knows only what a person would.
type Bot struct {
	arena  *Arena
	name   string
	random *rand.Rand

	look, miss gait.Aim
	enemy      gait.Entity
	strafe     float64

	level  *level.Level
	finder *nav.Finder
	goal   geom.Vec3
	path   []geom.Vec3
	// pickups has each as the bot's team last saw it.
	pickups map[gait.Entity]Pickup

	last, nextThought, nextGoal, nextBullet, nextRocket time.Duration
}

// NewBot returns the nth bot, which always makes the same choices.
func (a *Arena) NewBot(n int) *Bot {
	return &Bot{arena: a, name: botNames[n%len(botNames)], random: rand.New(rand.NewPCG(uint64(n), 0))}
}

// Play takes one frame's turn.
func (b *Bot) Play(now time.Duration, c *client.Client) error {
	own, _ := c.Own()
	seconds := min(now-b.last, time.Second/botTurn).Seconds()
	b.last, b.look.Yaw = now, b.look.Yaw+own.Turned
	if own.Dead {
		b.enemy, b.nextGoal = 0, now
		return nil
	}
	if now >= b.nextThought {
		b.think(c, own, now)
	}

	in := b.walk(c, own)
	want := gait.Aim{Yaw: b.look.Yaw}
	if enemy, ok := c.View().Pose(b.enemy); ok && !enemy.Dead {
		want = b.fight(c, enemy.Pos, now)
	} else if in.Move != (geom.Vec2{}) {
		want.Yaw = in.Move.Yaw()
	}
	b.look = gait.Aim{Yaw: geom.LerpAngle(b.look.Yaw, want.Yaw, float64(seconds*botTurn)), Pitch: geom.Lerp(b.look.Pitch, want.Pitch, float64(seconds*botTurn))}
	in.Yaw, in.Pitch = b.look.Yaw, b.look.Pitch
	return c.SetInput(now, in)
}

// think runs about three times a second, which is a bot's reaction time.
func (b *Bot) think(c *client.Client, own client.Character, now time.Duration) {
	b.nextThought = now + time.Duration(250+b.random.IntN(200))*time.Millisecond
	b.miss, b.strafe = gait.Aim{Yaw: b.jitter(botError), Pitch: b.jitter(botError)}, geom.Clamp(b.strafe+b.jitter(1), -1, 1)
	_ = b.arena.Names.Set(c.View(), Name{b.name}) // it fits

	b.enemy = 0
	nearest := float64(botSight)
	for _, other := range c.Others() {
		far := other.Pos.Sub(own.Pos).Len()
		if far < nearest && other.Kind == gait.Player && !other.Dead && !b.arena.teammates(c.View(), own.Entity, other.Entity) {
			if _, hidden := c.Level().Ray(c.Eye(), other.Pos.Add(geom.Vec3{Y: 1.4})); !hidden {
				b.enemy, nearest = other.Entity, far
			}
		}
	}

	if b.level != c.Level() {
		b.pickups = map[gait.Entity]Pickup{}
		b.level, b.finder, b.nextGoal = c.Level(), nav.NewFinder(meshOf(c)), now
	}
	maps.Insert(b.pickups, b.arena.Pickups.All(c.View()))
	if now >= b.nextGoal || len(b.path) == 0 {
		b.goal, b.nextGoal = b.chooseGoal(c, own), now+8*time.Second
	}
	var path nav.Path
	b.finder.Find(&path, nav.Request{From: own.Pos, To: b.goal, Closest: true})
	b.path = path.Points
	if !c.Level().Whole() {
		b.path = []geom.Vec3{own.Pos, b.goal} // a client of a streamed level cannot bake a mesh
	}
}

// chooseGoal picks a pad, a pickup that would help or an enemy: most likely one that is near.
func (b *Bot) chooseGoal(c *client.Client, own client.Character) (goal geom.Vec3) {
	view, least := c.View(), 1e9
	consider := func(pos geom.Vec3) {
		if far := pos.Sub(own.Pos).Len(); far > 3 {
			if cost := float64(far * (1.1 + b.jitter(1))); cost < least {
				goal, least = pos, cost
			}
		}
	}
	for _, m := range c.Level().MarkersNamed("pad") {
		consider(m.Pos)
	}
	for _, other := range c.Others() {
		pickup, seen := b.pickups[other.Entity]
		if seen && pickup.BackAt <= view.Now() && b.arena.wants(view, own.Entity, pickup) || other.Entity == b.enemy {
			consider(other.Pos)
		}
	}
	return goal
}

// walk follows the path, and weaves in a fight where there is floor to do it on.
func (b *Bot) walk(c *client.Client, own client.Character) (in gait.Input) {
	for len(b.path) > 0 && b.path[0].Sub(own.Pos).Ground().Len() < 0.4 {
		b.path = b.path[1:]
	}
	if state, _ := c.Predicted(); len(b.path) == 0 || state.Vel.Y > c.Params().JumpSpeed || state.Drift.Len() > 1 {
		return in // it has arrived, or a jump pad is steering
	}
	in.Move = geom.Heading(b.path[0].Sub(own.Pos).Ground().Yaw())
	if b.enemy != 0 {
		weave := geom.Heading(in.Move.Yaw() + b.strafe)
		ahead := own.Pos.Add(weave.Scale(2).AtHeight(1))
		if _, floor := c.Level().Ray(ahead, ahead.Sub(geom.Vec3{Y: 2})); floor {
			in.Move = weave
		}
		if b.strafe == 1 && len(b.path) == 1 {
			in.Buttons = move.Jump
		}
	}
	return in
}

// fight returns where to look, and fires once the bot has nearly turned that way.
func (b *Bot) fight(c *client.Client, feet geom.Vec3, now time.Duration) gait.Aim {
	ammo, _ := b.arena.Ammo.Get(c.View(), c.View().Self())
	far := feet.Sub(c.Eye()).Len()
	rocket := ammo.Rockets > 0 && now >= b.nextRocket && far > 6 && far < 20
	if !rocket {
		feet.Y += 1.2
	}
	want := gait.AimAt(c.Eye(), feet)
	want.Yaw, want.Pitch = want.Yaw+b.miss.Yaw, want.Pitch+b.miss.Pitch

	switch {
	case geom.Look(want.Yaw, want.Pitch).Dot(geom.Look(b.look.Yaw, b.look.Pitch)) < 0.995:
	case rocket:
		b.arena.Rocket.Fire(c.View(), b.look)
		b.nextRocket = now + 3*rocketCooldown
	case ammo.Bullets > 0 && now >= b.nextBullet:
		b.arena.Rifle.Fire(c.View(), b.look)
		b.nextBullet = now + 3*rifleCooldown/2
	}
	return want
}

func (b *Bot) jitter(reach float64) float64 { return geom.Lerp(-reach, reach, b.random.Float64()) }

// meshes maps each level's hash to a func() *nav.Mesh, so that all bots share one bake.
var meshes sync.Map

func meshOf(c *client.Client) *nav.Mesh {
	bake, _ := meshes.LoadOrStore(c.Level().Hash(), sync.OnceValue(func() *nav.Mesh {
		mesh, _ := nav.Bake(context.Background(), c.Level(), c.Params(), nil) // with none, a bot stands and shoots
		return mesh
	}))
	return bake.(func() *nav.Mesh)()
}
