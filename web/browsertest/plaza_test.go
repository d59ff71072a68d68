//go:build e2e

package browsertest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	plaza "github.com/gaitnet/gait/examples/plaza/app"
)

// plazaScope adds to what the watcher's conditions can use.
const plazaScope = `
	Object.defineProperty(globalThis, "game", { get: () => playground.connection });
	globalThis.mine = (trait) => [...game.all(trait)].find(([, mount]) => mount.parent == playground.frame.own.entity)?.[0];
	globalThis.nearest = (trait) => {
		const { own, others } = playground.frame;
		return others.filter((o) => game.get(trait, o.entity)).sort((a, b) => gap(a.position, own.position) - gap(b.position, own.position))[0];
	};
	globalThis.made = () => playground.frame.others.filter((o) => game.get("thing", o.entity)?.shared === false);`

func visitPlaza(t *testing.T, b browser, flags ...string) *tab {
	t.Helper()
	p := b.play(t, plaza.App(), append(flags, "--save-dir", t.TempDir())...).open("?quality=0")
	p.run(plazaScope)
	return p
}

// enter puts text in a field, as pasting would, and submits it.
func (p *tab) enter(field, text string) {
	p.t.Helper()
	quoted, _ := json.Marshal(text)
	p.run(fmt.Sprintf(`$(%[1]q).focus(); document.execCommand("selectAll"); document.execCommand("insertText", false, %[2]s); $(%[1]q).form.requestSubmit()`, field, quoted))
	p.poll("the keys go back to the game", "document.activeElement == document.body")
}

// onScreen turns to a point, which is an expression on the frame, and returns its pixel.
func (p *tab) onScreen(point string) input.TouchPoint {
	p.t.Helper()
	p.face(point)
	p.run("steer = undefined; playground.devices.look(playground.devices.yaw + 0.1, playground.devices.pitch - 0.15)")
	p.await("Math.abs(playground.view.follow.camera.rotation.x - playground.devices.pitch) < 1e-6")
	return value[input.TouchPoint](p, `(({ view }) => {
		const { x, y } = view.props.position.clone().add(look(`+frameScope+`(`+point+`))).project(view.follow.camera);
		return { x: (1 + x) / 2 * innerWidth, y: (1 - y) / 2 * innerHeight };
	})(playground)`)
}

// goTo has the room walk the player to a point.
func (p *tab) goTo(point string) {
	p.t.Helper()
	p.run("globalThis.goal = " + point + "; void game.moveTo({ to: goal, run: true, closest: true })")
	p.await("gap(own.latest.position, goal) < 0.5")
	p.rest()
}

// findBench sets bench to the nearest. Props are drawn a little after the player has arrived.
func (p *tab) findBench() {
	p.t.Helper()
	p.await(`nearest("bench")`)
	p.run(`globalThis.bench = nearest("bench")`)
}

func (p *tab) offered(prompt string) {
	p.t.Helper()
	p.poll("it offers: "+prompt, `$("#prompts").textContent.includes("`+prompt+`")`)
}

func (p *tab) clickOn(selector string) {
	p.t.Helper()
	at := p.middleOf(selector)
	p.clickAt(at.X, at.Y, input.MouseButtonLeft)
}

func TestThePlazaIsPlayedWithKeyboardAndMouse(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, b browser) {
		p := visitPlaza(t, b, "--bots", "0")
		const name, markup = `<i id=planted>Ada</i>`, `<img id=planted src=x onerror="globalThis.planted=1">`
		p.enter("#name", "\u202e"+name)
		p.await(`game.get("profile").name.includes("Ada")`)
		p.tap("Enter")
		p.poll("the chat box has the keys", `document.activeElement == $("#words")`)
		shown := p.watch(`$("#log p") && $(".tag .words").textContent && (globalThis.texts = ["#log p", ".tag"].map((box) => ({
			name: $(box + " .name").textContent, words: $(box + " .words").textContent, width: $(box).offsetWidth, planted: Boolean($("#planted")),
		})))`)
		p.enter("#words", markup+"\u202e\u0007"+strings.Repeat("Ẅ", 5000))
		p.poll("the line is in the log and a bubble", shown)
		for _, box := range value[[]struct {
			Name, Words string
			Width       int
			Planted     bool
		}](p, "texts") {
			// The line is cut at 240 bytes, of which the room drops four.
			if box.Name != name || box.Words != markup+strings.Repeat("Ẅ", (240-len(markup)-4)/3) || box.Width > 340 || box.Planted {
				t.Errorf("the page shows %+v", box)
			}
		}
		p.screenshot("hostile")

		p.findBench()
		spot := p.onScreen("bench.position")
		p.clickAt(spot.X, spot.Y, input.MouseButtonLeft)
		p.await("gap(own.latest.position, bench.position) < 1.5")
		p.rest()
		p.offered("Sit")
		p.tap("KeyF")
		p.await(`game.get("sitting")?.parent == bench.entity`)
		p.tap("Digit3")
		p.await(`game.get("emoting")?.gesture == 2`)
		p.offered("Stand up")
		p.tap("KeyF")
		p.await(`!game.get("sitting")`)

		p.tap("KeyQ")
		p.offered("Put down")
		p.mark()
		p.press("KeyW")
		p.await(`gap(own.position, marked) > 0.2 && gap(made()[0].position, own.position) < 1`)
		p.release("KeyW")
		p.rest()
		p.tap("KeyE")
		p.offered("Take lantern")
		p.tap("KeyE")
		p.offered("Put away")
		p.tap("KeyE")
		p.await(`!mine("carried") && made().length == 1`)

		p.tap("KeyL")
		p.poll("the pointer is locked", `document.pointerLockElement == $("#view") && !$("#crosshair").hidden`)
		p.run("document.exitPointerLock()")

		// Nothing but the portal can now tell the next room who this is.
		p.run(`localStorage.clear(); globalThis.me = JSON.stringify(game.get("profile"))`)
		p.run(`void game.moveTo({ to: game.level.markers.find(({ name }) => name == "portal").position, run: true })`)
		p.await(`game.room == "garden" && $("#notice").hidden && JSON.stringify(game.get("profile")) == me`)
		p.tap("KeyM")
		p.poll("the rooms are listed", `$("#room-list").innerText.replace(/\s+/g, " ") == "Garden 1 / 500 Square 0 / 500"`)
		p.screenshot("garden")
		p.clickOn("#room-list button:last-child")
		p.await(`game.room == "main" && JSON.stringify(game.get("profile")) == me && made().length == 1`)
	})
}

func TestThePlazaIsPlayedWithAGamepadAndByTouch(t *testing.T) {
	t.Parallel()
	p := visitPlaza(t, inChromium, "--bots", "0")
	p.run(`globalThis.pad = { connected: true, mapping: "standard", index: 0, get timestamp() { return performance.now() },
			axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
		navigator.getGamepads = () => [pad];
		dispatchEvent(new Event("gamepadconnected"));
		globalThis.awhile = async () => { for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame) };
		globalThis.push = async (button) => {
			for (const value of [1, 0]) await awhile(Object.assign(pad.buttons[button], { pressed: value > 0, value }));
			return true;
		}`)
	const a, x, y, lb, rb, start, up = "push(0)", "push(2)", "push(3)", "push(4)", "push(5)", "push(9)", "push(12)"
	p.mark()
	p.run("pad.axes[1] = -1")
	p.await("gap(own.latest.position, marked) > 0.5")
	p.run("pad.axes[1] = 0")
	p.rest()
	p.findBench()
	p.goTo("bench.position")
	for _, step := range [][2]string{{y, `game.get("sitting")`}, {lb, `mine("carried")`}, {x, `!mine("carried")`}, {up, `game.get("emoting")`}, {start, `$("#room-list button")`}} {
		p.settle(step[0])
		p.await(step[1])
	}
	p.settle(rb)
	p.settle(a)
	p.await(`game.room == "garden" && $("#notice").hidden`)

	if _, err := chromedp.Call(p.ctx, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	tap := func(at input.TouchPoint) {
		p.touch(input.DispatchTouchEventTypeTouchStart, at)
		p.touch(input.DispatchTouchEventTypeTouchEnd)
	}
	p.findBench()
	spot := p.onScreen("({ ...bench.position, x: bench.position.x * 0.9, z: bench.position.z * 0.9 })")
	// On a busy machine, a tap can last too long to count as one.
	p.repeat("a tap has set it walking", p.watch("playground.frame.path.length"), func() { tap(spot) })
	p.await("playground.frame.path.length == 0")
	p.goTo("bench.position")
	for _, step := range [][2]string{{"Make lantern", `mine("carried")`}, {"Sit", `game.get("sitting")`}, {"Put down", `!mine("carried")`}} {
		p.offered(step[0])
		p.run(`[...document.querySelectorAll(".gait-button")].forEach((b) => b.classList.toggle("wanted", b.textContent == "` + step[0] + `"))`)
		tap(p.middleOf(".wanted"))
		p.await(step[1])
	}
	p.drawsAPicture()
	p.screenshot("touch")
}

func TestAPlayerBuildsABlockInThePlazaAndKnocksItDown(t *testing.T) {
	t.Parallel()
	inEachBrowser(t, func(t *testing.T, b browser) {
		p := visitPlaza(t, b, "--bots", "0")
		p.goTo("{ x: 12.5, y: 0, z: 0.5 }")
		p.await("playground.frame.path.length == 0") // until then it faces along its walk
		p.offered("Build")
		p.tap("KeyB")
		p.await(`game.solids.size == 1 && playground.view.blocks.children[0]?.count == 1`)
		p.run("globalThis.builtAt = playground.frame.stats.snapshots")
		p.await("stats.snapshots > builtAt + 15")
		p.screenshot("block")
		p.offered("Knock down")
		p.tap("KeyX")
		p.await(`game.solids.size == 0 && playground.view.blocks.children.length == 0`)
	})
}
