import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Disconnect } from "./disconnect.js";
import { type LinkConditions, SimulatedLink } from "./link.js";
import type { Listener } from "./transport.js";

/** A link in virtual time, in front of a server that echoes. It records what comes back. */
function echoing(t: TestContext, conditions: Partial<LinkConditions>) {
  let now = 0;
  let seed = 1;
  t.mock.timers.enable({ apis: ["setTimeout"] });
  t.mock.method(performance, "now", () => now);
  const link = new SimulatedLink(conditions, () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  });
  const heard: ({ id: number; at: number } | Disconnect)[] = [];
  let server!: Listener;
  const transport = link.wrap((listener) => {
    server = listener;
    return { send: (packet) => listener.packet(packet, now), close: () => {} };
  })({
    packet: (packet, at) => heard.push({ id: new Uint32Array(packet.buffer)[0] ?? -1, at }),
    closed: (why) => heard.push(why),
  });
  return {
    heard,
    server,
    echoes: () => heard.filter((item) => "id" in item),
    send: (id: number) => transport.send(new Uint8Array(Uint32Array.of(id).buffer)),
    wait(ms: number) {
      for (let i = 0; i < ms; i++) {
        now++;
        t.mock.timers.tick(1);
      }
    },
  };
}

test("a perfect link delivers at once", (t) => {
  const link = echoing(t, {});
  link.send(7);
  assert.deepEqual(link.heard, [{ id: 7, at: 0 }]);
});

test("latency is a round trip", (t) => {
  const link = echoing(t, { rtt: 200 });
  link.send(7);
  link.wait(199);
  assert.deepEqual(link.heard, []);
  link.wait(1);
  assert.deepEqual(link.heard, [{ id: 7, at: 200 }]);
});

test("jitter reorders within its bounds, and loss applies each way", (t) => {
  const link = echoing(t, { rtt: 200, jitter: 30, loss: 0.2 });
  for (let id = 0; id < 2000; id++) {
    link.send(id);
    link.wait(10);
  }
  link.wait(300);
  const echoes = link.echoes();
  assert.ok(Math.abs(echoes.length / 2000 - 0.64) < 0.03, `${echoes.length} came back`);
  assert.ok(echoes.every(({ id, at }) => Math.abs(at - 10 * id - 200) <= 61));
  assert.ok(echoes.some(({ id }, i) => id < (echoes[i - 1]?.id ?? 0)));
});

test("while timers sleep, only the newest packets are kept", (t) => {
  const link = echoing(t, { rtt: 100 });
  for (let id = 0; id < 5000; id++) link.send(id);
  link.wait(100);
  assert.equal(link.heard.length, 256);
  assert.equal(link.echoes().at(-1)?.id, 4999);
});

test("the last packets arrive before the close", (t) => {
  const link = echoing(t, { rtt: 100 });
  const why = new Disconnect("closed", "bye");
  link.send(7);
  link.wait(60);
  link.server.closed(why);
  link.wait(100);
  assert.deepEqual(link.heard, [{ id: 7, at: 60 }, why]);
});

test("bad conditions are refused and change nothing", () => {
  const link = new SimulatedLink({ rtt: 50 });
  assert.throws(() => link.set({ rtt: 80, loss: 5 }), /loss must be from 0 to 1/);
  assert.throws(() => link.set({ jitter: Number.NaN }), /jitter/);
  assert.deepEqual(link.conditions, { rtt: 50, jitter: 0, loss: 0 });
});
