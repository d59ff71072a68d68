//go:build e2e

package browsertest

import (
	"errors"
	"math"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/examples/arena"
	arenaapp "github.com/gaitnet/gait/examples/arena/app"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

const dummyName = "<img src=x><b>Dummy"

// dummy is an enemy that stands still, until it is told to leave, or to shoot until the player is dead.
type dummy struct {
	shoots, leaves atomic.Bool
	entity         atomic.Int64
}

// joinDuel joins a round against a dummy, which the player spawns facing. A round ends only when that leaves.
func joinDuel(t *testing.T, b browser) (*tab, *dummy) {
	t.Helper()
	app, game, d := arenaapp.App(), arena.New(), new(dummy)
	app.Room.Spawn = func(s *room.Session) (level.Spawn, bool) {
		d.entity.CompareAndSwap(0, int64(s.Entity()))
		if d.entity.Load() == int64(s.Entity()) {
			return level.Spawn{Pos: geom.Vec3{X: 4, Z: -33}, Yaw: -math.Pi / 2}, true
		}
		return level.Spawn{Pos: geom.Vec3{X: -4, Z: -33}, Yaw: math.Pi / 2}, true
	}
	app.Bot = func(int) cli.Bot {
		return func(now time.Duration, c *client.Client) error {
			for _, other := range c.Others() {
				if other.Kind == gait.Player && other.Dead {
					d.shoots.Store(false)
				} else if other.Kind == gait.Player && d.shoots.Load() {
					aim := gait.AimAt(c.Eye(), other.Pos.Add(geom.Vec3{Y: 1}))
					_ = c.SetInput(now, gait.Input{Yaw: aim.Yaw, Pitch: aim.Pitch}) // a shot must go the way that it looks
					game.Rifle.Fire(c.View(), aim)
				}
			}
			if d.leaves.Load() {
				return errors.New("the test sent it away")
			}
			return game.Names.Set(c.View(), arena.Name{Text: dummyName})
		}
	}
	s := b.play(t, app, "--bots", "1", "--options", "lobby=1s,countdown=2s,round=1h,scores=4s")
	waitUntil(t, "the dummy has joined", func() bool { return d.entity.Load() != 0 })
	p := s.open("?quality=0&name=Ada")
	p.await(`game.get("match", 1)?.phase == 2 && other`)
	p.run(`globalThis.hits = []; game.listen("hurt", ({ by, cause }) => by == game.self && hits.push(cause))`)
	return p, d
}

// aimAtDummy looks at a height over its feet.
func (p *tab) aimAtDummy(height string) {
	p.t.Helper()
	p.rest()
	p.run(`look(({ eye, other: { position: to } }) => playground.devices.look(
		Math.atan2(to.x - eye.x, to.z - eye.z), Math.atan2(to.y + ` + height + ` - eye.y, Math.hypot(to.x - eye.x, to.z - eye.z))))`)
}

func TestAnArenaMatchIsPlayedWithKeyboardAndMouse(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, playArenaMatch)
}

func playArenaMatch(t *testing.T, b browser) {
	p, dummy := joinDuel(t, b)
	p.repeat("the pointer is locked", "document.pointerLockElement != null", func() { p.clickMouse(input.MouseButtonLeft) })
	p.mark()
	p.repeat("it has moved", p.watch("own.position.x > marked.x + 0.3"), func() { p.tap("KeyW") })

	marked := p.watch(`$("#marker").getAnimations().length > 0`)
	flew := p.watch("playground.frame.flights.some(({ by }) => by == game.self)")
	fed := p.watch(`$("#feed li:last-child .name:last-child")?.textContent == "` + dummyName + `" && !$("#hud img")`)
	shoot := func(button input.MouseButton, height string) func() {
		return func() {
			p.await("!other.dead")
			p.aimAtDummy(height)
			p.clickMouse(button)
			time.Sleep(time.Second)
		}
	}
	p.repeat("a headshot lands, and is marked", "hits.includes(1) && "+marked, shoot(input.MouseButtonLeft, "1.6"))
	p.repeat("a rocket flies, and hurts", "hits.includes(2) && "+flew, shoot(input.MouseButtonRight, "0.5"))
	p.repeat("the feed has the dummy's name as text", fed, shoot(input.MouseButtonLeft, "1.6"))
	p.await(`$("#blue").textContent > 0 && $("#rockets").textContent < 2`)
	if !p.now(`game.get("health").points > 0 && game.get("health", other.entity) === undefined`) {
		t.Error("the page lacks its own health, or has an enemy's")
	}

	killed := p.watch(`own.dead && !playground.director.firstPerson && $("#headline").textContent == "Killed by ` + dummyName + `"`)
	// A page that stalls can miss a whole death.
	p.repeat("the page shows who killed it", killed, func() {
		dummy.shoots.Store(true)
		waitUntil(t, "the dummy has killed the player", func() bool { return !dummy.shoots.Load() })
		p.screenshot("dead")
		p.run("globalThis.killedAt = playground.frame.stats.snapshots")
		p.await(`stats.snapshots > killedAt + 20 && !own.dead && $("#health").textContent == "100"`)
	})

	p.run("globalThis.firstLevel = game.level.hash")
	scores := p.watch(`/wins|draw/.test($("#headline").textContent) && !$("#board").hidden && /^Ada[1-9][1-9]$/.test($("#board .own").closest("tr").textContent)`)
	dummy.leaves.Store(true)
	p.poll("the scores are shown", scores)
	p.await(`game.level.hash != firstLevel && playground.view.follow.level == game.level && $("#subline").textContent == "Waiting for another player"`)
	p.rest()
	p.mark()
	p.repeat("it moves on the new level", p.watch("gap(own.latest.position, marked) > 0.3"), func() { p.tap("KeyW") })
}

// finger puts one down on an element's middle, drags it, and lifts it once a condition has held.
func (p *tab) finger(element string, right, down float64, until string) {
	p.t.Helper()
	at := value[[2]float64](p, `((box) => [box.x + box.width / 2, box.y + box.height / 2])(`+element+`.getBoundingClientRect())`)
	p.touch(input.DispatchTouchEventTypeTouchStart, input.TouchPoint{X: at[0], Y: at[1]})
	p.touch(input.DispatchTouchEventTypeTouchMove, input.TouchPoint{X: at[0] + right, Y: at[1] + down})
	p.await(until)
	p.touch(input.DispatchTouchEventTypeTouchEnd)
}

func TestTheArenaIsPlayedByTouchAndByGamepad(t *testing.T) {
	t.Parallel()
	p, _ := joinDuel(t, inChromium)
	p.run(`globalThis.pad = { mapping: "standard", connected: true, timestamp: 0, axes: [0, 0, 0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
		navigator.getGamepads = () => [pad];
		dispatchEvent(new Event("gamepadconnected"))`)
	// The page lets go by itself, since a slow machine would hold on for too long.
	hold := func(control, value, until string) {
		p.run(control + " = " + value + "; globalThis.steer = () => { if (look(" + frameScope + until + ")) { " + control + " = 0; steer = undefined } }")
		p.poll(until, "!steer")
	}
	p.mark()
	p.run("playground.devices.look(0, 1)")
	hold("pad.axes[3]", "1", "own.pitch < 0.5")
	hold("pad.axes[1]", "-1", "own.position.z > marked.z + 0.3")
	hold("pad.buttons[0].pressed", "true", `own.locomotion == "air"`)
	p.run(`playground.devices.look(0, 1); globalThis.fired = []; game.listen("rifle", (_, by) => fired.push(by))`)
	hold("pad.buttons[7].pressed", "true", "fired.includes(game.self)")
	hold("pad.buttons[6].pressed", "true", `game.get("ammo").rockets < 2`)

	if _, err := chromedp.Call(p.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	button := func(label string) string {
		return `[...document.querySelectorAll(".gait-button")].find((b) => b.textContent == "` + label + `")`
	}
	p.run("playground.devices.look(0, 0); hits = []")
	p.finger(`$("#view")`, 0, 40, "own.pitch < -0.1")
	p.mark()
	p.finger(`$(".gait-stick")`, 0, 40, "own.position.z < marked.z - 0.3")
	p.aimAtDummy("1")
	p.finger(button("Fire"), 0, 0, "hits.includes(0)")
	p.run("playground.devices.look(0, 1)")
	p.finger(button("Rocket"), 0, 0, `game.get("ammo").rockets == 0`)
	p.screenshot("touch")
	p.finger(button("Scores"), 0, 0, `!$("#board").hidden`)
}

func TestASpectatorFollowsTheArenasBotsAndGetsNoTeamsHealth(t *testing.T) {
	t.Parallel()
	s := inChromium.play(t, arenaapp.App(), "--bots", "4", "--seats", "4", "--spectator-delay", "2", "--options", "lobby=1s,countdown=1s")
	p := s.open("?quality=0&spectate")
	p.await(`others.length == 4 && game.all("name").every(([, { text }]) => text)`)
	for _, nth := range []string{"0", "1"} {
		p.tap("KeyF")
		p.await(`gap(playground.view.follow.position, others[` + nth + `].position) < 7 && others[` + nth + `].locomotion != "idle" &&
			$("#subline").textContent == "Following " + game.get("name", others[` + nth + `].entity).text`)
	}
	p.await(`$("#feed li")`)
	if !p.now(`game.all("health").length == 0 && game.all("fighter").length == 4`) {
		t.Error("the spectator has somebody's health, or is on a team")
	}
	p.tap("KeyE")
	p.mark()
	p.press("Space")
	p.await("playground.view.follow.position.y > marked.y + 4")
	p.drawsAPicture()
}

func TestTheArenaMarksShotsThatAreOnlyHeard(t *testing.T) {
	t.Parallel()
	app, game := arenaapp.App(), arena.New()
	wall := geom.Box{Min: geom.Vec3{X: -60, Y: -1, Z: -3}, Max: geom.Vec3{X: 60, Y: 12, Z: 3}}
	floor := geom.Box{Min: geom.Vec3{X: -40, Y: -1, Z: -40}, Max: geom.Vec3{X: 40, Z: 40}}
	app.Levels, app.Level = nil, cli.Level{Source: func() level.Source {
		return level.Source{
			Triangles: append(level.Cuboid(wall), level.Cuboid(floor)...),
			Spawns:    []level.Spawn{{Pos: geom.Vec3{X: 9, Z: -14}}, {Pos: geom.Vec3{Z: 14}, Yaw: math.Pi}},
		}
	}}
	app.Bot = func(int) cli.Bot {
		return func(_ time.Duration, c *client.Client) error {
			own, _ := c.Own()
			game.Rifle.Fire(c.View(), gait.Aim{Yaw: own.Yaw})
			return nil
		}
	}
	p := inChromium.play(t, app, "--bots", "1", "--options", "lobby=1h").open("?quality=0")
	p.run(`globalThis.cells = new Set(); game.hear("rifle", (_shot, _by, sound) => cells.add(sound?.cell))`)
	marked := p.watch(`$("#noises > div") && game.all("fighter").length == 2 && others.length == 0`)
	p.poll("a shot is heard through a wall", "cells.has(8) && "+marked)
	p.screenshot("heard")
}
