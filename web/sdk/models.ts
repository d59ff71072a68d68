import type { Body, Shape } from "./bodies.js";
import type { Entity } from "./game.js";
import type { operations } from "./messages.js";

type Sent = NonNullable<ReturnType<typeof operations.update.read>["frame"]>["bodies"];
type SentModel = Sent["added"][number];

const noRiders: readonly Entity[] = Object.freeze([]);

/** Keeps what never changes about bodies, which the Go client sends once. */
export class Models {
  readonly #known = new Map<number, Pick<Body, "kind" | "name" | "shape">>();

  /** Returns a frame's bodies. It must be given every frame's. */
  bodies({ added, dropped, drawn, riders }: Sent): Body[] {
    for (const id of dropped) this.#known.delete(id);
    for (const model of added) this.#known.set(model.id, { kind: model.kind, name: model.name, shape: shapeOf(model) });
    const bodies: Body[] = [];
    let seat = 0;
    for (const b of drawn) {
      const model = this.#known.get(b.model);
      seat += b.seats;
      if (!model) continue;
      // Spreading would be shorter, and many times slower.
      bodies.push({
        key: b.key,
        entity: b.entity,
        kind: model.kind,
        name: model.name,
        shape: model.shape,
        position: b.position,
        rotation: b.rotation,
        velocity: b.velocity,
        tick: b.tick,
        asleep: b.asleep,
        predicted: b.predicted,
        sensor: b.sensor,
        cut: b.cut,
        holder: b.holder,
        riders: b.seats > 0 ? riders.slice(seat - b.seats, seat) : noRiders,
        thrown: b.thrownBy ? { by: b.thrownBy, at: b.thrownAt } : undefined,
      });
    }
    return bodies;
  }
}

function shapeOf({ compound, parts }: SentModel): Shape {
  if (!compound && parts[0]) return convex(parts[0]);
  return {
    kind: "compound",
    parts: parts.map((p) => ({ shape: convex(p), position: p.position, rotation: p.rotation })),
  };
}

function convex({ form: kind, radius, height, size, points, triangles }: SentModel["parts"][number]): Shape {
  return {
    kind,
    ...{ sphere: { radius }, capsule: { radius, height }, box: { size }, hull: { points, triangles } }[kind],
  };
}
