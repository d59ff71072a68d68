import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { Disconnect } from "./disconnect.js";
import type { Destination } from "./redialer.js";
import { backOff, joinTries } from "./retry.js";
import { Session, type SessionCore } from "./session.js";
import type { Dialer, Listener } from "./transport.js";
import type { Frame } from "./types.js";
import type { Declaration, News } from "./values.js";

/** The packets that the pretend core understands. */
const [plain, welcome, full, seatLost, poison, moved] = [0, 1, 2, 3, 4, 5];

const declare = (kind: Declaration["kind"], name: string, number: number): Declaration => ({
  kind,
  name,
  number,
  settable: false,
  targeted: false,
});

/** A session over a core that records what it is given, on a clock that the test moves. */
function recorded(t: TestContext, find?: Destination["find"]) {
  t.mock.timers.enable({ apis: ["setInterval", "setTimeout"] });
  const clock = { now: 0 };
  t.mock.method(performance, "now", () => clock.now);
  const log = { arrivals: [] as number[], updates: [] as number[], sends: [] as number[] };
  const noNews = (): News => ({
    outgoing: [],
    notices: [],
    glides: [],
    results: [],
    corrections: [],
    movements: [],
    errors: [],
  });
  const news = noNews();
  const sockets: { listener: Listener; dialled: number; sent: number; closed: boolean }[] = [];
  let ended: Disconnect | undefined;
  let frame: Frame | undefined;
  let resuming = false;
  let movedTo: string | undefined;
  let crash: Disconnect | undefined;
  const core: SessionCore = {
    declarations: [declare("trait", "score", 0), declare("command", "wave", 1), declare("event", "hello", 2)],
    receive(at, [kind]) {
      log.arrivals.push(at);
      if (kind === welcome) [frame, resuming] = [{ own: { turned: 0 } } as Frame, false];
      if (kind === full) ended = new Disconnect("room full", "");
      if (kind === poison) crash = new Disconnect("client crashed", "");
      if (kind === moved) [movedTo, resuming] = ["http://b", true];
      if (kind === seatLost) ended = new Disconnect("seat lost", "");
    },
    send: (id) => void log.sends.push(id),
    reconnect() {
      resuming = true;
    },
    setLevel() {},
    setChunk: () => true,
    leave: () => void news.outgoing.push(Uint8Array.of(0)),
    update(now) {
      if (crash) throw crash;
      log.updates.push(now);
      const update = { news: { ...news }, resuming, movedTo, ended, frame };
      Object.assign(news, noNews());
      movedTo = undefined;
      return update;
    },
  };
  const dial: Dialer = (listener) => {
    const socket = { listener, dialled: clock.now, sent: 0, closed: false };
    sockets.push(socket);
    return {
      send: () => {
        if (!socket.closed) socket.sent++;
      },
      close: () => {
        socket.closed = true;
      },
    };
  };
  const session = new Session(core, { dial, find });
  const hear = (kind: number, socket = sockets.at(-1)) => {
    socket?.listener.packet(Uint8Array.of(kind), clock.now);
    session.advance(clock.now);
  };
  const cut = () => sockets.at(-1)?.listener.closed(new Disconnect("lost", "lost"));
  const wait = (time: number) => {
    for (const end = clock.now + time; clock.now < end; t.mock.timers.tick(10)) clock.now += 10;
  };
  return { session, sockets, news, log, clock, hear, cut, wait };
}

test("ten minutes without a frame keep only the newest packets, and a bounded number of commands", async (t) => {
  const { session, sockets, log } = recorded(t);
  for (let at = 0; at < 12_000; at++) {
    sockets[0]?.listener.packet(Uint8Array.of(plain), at);
    void session.calls.send("wave", {});
  }
  assert.equal(log.sends.length, 256);
  const extra = await session.calls.send("wave", {});
  assert.equal(extra.status === "refused" && extra.reason, "too fast");
  session.advance(12_000);
  assert.deepEqual([log.arrivals.length, log.arrivals.at(-1)], [64, 11_999]);
});

test("a timer steps the client only when frames are late, and time never runs backwards", (t) => {
  const { session, log, clock } = recorded(t);
  clock.now = 1016;
  session.advance(1000);
  t.mock.timers.tick(16);
  clock.now = 1050;
  t.mock.timers.tick(34);
  session.advance(1045);
  assert.deepEqual(log.updates, [1000, 1050, 1050]);
});

test("a frame whose time is from before a block is played at nearly the present", (t) => {
  const { session, log, clock } = recorded(t);
  clock.now = 1600;
  session.advance(1000);
  assert.deepEqual(log.updates, [1560]);
});

test("the room's reason beats the socket's, and ends a first join", async (t) => {
  const { session, sockets, cut, wait } = recorded(t);
  sockets[0]?.listener.packet(Uint8Array.of(full), 0);
  cut();
  await assert.rejects(session.joined, { reason: "room full" });
  wait(10_000);
  assert.deepEqual([sockets.length, sockets[0]?.closed], [1, true]);
});

test("a first join whose socket fails is dialled again, a bounded number of times", async (t) => {
  const { session, sockets, cut, wait } = recorded(t);
  for (let n = 0; n < 2 * joinTries; n++) {
    cut();
    wait(2000);
  }
  await assert.rejects(session.joined, { reason: "lost" });
  assert.equal(sockets.length, joinTries);
});

test("a player who has joined goes on dialling for longer than a first join would", (t) => {
  const { session, sockets, hear, cut, wait } = recorded(t);
  hear(welcome);
  for (let n = 0; n < 2 * joinTries; n++) {
    cut();
    wait(2000);
  }
  assert.deepEqual([session.state, sockets.length], ["reconnecting", 2 * joinTries + 1]);
});

test("a suspended stay hangs up without a goodbye, and tells of a lapse only until it is back", (t) => {
  const { session, sockets, hear, wait } = recorded(t);
  const lapsed = t.mock.fn();
  hear(welcome);
  session.suspend();
  wait(20_000);
  assert.deepEqual([sockets.length, sockets[0]?.sent, sockets[0]?.closed], [1, 0, true]);
  session.wake(lapsed);
  hear(welcome);
  assert.deepEqual([session.state, sockets.length], ["connected", 2]);
  hear(seatLost);
  assert.equal(lapsed.mock.callCount(), 0);
});

test("the wait doubles up to a ceiling, and half of it is random", (t) => {
  const random = t.mock.method(Math, "random", () => 1);
  assert.deepEqual(
    [0, 1, 3, 4, 2000].map((attempt) => backOff(attempt)),
    [250, 500, 2000, 2000, 2000],
  );
  random.mock.mockImplementation(() => 0);
  assert.equal(backOff(1), 250);
});

test("a dead socket is redialled ever more slowly, and quickly again once the seat is back", (t) => {
  const { session, sockets, clock, hear, cut, wait } = recorded(t);
  t.mock.method(Math, "random", () => 1);
  const states: string[] = [];
  session.states.add((state) => states.push(state));
  const timeToRedial = () => {
    const [since, count] = [clock.now, sockets.length];
    cut();
    wait(4000);
    return Number(sockets[count]?.dialled) - since;
  };
  hear(welcome);
  assert.deepEqual([timeToRedial(), timeToRedial(), timeToRedial()], [250, 500, 1000]);
  hear(welcome);
  assert.equal(timeToRedial(), 250);
  assert.deepEqual(states, ["reconnecting", "connected", "reconnecting"]);
});

test("a silent socket is replaced, and nothing more from it reaches the client", (t) => {
  const { session, sockets, log, hear, wait } = recorded(t);
  hear(welcome);
  wait(5500);
  assert.deepEqual([session.state, sockets.length, sockets[0]?.closed], ["reconnecting", 2, true]);
  hear(welcome, sockets[0]);
  sockets[0]?.listener.closed(new Disconnect("lost", "lost"));
  assert.deepEqual([log.arrivals.length, sockets[1]?.closed], [1, false]);
});

test("a page that was stalled does not blame its socket", (t) => {
  const { session, clock, hear, wait } = recorded(t);
  hear(welcome);
  clock.now += 20_000;
  wait(100);
  assert.equal(session.state, "connected");
});

test("losing the seat stops the retries, and times out what was waiting", async (t) => {
  const { session, sockets, hear, cut, wait } = recorded(t);
  hear(welcome);
  cut();
  const waiting = session.calls.send("wave", {});
  wait(300);
  hear(seatLost);
  wait(20_000);
  assert.deepEqual([session.state, (await session.ended).reason, sockets.length], ["ended", "seat lost", 2]);
  assert.deepEqual([await waiting, await session.calls.send("wave", {})], Array(2).fill({ status: "timed out" }));
});

const settled = () => new Promise(setImmediate);

test("a room that moves is followed with no wait, even during the first join", async (t) => {
  const asked: unknown[] = [];
  const { session, sockets, hear, wait } = recorded(t, async (_, movedTo) => void asked.push(movedTo));
  for (const count of [2, 3]) {
    const old = sockets.at(-1);
    old?.listener.packet(Uint8Array.of(moved), 0);
    old?.listener.closed(new Disconnect("closed", ""));
    await settled();
    assert.deepEqual([session.state, sockets.length, sockets.at(-1)?.dialled], ["reconnecting", count, 0]);
    hear(welcome);
    assert.equal(session.state, "connected");
  }
  wait(3000);
  assert.deepEqual(asked, ["http://b", "http://b"]);
});

test("nothing is dialled until the seat is found, and only a final refusal ends the search", async (t) => {
  const refusals = [new Error("no answer"), new Disconnect("busy", ""), new Disconnect("no room", "")];
  const { session, sockets, hear, cut, wait } = recorded(t, () => Promise.reject(refusals.shift()));
  hear(welcome);
  cut();
  for (const state of ["reconnecting", "reconnecting", "ended"]) {
    wait(2000);
    await settled();
    assert.equal(session.state, state);
  }
  assert.deepEqual([session.ending?.reason, sockets.length], ["no room", 1]);
});

test("a seat that is found after the player has left is not dialled", async (t) => {
  const { session, sockets, hear } = recorded(t, async () => {});
  hear(welcome);
  hear(moved);
  session.leave();
  await settled();
  assert.equal(sockets.length, 1);
});

test("leaving says goodbye before it hangs up", (t) => {
  const { session, sockets, hear } = recorded(t);
  hear(welcome);
  session.leave();
  assert.deepEqual([sockets[0]?.sent, sockets[0]?.closed, session.ending?.reason], [1, true, "left"]);
});

test("a cosmetic start is undone once, unless its command is accepted", async (t) => {
  const { session, news, hear } = recorded(t);
  const undone: string[] = [];
  const send = (name: string, label: string) => session.calls.send(name, {}, { undo: () => undone.push(label) });
  const results = [send("wave", "accepted"), send("wave", "refused"), send("wove", "unknown")];
  news.results.push(
    { id: 1, reply: {}, refusal: "", detail: "" },
    { id: 2, reply: undefined, refusal: "late", detail: "" },
  );
  hear(welcome);
  session.leave();
  await Promise.all(results);
  assert.deepEqual(undone, ["unknown", "refused"]);
});

test("news from the join waits for listeners, who find the whole entity, and one that throws stops no other", (t) => {
  const { session, news, hear } = recorded(t);
  const reported = t.mock.method(console, "error", () => {});
  const { world } = session;
  news.notices.push(
    { kind: "spawn", name: undefined, entity: 5, value: undefined, sound: undefined },
    { kind: "change", name: "score", entity: 5, value: 10, sound: undefined },
    { kind: "event", name: "hello", entity: 0, value: "hi", sound: { position: { x: 4, y: 0, z: 4 }, cell: 8 } },
  );
  hear(welcome);
  const heard: unknown[] = [];
  world.spawns.add(() => assert.fail("a bug in the game"));
  world.spawns.add((entity) => heard.push(world.trait("score").get(entity)));
  world.event("hello").add((payload, _, sound) => heard.push(payload, sound?.cell));
  hear(plain);
  assert.deepEqual([heard, reported.mock.callCount()], [[10, "hi", 8], 1]);
});

test("a gliding value lasts one frame, and is no change", (t) => {
  const { session, news, hear } = recorded(t);
  const score = session.world.trait("score");
  const changes: unknown[] = [];
  score.watchers.add(({ before, after }) => changes.push([before, after]));
  hear(welcome);
  const after = (kind: "change" | "remove" | "glide", value?: number) => {
    if (kind === "glide") news.glides.push({ name: "score", entity: 5, value });
    else news.notices.push({ kind, name: "score", entity: 5, value, sound: undefined });
    hear(plain);
    return score.get(5);
  };
  const seen = [after("change", 1), after("glide", 1.5), after("change", 2), after("remove")];
  assert.deepEqual(seen, [1, 1.5, 2, undefined]);
  assert.deepEqual(changes, [
    [undefined, 1],
    [1, 2],
    [2, undefined],
  ]);
});

test("a crash of the game ends the stay, closes the socket and settles what waits", async (t) => {
  const { session, sockets, hear } = recorded(t);
  hear(welcome);
  const result = session.calls.send("wave", {});
  hear(poison);
  assert.equal((await session.ended).reason, "client crashed");
  assert.deepEqual(await result, { status: "timed out" });
  assert.ok(sockets[0]?.closed);
});

test("with its timer slowed to a crawl, a tab still steps for packets", (t) => {
  const { sockets, log, clock, hear } = recorded(t);
  hear(welcome);
  const before = log.updates.length;
  for (; clock.now < 10_000; clock.now += 50) sockets[0]?.listener.packet(Uint8Array.of(plain), clock.now);
  assert.equal(log.updates.length - before, 5);
});
