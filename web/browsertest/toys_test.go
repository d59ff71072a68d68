//go:build e2e

package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const (
	ball  = `playground.frame.bodies.find(({ kind }) => kind == "ball")`
	crate = `playground.frame.bodies.find(({ kind }) => kind == "crate")`
	held  = `playground.frame.bodies.some(({ holder }) => holder == own.entity)`
)

func TestAPlayerKicksTheBallAndThrowsACrate(t *testing.T) {
	t.Parallel()
	s := play(t, "--bots", "0")
	for name, query := range map[string]string{"online": "", "offline": "&offline"} {
		t.Run(name, func(t *testing.T) {
			p := s.open("?quality=0" + query)
			p.t = t
			defer p.run("game.close()")
			if name == "online" {
				p.click(`[data-rtt="150"]`)
			}
			p.await(`playground.solids.meshes.children.length == 4 && ` + ball + `.asleep`)
			p.drawsAPicture()
			p.screenshot("arrival")
			p.run(`globalThis.bounces = 0; game.listen("ball-impact", ({ speed }) => { bounces += speed > 1 })`)

			// The room's paths go round the fountain, and never overshoot into the ball.
			p.moveTo("{ x: 2.5, y: 0, z: 4 }", "gap(own.position, { x: 2.5, y: 0, z: 4 }) < 0.3")
			p.moveTo("{ x: 2.5, y: 0, z: 6.5 }", "own.position.z > 6.3")
			p.run("playground.devices.look(-Math.PI / 2, -0.17)")
			p.click("#ghost")
			p.await(ball + `.predicted && playground.solids.marks.get(` + ball + `.key) && !$('[data-for="toy"]').hidden`)
			p.screenshot("ball")
			p.run("globalThis.from = " + ball + ".position")
			p.tapUntil("KeyX", "gap("+ball+".position, from) > 1")
			p.await(`bounces > 0 && gap(playground.solids.meshes.get(` + ball + `.key).position, from) > 1.5`)

			if _, err := chromedp.Call(p.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}); err != nil {
				t.Fatal(err)
			}
			p.walkTo(crate+".position", 1.6)
			p.tapUntil("KeyZ", held)
			p.touch(input.DispatchTouchEventTypeTouchStart, input.TouchPoint{X: 200, Y: 150}) // which shows the buttons
			p.touch(input.DispatchTouchEventTypeTouchEnd)
			p.run(`[...document.querySelectorAll(".gait-button")].find((button) => button.textContent == "Carry").id = "carry"`)
			p.screenshot("carrying")
			p.repeat("the crate is thrown", p.watch("!"+held), func() {
				p.touch(input.DispatchTouchEventTypeTouchStart, p.middleOf("#carry"))
				p.touch(input.DispatchTouchEventTypeTouchEnd)
				p.run("globalThis.tapped = playground.frame.stats.snapshots")
				p.await("stats.snapshots > tapped + 12")
			})

			p.tapUntil("KeyB", `playground.frame.bodies.some(({ kind, thrown }) => kind == "grenade" && thrown.by == own.entity)`)
			p.await(`playground.frame.bodies.every(({ kind }) => kind != "grenade") && playground.solids.meshes.children.length <= 4`)
		})
	}
}
