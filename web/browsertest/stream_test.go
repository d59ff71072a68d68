//go:build e2e

package browsertest

import (
	"fmt"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

// watchStreaming finds the game's memory, counts the level's bytes, and has those come two round trips late at 2 Mbit/s.
const watchStreaming = `{
	const { instantiate } = WebAssembly, { fetch } = globalThis;
	WebAssembly.instantiate = async (...args) => {
		const instance = await instantiate(...args);
		globalThis.memory = instance.exports.mem;
		return instance;
	};
	let busyUntil = 0;
	globalThis.levelBytes = 0;
	globalThis.fetch = async (url, init) => {
		const response = await fetch(url, init);
		if (!String(url).includes("/levels/")) return response;
		const body = await response.arrayBuffer();
		busyUntil = Math.max(busyUntil, performance.now() + 300) + body.byteLength / 250;
		await new Promise((resolve) => setTimeout(resolve, busyUntil - performance.now()));
		levelBytes += body.byteLength;
		return new Response(body, response);
	};
	const watch = setInterval(() => {
		if (globalThis.playground?.connection.waiting !== false) return;
		globalThis.firstBytes = levelBytes;
		clearInterval(watch);
	});
}`

// With GAIT_TEST_FULL=1 the level is 4 km of terrain with 1,000 buildings, and all of it is crossed.
func TestAPageStreamsALargeLevelInLittleMemory(t *testing.T) {
	t.Parallel()
	side, buildings, run := sweep.Size(1536.0, 4096), sweep.Size(140, 1000), sweep.Size(500.0, 4000)
	start := geom.Vec3{X: 40 - side/2, Y: testlevels.Ground(40-side/2, 0) + 0.5}
	app := courtyardApp()
	app.Room.Move, app.Room.Paths.AllowMoveTo = new(move.DefaultParams()), false
	app.Room.Move.WalkSpeed, app.Room.Move.RunSpeed = 30, 30
	app.Level.Scenery, app.Level.Source = nil, func() level.Source {
		src := testlevels.CountrySource(side, 1, buildings)
		src.Spawns = []level.Spawn{{Pos: start}}
		return src
	}
	s := inChromium.play(t, app, "--bots", "0")
	p := s.visit("about:blank")
	p.preload(watchStreaming)
	p.navigate(s.url + "/?quality=0")
	p.poll("the ground has come", "Boolean(globalThis.firstBytes)")
	p.arrive()
	p.run(`playground.link.set({ rtt: 150, jitter: 30, loss: 0.05 });
		globalThis.heard = { added: 0, removed: 0, waits: 0, corrections: [] };
		game.on("chunkAdded", () => heard.added++);
		game.on("chunkRemoved", () => heard.removed++);
		game.on("waiting", (waiting) => (heard.waits += waiting));
		playground.devices.look(Math.PI / 2, -0.1)`)
	p.await("stats.rtt > 140 && game.chunks.size > 8")
	p.rest()
	p.drawsAPicture()
	p.run(`game.on("correction", ({ cause }) => heard.corrections.push(cause))`)
	p.press("KeyW")
	for x := 500.0; x <= run; x += 500 {
		p.await(fmt.Sprintf("own.position.x > %g", start.X+x))
	}
	p.release("KeyW")
	p.screenshot("far")
	first, memory := value[int](p, "firstBytes"), value[int](p, "memory.buffer.byteLength")
	t.Logf("it moved after %d bytes of level, fetched %d, and has %d of WebAssembly memory; %s", first, value[int](p, "levelBytes"), memory, value[string](p, "JSON.stringify(heard)"))
	if first > 1e6 || memory > 64e6 || !p.now("heard.added > 0 && heard.removed > 0 && game.chunks.size <= 64 && own.position.y > 0") {
		t.Error("want under 1 MB and 64 MB, with chunks that come and go")
	}

	p.navigate(s.url + "/?quality=0&offline")
	p.arrive()
	p.await("game.state == 'offline' && !game.waiting && game.chunks.size > 4 && game.chunks.size <= 64")
	p.rest()
	t.Logf("offline it has %d bytes of WebAssembly memory", value[int](p, "memory.buffer.byteLength"))
}
