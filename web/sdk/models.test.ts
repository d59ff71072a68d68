import assert from "node:assert/strict";
import { test } from "node:test";
import { Models } from "./models.js";

const position = { x: 1, y: 2, z: 3 };
const rotation = { x: 0, y: 0, z: 0, w: 1 };
const part = { position, rotation, radius: 0.5, height: 2, size: position, points: [position], triangles: [0, 0, 0] };
const numbers = { key: 2, entity: 2, tick: 0, cut: 0, holder: 0, seats: 0, thrownBy: 0, thrownAt: 0 };
const body = { ...numbers, position, rotation, velocity: position, asleep: false, predicted: true, sensor: false };

test("bodies get the shapes that were sent earlier, and their own riders", () => {
  const models = new Models();
  const hull = { ...part, form: "hull" as const };
  const added = [
    { id: 1, kind: "ball", name: "", compound: false, parts: [{ ...part, form: "sphere" as const }] },
    { id: 2, kind: undefined, name: "cart", compound: true, parts: [hull] },
  ];
  const drawn = [
    { ...body, model: 2, seats: 1 },
    { ...body, model: 1, thrownBy: 5, thrownAt: 60 },
    { ...body, model: 2, seats: 2 },
  ];
  const before = models.bodies({ added, dropped: [], drawn, riders: [0, 0, 0] });
  const [cart, ball, other] = models.bodies({ added: [], dropped: [], drawn, riders: [7, 0, 8] });
  assert.deepEqual([cart?.riders, ball?.riders, other?.riders], [[7], [], [0, 8]]);
  assert.deepEqual(
    [ball?.kind, ball?.shape, ball?.thrown],
    ["ball", { kind: "sphere", radius: 0.5 }, { by: 5, at: 60 }],
  );
  const shape = { kind: "hull", points: hull.points, triangles: hull.triangles };
  assert.deepEqual([cart?.name, cart?.shape], ["cart", { kind: "compound", parts: [{ shape, position, rotation }] }]);
  assert.equal(cart?.shape, before[2]?.shape);
});
