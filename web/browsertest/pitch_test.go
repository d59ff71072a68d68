//go:build e2e

package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	pitchapp "github.com/gaitnet/gait/examples/pitch/app"
)

const (
	pitchBall = `playground.frame.bodies.find(({ kind }) => kind == "ball")`
	pitchKart = `playground.frame.bodies.find(({ riders }) => riders[0] == game.self)`
)

// kickTheBall chases it with "ahead" and the kick held, until the room has accepted a kick.
func (p *tab) kickTheBall() {
	p.t.Helper()
	p.run(`globalThis.accepted = false;
		globalThis.send ??= game.send.bind(game);
		game.send = (name, payload) => send(name, payload).then((result) => { accepted ||= name == "kick" && result.status == "accepted" });
		globalThis.steer = () => {
			const [ball, { position }] = [` + pitchBall + `.position, playground.frame.own];
			playground.devices.look(Math.atan2(ball.x - position.x, ball.z - position.z), -0.28);
		}`)
	p.poll("a kick is accepted", "accepted")
	p.run("steer = undefined")
}

func TestAPitchMatchIsPlayedOnFootOnTheBadLink(t *testing.T) {
	t.Parallel()
	s := inChromium.play(t, pitchapp.App(), "--options", "length=1h,countdown=1s")
	p := s.open("?quality=0")
	p.run(`[...document.querySelectorAll("#presets button")].find((b) => b.textContent == "Bad").click()`)
	p.await(`playground.frame.others.length == 5 && playground.frame.others.every(({ predicted }) => predicted) && ` + pitchBall + `?.predicted && stats.rtt > 120`)
	p.screenshot("start")
	p.press("KeyW")
	p.press("KeyF")
	p.kickTheBall()
	p.screenshot("kick")
	p.drawsAPicture()
}

func TestAKartIsDrivenOnThePitchOffline(t *testing.T) {
	t.Parallel()
	p := inChromium.play(t, pitchapp.App()).open("?offline&quality=0")
	p.await(`playground.frame.others.length == 5`)
	p.run(`$("#karts").click()`)
	p.await(`$("#karts").checked && playground.karts.children.length == 6 && game.get("match", 1).phase == 2`)
	p.screenshot("start")
	if _, err := chromedp.Call(p.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	p.finger(`$("#view")`, 0, 40, "own.pitch < -0.35")
	p.mark()
	p.finger(`$(".gait-stick")`, 0, -40, "gap("+pitchKart+".position, marked) > 3")
	p.screenshot("touch")

	p.run(`globalThis.pad = { mapping: "standard", connected: true, timestamp: 0, axes: [0, 0, 0, 0], buttons: Array.from({ length: 16 }, () => ({ pressed: false })) };
		navigator.getGamepads = () => [pad];
		dispatchEvent(new Event("gamepadconnected"));
		pad.buttons[6].pressed = true`)
	p.await(`(({ velocity: { x, z } }) => x * Math.sin(own.yaw) + z * Math.cos(own.yaw) < -5)(` + pitchKart + `)`)
}

func TestThePitchShowsTheResultAndOffersARematch(t *testing.T) {
	t.Parallel()
	p := inChromium.play(t, pitchapp.App(), "--options", "length=1ms,golden=1ms,countdown=1s,result=1h").open("?quality=0")
	p.await(`$("#headline").textContent == "A draw" && !$("#result").hidden && $("#teams").querySelectorAll("p").length == 6`)
	p.screenshot("result")
	p.run(`globalThis.again = false; game.watch("match", ({ after }) => { globalThis.again ||= after.phase == 1 })`)
	p.tap("KeyR")
	p.poll("a countdown begins", "globalThis.again")
}
