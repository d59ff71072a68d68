import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Session } from "./session.js";
import type { Listener } from "./transport.js";
import { Disconnect } from "./types.js";

const goodbye = 255;

/** A session over a core that records what it is given, and ends on a goodbye. */
function recorded(t: TestContext) {
  t.mock.timers.enable({ apis: ["setInterval"] });
  const log = { arrivals: [] as number[], updates: [] as number[], closes: 0 };
  let ended: Disconnect | undefined;
  let network!: Listener;
  const core = {
    backlog: 0,
    receive(at: number, packet: Uint8Array) {
      log.arrivals.push(at);
      if (packet[0] === goodbye) ended = new Disconnect("room full", "room full");
    },
    setInput() {
      core.backlog += 56;
    },
    flush() {
      core.backlog = 0;
    },
    update(now: number) {
      log.updates.push(now);
      return { outgoing: [], ended, frame: undefined };
    },
  };
  const session = new Session(core, (listener) => {
    network = listener;
    return { send: () => {}, close: () => log.closes++ };
  });
  return { session, network, core, log };
}

test("ten minutes without a frame keep only the newest packets, and bounded input", (t) => {
  const { session, network, core, log } = recorded(t);
  for (let at = 0; at < 12_000; at++) {
    network.packet(Uint8Array.of(0), at);
    session.setInput(at, { move: { x: 0, z: 0 }, yaw: 0, pitch: 0, buttons: 0 });
  }
  assert.ok(core.backlog <= 64 << 10);
  session.advance(12_000);
  assert.deepEqual([log.arrivals.length, log.arrivals.at(-1)], [64, 11_999]);
});

test("a timer steps the client only when frames are late, and time never runs backwards", (t) => {
  const { session, log } = recorded(t);
  let now = 1016;
  t.mock.method(performance, "now", () => now);
  session.advance(1000);
  t.mock.timers.tick(16);
  now = 1050;
  t.mock.timers.tick(34);
  session.advance(1045);
  assert.deepEqual(log.updates, [1000, 1050, 1050]);
});

test("the room's reason beats the socket's", async (t) => {
  const { session, network, log } = recorded(t);
  network.packet(Uint8Array.of(goodbye), 0);
  network.closed(new Disconnect("lost", "lost"));
  await assert.rejects(session.joined, { reason: "room full" });
  assert.equal((await session.ended).reason, "room full");
  assert.equal(log.closes, 1);
});
