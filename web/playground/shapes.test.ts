import assert from "node:assert/strict";
import { test } from "node:test";
import { Box3, BufferAttribute, Vector3 } from "three";
import { geometryOf, type Shape } from "./shapes.js";

const at = (x: number, y: number, z: number) => ({ x, y, z });
const corner: Shape = {
  kind: "hull",
  points: [at(0, 0, 0), at(1, 0, 0), at(0, 2, 0), at(0, 0, 3)],
  triangles: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
};
const capsule: Shape = { kind: "capsule", radius: 0.5, height: 3 };

function boundsOf(shape: Shape): number[] {
  const position = geometryOf(shape).getAttribute("position");
  assert(position instanceof BufferAttribute);
  const { min, max } = new Box3().setFromBufferAttribute(position);
  return [...min, ...max].map((x) => Math.round(x * 100) / 100 + 0);
}

test("each kind of shape has its size", () => {
  assert.deepEqual(boundsOf({ kind: "sphere", radius: 2 }), [-2, -2, -2, 2, 2, 2]);
  assert.deepEqual(boundsOf(capsule), [-0.5, -1.5, -0.5, 0.5, 1.5, 0.5]);
  assert.deepEqual(boundsOf({ kind: "box", size: at(2, 4, 6) }), [-1, -2, -3, 1, 2, 3]);
  assert.deepEqual(boundsOf(corner), [0, 0, 0, 1, 2, 3]);
});

test("a compound's parts are turned and then moved, and a zero rotation is none", () => {
  const parts = [
    { shape: capsule, position: at(-5, 0, 0), rotation: { ...at(0, 0, Math.SQRT1_2), w: Math.SQRT1_2 } },
    { shape: corner, position: at(1, 1, 1), rotation: { ...at(0, 0, 0), w: 0 } },
  ];
  assert.deepEqual(boundsOf({ kind: "compound", parts }), [-6.5, -0.5, -0.5, 2, 3, 4]);
});

test("a hull's faces look outwards", () => {
  const normal = new Vector3().fromBufferAttribute(geometryOf(corner).getAttribute("normal"), 0);
  assert.equal(normal.z, -1);
});
