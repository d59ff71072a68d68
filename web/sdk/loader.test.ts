import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import type { Disconnect } from "./disconnect.js";
import { type Load, Loader } from "./loader.js";

function loading(t: TestContext, load: Load) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let now = 0;
  t.mock.method(performance, "now", () => now);
  const failures: Disconnect[] = [];
  const pass = async (time: number) => {
    for (const end = now + time; now < end; now += 100) {
      await new Promise(setImmediate);
      t.mock.timers.tick(100);
    }
  };
  return { loader: new Loader(load, (why) => failures.push(why)), failures, pass };
}

test("a level that cannot be had is tried past the cache for a minute, and then ends the stay once", async (t) => {
  const fresh: boolean[] = [];
  const { loader, failures, pass } = loading(t, async (_hash, _signal, again) => {
    fresh.push(again);
    throw new Error("answered 404");
  });
  loader.want("a");
  await pass(55_000);
  assert.deepEqual([failures.length, fresh.slice(0, 3)], [0, [false, true, true]]);
  await pass(20_000);
  assert.deepEqual(
    failures.map(({ reason, message }) => [reason, message.includes("404")]),
    [["load", true]],
  );
});

test("a download is dropped for the next level, and one that is wanted in every step is started once", async (t) => {
  const signals: AbortSignal[] = [];
  const { loader, failures, pass } = loading(t, (_, signal) => {
    signals.push(signal);
    return new Promise((_, reject) => signal.addEventListener("abort", reject));
  });
  for (const hash of ["a", "a", "b"]) loader.want(hash);
  await pass(5000);
  assert.deepEqual([signals.map(({ aborted }) => aborted), failures], [[true, false], []]);
});
