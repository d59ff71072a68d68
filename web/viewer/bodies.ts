import { type BufferGeometry, Mesh, type Raycaster, type ShaderMaterial } from "three";
import { Instances } from "../playground/instances.js";
import { type Materials, paint } from "../playground/material.js";
import { geometryOf, type Shape } from "../playground/shapes.js";
import type { Body } from "./stretch.js";

/** What is drawn for a kind of shape that this build does not know. */
const marker: Shape = { kind: "sphere", radius: 0.25 };
/** Neighbours in a pile get different colours. */
const colours = ["#c0803f", "#5f9ea8", "#b5625a", "#8a9f52", "#8d78b0"];

/** Draws rigid bodies, and finds the one that is clicked on. */
export class Bodies extends Instances<Body, Mesh> {
  readonly #awake: ShaderMaterial[];
  readonly #asleep: ShaderMaterial[];
  readonly #shadows: boolean;
  readonly #selected: ShaderMaterial;
  readonly #sensor: ShaderMaterial;
  /** Each stretch has its own copy of a shape, so geometries go by its JSON. */
  readonly #keys = new WeakMap<Shape, string>();
  #geometries = new Map<string, BufferGeometry>();

  constructor(materials: Materials) {
    super(
      ({ entity }) => entity,
      ({ entity }) => Object.assign(new Mesh(), { userData: { entity } }),
    );
    this.#awake = colours.map((css) => materials.make({ colour: paint(css), glow: 0.1 }));
    this.#asleep = colours.map((css) => materials.make({ colour: paint(css).multiplyScalar(0.7) }));
    this.#selected = materials.make({ colour: paint("#ffd84c"), glow: 0.3 });
    this.#sensor = materials.make({ colour: paint("#4fd2ff"), glow: 0.5, opacity: 0.25 });
    this.#sensor.depthWrite = false;
    this.#shadows = !materials.lowQuality;
  }

  show(bodies: readonly Body[], selected: number | undefined): void {
    const used = new Map<string, BufferGeometry>();
    this.update(bodies, (mesh, { entity, shape = marker, position, rotation, asleep, sensor }) => {
      const key = this.#keys.get(shape) ?? JSON.stringify(shape);
      this.#keys.set(shape, key);
      mesh.geometry = used.get(key) ?? this.#geometries.get(key) ?? geometryOf(shape);
      used.set(key, mesh.geometry);
      const usual = (asleep ? this.#asleep : this.#awake)[entity % colours.length];
      const solid = usual && entity !== selected ? usual : this.#selected;
      mesh.material = sensor ? this.#sensor : solid;
      mesh.castShadow = this.#shadows && !sensor;
      mesh.position.copy(position);
      mesh.quaternion.copy(rotation);
    });
    for (const [key, geometry] of this.#geometries) if (!used.has(key)) geometry.dispose();
    this.#geometries = used;
  }

  /** Returns the first body on a ray, which is in the scene's coordinates. */
  pick(ray: Raycaster): { entity: number; distance: number } | undefined {
    const hits = ray.intersectObjects(this.children, false);
    // What is inside a sensor can be seen, and so picked.
    const hit = hits.find(({ object }) => (object as Mesh).material !== this.#sensor) ?? hits[0];
    return hit && { entity: Number(hit.object.userData.entity), distance: hit.distance };
  }
}
