import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { findSeat } from "./finder.js";
import { apply } from "./invitation.js";
import { KeptSeat } from "./reload.js";

const never = new AbortController().signal;
const node = (name: string) => new URL(`https://${name}/arena`);
const seat = "ab".repeat(16);
const seated = () =>
  Response.json({
    seat,
    room: "cave",
    level_hash: "00",
    level_url: "levels/00",
    websocket: "ws",
    nodes: ["https://d/arena", "javascript:0", 7],
  });
const redirect = (to: string) => () => Response.json({ redirect: to });
const refusal = (reason: string) => () =>
  Response.json({ reason, detail: "why" }, { status: 503, headers: { "Retry-After": "2" } });
const frozen = (signal: AbortSignal) =>
  new Promise<Response>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
const claim = { seat, room: "cave", host: node("host"), nodes: [node("first"), node("other")] };

/** Stands in for a fleet, whose nodes are down unless they are given an answer. */
function fleet(t: TestContext, answers: Record<string, (signal: AbortSignal) => Response | Promise<Response>>) {
  const asked: { url: string; body: unknown; authorization: string | null }[] = [];
  t.mock.method(globalThis, "fetch", async (url: URL, { body, headers, signal }: RequestInit) => {
    const authorization = new Headers(headers).get("Authorization");
    asked.push({ url: url.href, body: JSON.parse(String(body)), authorization });
    return answers[url.host]?.(signal ?? never) ?? Promise.reject(new TypeError("fetch failed"));
  });
  return { asked, hosts: () => asked.map(({ url }) => new URL(url).host).join(" ") };
}

test("a token travels in a header, through redirects, to the node that has the room", async (t) => {
  const { asked } = fleet(t, { a: redirect("https://b/arena/"), b: seated });
  const invitation = await apply(node("a"), { room: "cave", token: "secret" }, never);
  const sent = { body: { room: "cave" }, authorization: "Bearer secret" };
  assert.deepEqual(asked, [
    { url: "https://a/arena/join", ...sent },
    { url: "https://b/arena/join", ...sent },
  ]);
  const { host, webSocket, nodes } = invitation;
  assert.deepEqual([host.host, webSocket.href, nodes.join()], ["b", "https://b/arena/ws", "https://d/arena"]);
});

test("a refusal has the server's reason and wait, and any other answer says what it was", async (t) => {
  const { hosts } = fleet(t, {
    busy: refusal("busy"),
    newer: refusal("too tall"),
    proxy: () => new Response("<h1>Bad Gateway</h1>", { status: 502 }),
    other: () => Response.json(null),
    plain: redirect("http://b"),
    loop: redirect("https://loop"),
  });
  const join = (name: string) => apply(node(name), { room: undefined }, never);
  await assert.rejects(join("loop"), { reason: "busy" });
  assert.equal(hosts(), "loop loop loop loop loop");
  await assert.rejects(join("busy"), { reason: "busy", message: "busy: why", retryAfter: 2000 });
  await assert.rejects(join("newer"), { reason: "closed", message: "too tall: why" });
  await assert.rejects(join("proxy"), /answered 502/);
  await assert.rejects(join("other"), /did not answer like a Gait server/);
  await assert.rejects(join("plain"), /away from HTTPS/);
});

test("a resume asks each node once, starting where the room went, and reports a server's own words", async (t) => {
  const { asked, hosts } = fleet(t, { host: refusal("busy") });
  await assert.rejects(findSeat(claim, node("first"), never, "https://new/arena"), { reason: "busy" });
  assert.equal(hosts(), "new host first other");
  assert.deepEqual([asked[0]?.body, asked[0]?.authorization], [{ room: "cave", seat }, null]);
});

test("a frozen node holds up a resume for three seconds", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  fleet(t, { host: frozen, first: seated });
  const found = findSeat(claim, node("first"), never);
  t.mock.timers.tick(3000);
  assert.equal((await found).host.host, "first");
});

test("a lost seat is asked for at no other node", async (t) => {
  const { hosts } = fleet(t, { host: refusal("seat lost"), first: seated });
  await assert.rejects(findSeat(claim, node("first"), never), { reason: "seat lost" });
  assert.equal(hosts(), "host");
});

function storage(t: TestContext): Map<string, string> {
  const items = new Map<string, string>();
  const value = {
    getItem: items.get.bind(items),
    setItem: items.set.bind(items),
    removeItem: items.delete.bind(items),
  };
  Object.defineProperty(globalThis, "sessionStorage", { value, configurable: true });
  t.after(() => Reflect.deleteProperty(globalThis, "sessionStorage"));
  return items;
}

test("a kept seat is resumed only in its own room, and is forgotten once it is lost", async (t) => {
  const items = storage(t);
  const answers = { other: seated };
  const { hosts } = fleet(t, answers);
  assert.ok(new KeptSeat(node("first"), "cave").keep(claim));
  assert.equal(await new KeptSeat(node("first"), "hall").resume(never), undefined);
  assert.equal((await new KeptSeat(node("first"), "cave").resume(never))?.seat, seat);
  assert.equal(hosts(), "host first other");
  answers.other = refusal("seat lost");
  assert.deepEqual([await new KeptSeat(node("first"), "cave").resume(never), items.size], [undefined, 0]);
});

test("a reloaded page waits out a busy fleet, but not for ever, and keeps its seat", async (t) => {
  const items = storage(t);
  const { asked } = fleet(t, { host: refusal("busy") });
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const kept = new KeptSeat(node("host"), "cave");
  kept.keep({ ...claim, nodes: [] });
  const failed = assert.rejects(kept.resume(never), { reason: "busy" });
  for (let turn = 0; turn < 50; turn++) {
    await new Promise(setImmediate);
    t.mock.timers.tick(1000);
  }
  await failed;
  assert.deepEqual([asked.length, items.size], [6, 1]);
});

test("storage that is denied or damaged means no kept seat", async (t) => {
  t.mock.method(globalThis, "fetch", () => assert.fail("nothing should be asked"));
  const kept = new KeptSeat(node("first"), "cave");
  const items = storage(t);
  kept.keep(claim);
  for (const key of items.keys()) items.set(key, "{");
  assert.equal(await kept.resume(never), undefined);
  t.mock.method(sessionStorage, "setItem", () => assert.fail("denied"));
  assert.equal(kept.keep(claim), false);
});
