import assert from "node:assert/strict";
import { register } from "node:module";
import { test } from "node:test";
import type { Level, Solid } from "@gaitnet/sdk";
import { InstancedMesh, MeshBasicMaterial } from "three";
import type { Built } from "./blocks.js";
import type { Materials } from "./material.js";

// A page finds the SDK through its import map, which Node lacks.
const sdk = JSON.stringify(new URL("../sdk/solids.js", import.meta.url));
const hook = `export const resolve = (name, from, next) => next(name === "@gaitnet/sdk" ? ${sdk} : name, from)`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);
const { Blocks } = await import("./blocks.js");

const level = { hash: "flat" } as Level;
const block = (id: number) => ({ id, position: { x: id, y: 0, z: 0 }, size: { x: 1, y: 1, z: 1 }, yaw: 0 }) as Solid;

test("blocks are looked at only when they have changed, or come from somewhere else", (t) => {
  const blocks = new Blocks({ make: () => new MeshBasicMaterial() } as unknown as Materials);
  const drawn = () => blocks.children.map((batch) => batch instanceof InstancedMesh && batch.count);
  const solids = new Map([[1, block(1)]]);
  const looks = t.mock.method(solids, "values").mock;
  const listeners = new Map<string, () => void>();
  const on = (kind: string, listener: () => void) => {
    listeners.set(kind, listener);
    return () => listeners.delete(kind);
  };
  const live = { solids, removedParts: new Set(), on } as unknown as Built;

  for (let frame = 0; frame < 3; frame++) blocks.update(live, level);
  assert.deepEqual([drawn(), looks.callCount()], [[1], 1]);
  solids.set(2, block(2));
  listeners.get("solid")?.();
  blocks.update(live, level);
  assert.deepEqual(drawn(), [2]);
  solids.delete(1);
  listeners.get("solidRemoved")?.();
  blocks.update(live, level);
  assert.deepEqual(drawn(), [1]);
  blocks.update({ solids: new Map(), removedParts: new Set() }, level);
  assert.deepEqual([drawn(), listeners.size], [[], 0]);
});
