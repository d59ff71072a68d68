import assert from "node:assert/strict";
import { test } from "node:test";
import { Chunks } from "./chunks.js";
import type { Update } from "./core.js";
import type { Chunk } from "./level.js";

const news = (some: Partial<NonNullable<Update["chunks"]>>): Update => ({
  chunks: { fetch: [], went: [], came: [], waiting: false, ...some },
});
const settle = () => new Promise(setImmediate);

test("a chunk that failed or was wrong is next fetched past the cache, until it is right", async () => {
  const answers = [() => Promise.reject(new Error("502")), async () => Uint8Array.of(0), async () => Uint8Array.of(1)];
  const fresh: boolean[] = [];
  const delivered: number[][] = [];
  const chunks = new Chunks(
    async (_hash, _signal, again) => answers[Math.min(fresh.push(again), 3) - 1]?.() ?? new Uint8Array(),
    (_hash, data) => delivered.push([...data]) > 0 && data[0] === 1,
  );
  for (let i = 0; i < 4; i++) {
    chunks.learn(news({ fetch: ["aa"] }));
    await settle();
  }
  assert.deepEqual(fresh, [false, true, true, false]);
  assert.deepEqual(delivered, [[], [0], [1], [1]]);
});

test("stopping aborts downloads, and nothing more reaches the client", async () => {
  let aborted = false;
  const chunks = new Chunks(
    (_hash, signal) =>
      new Promise((_, reject) =>
        signal.addEventListener("abort", () => {
          aborted = true;
          reject(signal.reason);
        }),
      ),
    () => assert.fail("it was delivered"),
  );
  chunks.learn(news({ fetch: ["aa"] }));
  chunks.stop();
  await settle();
  assert.ok(aborted);
});

test("listeners hear of each chunk that goes or comes, even at the same index of another level", () => {
  const chunks = new Chunks(assert.fail, assert.fail);
  const chunk = (index: number, hash: string) => ({ index, hash }) as Chunk;
  const heard: unknown[] = [];
  chunks.added.add(({ hash }) => heard.push(`+${hash}`));
  chunks.removed.add(({ hash }) => heard.push(`-${hash}`));
  chunks.waitings.add((waiting) => heard.push(waiting));
  for (const update of [
    news({ came: [chunk(1, "a")], waiting: true }),
    {},
    news({ went: [1], came: [chunk(1, "b")] }),
  ]) {
    const { went, came } = chunks.learn(update);
    went();
    came();
  }
  assert.deepEqual(heard, ["+a", true, "-a", "+b", false]);
  assert.deepEqual([...chunks.near.values()], [chunk(1, "b")]);
});
