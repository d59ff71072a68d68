import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Disconnect, type DisconnectReason } from "./disconnect.js";
import { join } from "./join.js";
import { type Outage, rejoin } from "./rejoin.js";

/** A tab in virtual time, whose server answers with `server.status`, or not at all for 0. */
function tab(t: TestContext, storage: "allowed" | "denied" = "allowed") {
  const server = { status: 200, probes: 0 };
  const page = { age: 0, reloads: 0, shown: [] as Outage[] };
  const stored = new Map<string, string>();
  const globals = {
    document: { querySelectorAll: () => [] },
    location: { href: "http://game.test/arena/", reload: () => page.reloads++ },
    sessionStorage: storage === "allowed" ? { getItem: stored.get.bind(stored), setItem: stored.set.bind(stored) } : {},
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, configurable: true });
    t.after(() => Reflect.deleteProperty(globalThis, name));
  }
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(Math, "random", () => 1);
  t.mock.method(performance, "now", () => page.age);
  t.mock.method(globalThis, "fetch", async (url: URL) => {
    assert.equal(url.href, "http://game.test/arena/readyz");
    server.probes++;
    if (server.status === 0) throw new TypeError("fetch failed");
    return { status: server.status };
  });

  const end = (why: unknown) => void rejoin(why, ".", (outage) => page.shown.push(outage));
  /** Returns the seconds until the next reload, or nothing if there is none within five minutes. */
  const untilReload = async () => {
    const before = page.reloads;
    for (let seconds = 1; seconds <= 300; seconds++) {
      t.mock.timers.tick(1000);
      await new Promise(setImmediate);
      if (page.reloads > before) return seconds;
    }
    return undefined;
  };
  return { server, page, end, untilReload };
}

const lostSeat = new Disconnect("seat lost", "seat lost: the room does not hold this seat");

test("after a restart the page says so plainly, and reloads only once the server is ready", async (t) => {
  const { server, page, end, untilReload } = tab(t);
  end(lostSeat);
  assert.doesNotMatch(JSON.stringify(page.shown), /seat/i);
  assert.equal(page.shown[0]?.rejoining, true);
  for (const status of [503, 0, 502]) {
    [server.status, server.probes] = [status, 0];
    assert.equal(await untilReload(), undefined);
    assert.ok(server.probes >= 75 && server.probes < 80, `${server.probes} probes`);
  }
  server.status = 200;
  assert.ok(await untilReload());
  assert.equal(await untilReload(), undefined);
});

test("a player who was sent away, or a page of another build, never reloads", async (t) => {
  const { page, end, untilReload } = tab(t);
  const refusals: DisconnectReason[] = ["kicked", "replaced", "unauthorized", "flooding", "no room", "left", "load"];
  const builds: DisconnectReason[] = ["game differs", "level differs", "protocol differs"];
  for (const reason of [...refusals, ...builds]) end(new Disconnect(reason, "the details"));
  end(new Error("the details"));
  assert.equal(await untilReload(), undefined);
  assert.equal(page.shown.filter(({ rejoining, text }) => !rejoining && text.includes("the details")).length, 11);
});

test("a join that the game called off never reloads, and one that timed out does", async (t) => {
  const { end, untilReload } = tab(t);
  const giveUp = (reason?: unknown) => {
    const signal = AbortSignal.abort(reason);
    const options = { wasm: "game.wasm", signal };
    return join(options, "unreachable", "", () => Promise.reject(signal.reason)).catch(end);
  };
  await giveUp();
  assert.equal(await untilReload(), undefined);
  await giveUp(new DOMException("", "TimeoutError"));
  assert.equal(await untilReload(), 1);
});

test("reloads that do not last come ever more slowly, until one does", async (t) => {
  const { page, end, untilReload } = tab(t);
  const waits = [];
  for (page.age of [0, 0, 0, 0, 0, 0, 0, 200_000, 0]) {
    end(new Disconnect("crashed", ""));
    waits.push(await untilReload());
  }
  assert.deepEqual(waits, [1, 2, 4, 8, 16, 30, 30, 1, 2]);
});

test("a page that cannot count its reloads takes the longest wait", async (t) => {
  const { end, untilReload } = tab(t, "denied");
  end(lostSeat);
  assert.equal(await untilReload(), 30);
});

test("a server that asks for a wait gets it", async (t) => {
  const { end, untilReload } = tab(t);
  end(new Disconnect("busy", "", 7000));
  assert.equal(await untilReload(), 7);
});
