// Solids that come and go, in a game that declares them.

import type { Entity } from "./game.js";
import type { Vec3 } from "./geometry.js";
import type { Level, Surface } from "./level.js";
import { Listeners } from "./listeners.js";

/** A box, a ramp or one of the level's prefabs, which the room or a player has put into the world. */
export interface Solid {
  /** Names it for all its life, even before the room has accepted the player's own, so keep meshes by this. */
  readonly id: number;
  /** The middle of a box or a ramp, or a prefab's origin. */
  readonly position: Vec3;
  readonly yaw: number;
  /** The whole sides of a box or a ramp. */
  readonly size: Vec3;
  /** Set if the box is cut in half, along a slope that rises towards its own +Z. */
  readonly ramp: boolean;
  /** The name of one of the level's prefabs, or empty. */
  readonly prefab: string;
  readonly surface: Surface;
  /** These two are the game's, such as a material and a colour. */
  readonly kind: string;
  readonly data: number;
  /** The player who built it, or 0. */
  readonly builder: Entity;
}

/** What has changed in one update. */
export interface SolidNews {
  changes: readonly (Solid & { gone: boolean })[];
  parts: readonly { name: string; gone: boolean }[];
}

/** The solids that are to be drawn, and the parts of the level that are not. */
export class Solids {
  readonly all = new Map<number, Solid>();
  readonly goneParts = new Set<string>();
  readonly changed = new Listeners<[Solid]>();
  readonly removed = new Listeners<[Solid]>();
  readonly partsRemoved = new Listeners<[string]>();
  readonly partsRestored = new Listeners<[string]>();

  /** Takes in an update's news, and returns a function that tells the listeners. */
  learn({ changes, parts }: SolidNews = { changes: [], parts: [] }): () => void {
    const later: (() => void)[] = [];
    for (const { gone, ...solid } of changes) {
      if (gone) this.all.delete(solid.id);
      else this.all.set(solid.id, solid);
      later.push(() => (gone ? this.removed : this.changed).tell(solid));
    }
    for (const { name, gone } of parts) {
      if (gone) this.goneParts.add(name);
      else this.goneParts.delete(name);
      later.push(() => (gone ? this.partsRemoved : this.partsRestored).tell(name));
    }
    return () => {
      for (const tell of later) tell();
    };
  }
}

// Corners of a box by their bits: 1 for +X, 2 for +Y and 4 for +Z.
const boxCorners = [
  0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
];
const rampCorners = [0, 1, 5, 0, 5, 4, 0, 6, 7, 0, 7, 1, 4, 5, 7, 4, 7, 6, 0, 4, 6, 1, 7, 5];

/** Returns a solid's triangles in its own frame, nine numbers each, as a level has them. Do not change them. */
export function solidTriangles({ size, ramp, prefab }: Solid, level: Pick<Level, "pieces">): Float64Array {
  if (prefab) return level.pieces.find(({ name }) => name === prefab)?.triangles ?? new Float64Array();
  const corner = (bits: number) => [size.x, size.y, size.z].map((side, axis) => side * (((bits >> axis) & 1) - 0.5));
  return Float64Array.from((ramp ? rampCorners : boxCorners).flatMap(corner));
}
