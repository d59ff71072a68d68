import { type Connection, type Level, type Solid, solidTriangles } from "@gaitnet/sdk";
import { BufferGeometry, type Color, Float32BufferAttribute, Group, InstancedMesh, Matrix4, Vector3 } from "three";
import { type Materials, paint } from "./material.js";

const unit = { x: 1, y: 1, z: 1 };
const plain = paint("#c79a62");

/** What there is of the solids that come and go. One that changes by itself, as a connection does, says so with `on`. */
export type Built = Pick<Connection, "solids" | "removedParts"> & { on?: Connection["on"] | undefined };

/** Draws the solids that come and go, with one call to the graphics card for each shape. */
export class Blocks extends Group {
  /** A game may choose, such as by a solid's kind or data. */
  colourOf: (solid: Solid) => Color = () => plain;
  readonly #materials: Materials;
  readonly #batches = new Map<string, InstancedMesh>();
  /** A solid is a new object whenever it changes. */
  #drawn: Solid[] = [];
  #source: Built | undefined;
  #stops: ((() => void) | undefined)[] = [];
  #changed = false;

  constructor(materials: Materials) {
    super();
    this.#materials = materials;
  }

  update(built: Built, level: Level): void {
    if (built !== this.#source) this.#follow(built);
    if (!this.#changed) return;
    this.#changed = false;
    const all = [...built.solids.values()];
    if (all.length === this.#drawn.length && all.every((solid, i) => solid === this.#drawn[i])) return;
    this.#drawn = all;
    const byShape = new Map<string, Solid[]>();
    for (const solid of all) {
      const shape = solid.prefab ? `${level.hash} ${solid.prefab}` : String(solid.ramp);
      byShape.get(shape)?.push(solid) ?? byShape.set(shape, [solid]);
    }
    for (const [shape, batch] of this.#batches) {
      if (batch.instanceMatrix.count < (byShape.get(shape)?.length ?? Number.POSITIVE_INFINITY))
        this.#drop(shape, batch);
    }
    for (const [shape, alike] of byShape)
      this.#fill(this.#batches.get(shape) ?? this.#make(shape, alike, level), alike);
  }

  #follow(built: Built): void {
    const note = () => {
      this.#changed = true;
    };
    for (const stop of this.#stops) stop?.();
    this.#stops = [built.on?.("solid", note), built.on?.("solidRemoved", note)];
    this.#source = built;
    note();
  }

  #make(shape: string, alike: Solid[], level: Level): InstancedMesh {
    const corners = alike[0] ? solidTriangles({ ...alike[0], size: unit }, level) : [];
    const geometry = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(corners, 3));
    geometry.computeVertexNormals();
    const material = this.#materials.make({ colour: paint("white"), glow: 0.12 });
    const batch = new InstancedMesh(geometry, material, 2 * alike.length + 64);
    this.#batches.set(shape, Object.assign(batch, { frustumCulled: false, castShadow: !this.#materials.lowQuality }));
    this.add(batch);
    return batch;
  }

  #fill(batch: InstancedMesh, alike: Solid[]): void {
    const [place, scale] = [new Matrix4(), new Vector3()];
    for (const [i, solid] of alike.entries()) {
      const { x, y, z } = solid.position;
      place.makeRotationY(solid.yaw).scale(scale.copy(solid.prefab ? unit : solid.size));
      batch.setMatrixAt(i, place.setPosition(x, y, z));
      batch.setColorAt(i, this.colourOf(solid));
    }
    batch.count = alike.length;
    for (const data of [batch.instanceMatrix, batch.instanceColor]) if (data) data.needsUpdate = true;
  }

  #drop(shape: string, batch: InstancedMesh): void {
    this.#batches.delete(shape);
    batch.removeFromParent().dispose();
    for (const held of [batch.geometry, batch.material].flat()) held.dispose();
  }
}
