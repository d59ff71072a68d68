import assert from "node:assert/strict";
import { test } from "node:test";
import { type Solid, Solids, solidTriangles } from "./solids.js";

const solid = (some: Partial<Solid>) => ({ id: 1, size: { x: 2, y: 3, z: 4 }, prefab: "", ...some }) as Solid;

/** Is positive only if the triangles close, and face outwards. */
function volume(numbers: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < numbers.length; i += 9) {
    const [a = 0, b = 0, c = 0, d = 0, e = 0, f = 0, g = 0, h = 0, k = 0] = numbers.subarray(i).map((x) => x + 7);
    sum += (a * (e * k - f * h) - b * (d * k - f * g) + c * (d * h - e * g)) / 6;
  }
  return Math.round(sum * 1000) / 1000;
}

test("a box, a ramp and a prefab have their triangles", () => {
  const triangles = new Float64Array(9);
  const level = { pieces: [{ name: "hut", prefab: true, triangles, surface: solid({}).surface }] };
  assert.equal(volume(solidTriangles(solid({}), level)), 24);
  const ramp = solidTriangles(solid({ ramp: true }), level);
  assert.equal(volume(ramp), 12);
  assert.ok(
    ramp.every((x, i) => i % 3 !== 1 || x < 0 || ramp[i + 1] === 2),
    "it is high only towards +Z",
  );
  assert.equal(solidTriangles(solid({ prefab: "hut" }), level), triangles);
});

test("listeners hear of each change in order, when all of an update can be read", () => {
  const solids = new Solids();
  const heard: unknown[] = [];
  solids.changed.add(({ id }) => heard.push(`+${id} of ${solids.all.size}`));
  solids.removed.add(({ id }) => heard.push(`-${id}`));
  solids.partsRemoved.add((name) => heard.push(`-${name}`));
  solids.partsRestored.add((name) => heard.push(`+${name}`));
  const change = (id: number, gone = false) => ({ ...solid({ id }), gone });
  solids.learn({ changes: [change(1), change(2)], parts: [{ name: "gate", gone: true }] })();
  assert.deepEqual([...solids.goneParts], ["gate"]);
  solids.learn(undefined)();
  solids.learn({ changes: [change(1, true)], parts: [{ name: "gate", gone: false }] })();
  assert.deepEqual(heard, ["+1 of 2", "+2 of 2", "-gate", "-1", "+gate"]);
  assert.deepEqual([[...solids.all.keys()], solids.goneParts.size], [[2], 0]);
});
