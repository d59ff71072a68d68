import assert from "node:assert/strict";
import { test } from "node:test";
import type { Body, Shape } from "@gaitnet/sdk";
import { Mesh } from "three";
import { BodyMeshes } from "./bodies.js";

const ball: Shape = { kind: "sphere", radius: 1 };
const at = (key: number, x: number, more: Partial<Body> = {}) =>
  ({ key, shape: ball, position: { x, y: 0, z: 0 }, rotation: { x: 0, y: 1, z: 0, w: 0 }, ...more }) as Body;

test("a body keeps its mesh, and a shape its geometry, for as long as it is drawn", () => {
  const meshes = new BodyMeshes((body, geometry) => (body.sensor ? undefined : new Mesh(geometry)));
  meshes.update([at(2, 1), at(-7, 2), at(4, 3, { sensor: true })]);
  const [first, thrown] = [meshes.get(2), meshes.get(-7)];
  assert.deepEqual(meshes.children, [first, thrown]);
  assert.equal(first?.geometry, thrown?.geometry);
  let disposed = 0;
  first?.geometry.addEventListener("dispose", () => disposed++);

  meshes.update([at(-7, 5, { entity: 9 })]);
  assert.deepEqual([meshes.children, thrown?.position.x, thrown?.quaternion.y, disposed], [[thrown], 5, 1, 0]);

  meshes.update([at(-7, 5, { shape: { kind: "sphere", radius: 2 } })]);
  assert.notEqual(meshes.get(-7), thrown);
  assert.deepEqual([meshes.children.length, disposed], [1, 1]);
});
