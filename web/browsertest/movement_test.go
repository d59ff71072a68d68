//go:build e2e

package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"
)

const turntable = `game.level.platforms.findIndex(({ name }) => name == "turntable")`

// moveTo walks to a point on the navmesh, and asks again if a stall has ended the walk short of a condition.
func (p *tab) moveTo(point, arrived string) {
	p.t.Helper()
	p.repeat(arrived, p.watch(arrived), func() {
		p.settle(`game.moveTo({ to: ` + point + `, run: true, closest: true })`)
		p.run("globalThis.asked = playground.frame.stats.snapshots")
		p.await("stats.snapshots > asked + 4 && playground.frame.path.length == 0 || " + arrived)
	})
}

// One visit serves for all, since starting the browser is most of the cost.
func TestClickingRidingAndFlying(t *testing.T) {
	t.Parallel()
	p := play(t, "--bots", "0").join()
	p.run(`globalThis.causes = []; void game.on("correction", ({ cause }) => causes.push(cause))`)
	p.await(`playground.frame.others.map(({ kind }) => kind).sort().join() == "npc,prop,prop"`)

	// A click on the ground walks there, along a path that is drawn.
	p.run("playground.devices.look(Math.PI, -0.5)")
	p.await("playground.view.follow.camera.rotation.x < -0.4")
	p.mark()
	p.repeat("a click starts a walk", p.watch("playground.frame.path.length > 0 && playground.view.trail.visible"), func() {
		p.clickMouse(input.MouseButtonRight)
		p.run("globalThis.asked = playground.frame.stats.snapshots")
		p.await("stats.snapshots > asked + 6")
	})
	p.await("gap(own.position, marked) > 1")
	p.expect("game.moveTo({ to: { x: 500, y: 0, z: 0 } })", `"refused"`, `"off-mesh"`)

	// The turntable turns the view with its rider, and is drawn where the frame has it.
	p.moveTo(`playground.frame.platforms[`+turntable+`].position`, "own.platform == "+turntable)
	p.await("playground.frame.path.length == 0")
	p.run(`globalThis.lead = () => playground.devices.yaw - playground.frame.platforms[` + turntable + `].yaw;
		globalThis.boarded = undefined;
		// After a stall the view can be ahead of the frame, so the measure starts again whenever the two part.
		globalThis.steer = () => {
			if (!boarded || Math.cos(lead() - boarded.lead) <= 0.99) boarded = { lead: lead(), yaw: playground.devices.yaw };
		}; steer()`)
	p.await("Math.cos(playground.devices.yaw - boarded.yaw) < 0.7")
	p.run("steer = undefined")
	p.await(`playground.view.platforms.children[` + turntable + `].quaternion.y == playground.frame.platforms[` + turntable + `].rotation.y`)

	// The game's own input fields switch and steer its mode.
	p.tap("KeyG")
	p.press("Space")
	p.await(`own.mode == "fly" && own.latest.mode == "fly" && own.position.y > 2.5`)
	p.release("Space")
	p.tap("KeyG")
	p.await("own.mode == undefined && own.position.y < 0.3")

	// The room's teleport turns the view too.
	p.tapUntil("KeyH", "gap(own.position, { x: 0, y: 0, z: -14 }) < 0.1 && Math.abs(playground.devices.yaw) < 0.01")
	p.expect(`causes.filter((cause) => cause == "diverged")`, "[]")
}

func TestAThinClientWalksAPathOffline(t *testing.T) {
	t.Parallel()
	p := play(t, "--bots", "0").open("?quality=0&offline&thin")
	const goal = "{ x: 0, y: 0, z: -15 }"
	p.moveTo(goal, "gap(own.position, "+goal+") < 0.1")
	p.click("#navmesh")
	p.await(`$("#thin").checked && playground.view.props.getObjectByProperty("type", "LineSegments")`)
}
