import type { Body, Game, Shape } from "@gaitnet/sdk";
import { type BufferGeometry, Group, type Object3D } from "three";
import { geometryOf } from "./shapes.js";

interface Kept<Drawn> {
  object: Drawn | undefined;
  shape: Shape;
  frame: number;
}

/** Keeps an object in the picture for each of a frame's bodies, at its place and rotation. */
export class BodyMeshes<G extends Game = Game, Drawn extends Object3D = Object3D> extends Group {
  readonly #make: (body: Body<G>, geometry: BufferGeometry) => Drawn | undefined;
  readonly #kept = new Map<number, Kept<Drawn>>();
  readonly #geometries = new Map<Shape, { geometry: BufferGeometry; users: number }>();
  #frame = 0;

  /**
   * `make` is called once for each body, and returns its object, or nothing to leave it out. It is given the
   * geometry of the body's shape, which is shared and is disposed of here. Materials are the caller's.
   */
  constructor(make: (body: Body<G>, geometry: BufferGeometry) => Drawn | undefined) {
    super();
    this.#make = make;
  }

  /** Returns the object of the body that has a key. */
  get(key: number): Drawn | undefined {
    return this.#kept.get(key)?.object;
  }

  /** Call it once a frame. `each` is for what else changes, such as a colour or a wheel's turn. */
  update(bodies: readonly Body<G>[], each?: (object: Drawn, body: Body<G>) => void): void {
    this.#frame++;
    for (const body of bodies) {
      const kept = this.#keep(body);
      kept.frame = this.#frame;
      if (!kept.object) continue;
      const { x, y, z, w } = body.rotation;
      kept.object.position.copy(body.position);
      kept.object.quaternion.set(x, y, z, w);
      each?.(kept.object, body);
    }
    if (this.#kept.size === bodies.length) return;
    for (const [key, kept] of this.#kept) if (kept.frame !== this.#frame) this.#drop(key, kept);
  }

  #keep(body: Body<G>): Kept<Drawn> {
    const { key, shape } = body;
    const old = this.#kept.get(key);
    if (old?.shape === shape) return old;
    if (old) this.#drop(key, old); // its level has been edited
    const shared = this.#geometries.get(shape) ?? { geometry: geometryOf(shape), users: 0 };
    shared.users++;
    this.#geometries.set(shape, shared);
    const kept = { object: this.#make(body, shared.geometry), shape, frame: 0 };
    if (kept.object) this.add(kept.object);
    this.#kept.set(key, kept);
    return kept;
  }

  #drop(key: number, { object, shape }: Kept<Drawn>): void {
    this.#kept.delete(key);
    object?.removeFromParent();
    const shared = this.#geometries.get(shape);
    if (!shared || --shared.users > 0) return;
    shared.geometry.dispose();
    this.#geometries.delete(shape);
  }
}
