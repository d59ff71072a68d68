import type { Chunk } from "@gaitnet/sdk";
import { Group } from "three";
import type { Ground } from "./ground.js";
import type { Masonry } from "./masonry.js";

/** Draws the chunks of a large level as they come and go, in the world's coordinates. */
export class Chunks extends Group {
  readonly #near: ReadonlyMap<number, Chunk>;
  readonly #masonry: Masonry;
  readonly #ground: Ground;
  readonly #drawn = new Map<Chunk, Group>();

  /** `near` is the connection's, which changes by itself. */
  constructor(near: ReadonlyMap<number, Chunk>, masonry: Masonry, ground: Ground) {
    super();
    this.#near = near;
    this.#masonry = masonry;
    this.#ground = ground;
  }

  /** Reports whether the picture has changed. A level that has scenery is drawn as that, on the chunks' terrain. */
  update(hasScenery: boolean): boolean {
    let changed = false;
    for (const [chunk, meshes] of this.#drawn) {
      if (this.#near.get(chunk.index) === chunk) continue;
      this.#masonry.build(meshes.removeFromParent(), [], meshes.position, false);
      this.#ground.set(chunk.hash);
      this.#drawn.delete(chunk);
      changed = true;
    }
    for (const chunk of this.#near.values()) {
      if (this.#drawn.has(chunk)) continue;
      const meshes = new Group();
      // A multiple of the textures' size, so that they line up between chunks.
      meshes.position.copy(chunk.bounds.min).add(chunk.bounds.max);
      meshes.position.divideScalar(16).round().multiplyScalar(8);
      this.#masonry.build(meshes, hasScenery ? [] : [[undefined, chunk.triangles]], meshes.position, true);
      this.#ground.set(chunk.hash, chunk.terrain);
      this.#drawn.set(chunk, meshes);
      this.add(meshes);
      changed = true;
    }
    return changed;
  }
}
