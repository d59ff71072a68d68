import assert from "node:assert/strict";
import { test } from "node:test";
import { terrainMesh } from "./terrain.js";

test("a tile's mesh has its heights, faces up and leaves out holes", () => {
  const { positions, indices } = terrainMesh({
    origin: { x: 100, y: 5, z: 100 },
    cell: 2,
    step: 0.5,
    columns: 3,
    rows: 2,
    samples: Uint16Array.of(0, 1, 2, 3, 4, 5),
    holes: Uint8Array.of(1, 0),
  });
  assert.deepEqual([...positions], [0, 0, 0, 2, 0.5, 0, 4, 1, 0, 0, 1.5, 2, 2, 2, 2, 4, 2.5, 2]);
  assert.deepEqual([...indices], [1, 4, 5, 1, 5, 2]);
});
