import type { TerrainTile } from "./terrain.js";
import type { Placement, Ray, Vec3 } from "./types.js";

/** A box along the axes. */
export interface Box {
  min: Vec3;
  max: Vec3;
}

/** How a solid treats what touches it. */
export interface Surface {
  /** Whether it stops only what comes down onto its top. */
  readonly oneWay: boolean;
  /** From 0 for firm ground to 1 for ice. */
  readonly slippery: number;
  /** The velocity at which it carries what stands on it, in the solid's own frame. */
  readonly conveyor: Vec3;
}

/** A part, which stands in the level until the room removes it, or a prefab, which the room may place copies of. */
export interface Piece {
  /** A part's may be empty. */
  readonly name: string;
  readonly prefab: boolean;
  /** As the level's, which leave these out. A prefab's are in its own frame. */
  readonly triangles: Float64Array;
  readonly surface: Surface;
}

/** A solid that moves. Each frame says where it is. */
export interface Platform {
  readonly name: string;
  /** Whether the room moves it, as it does a door. */
  readonly driven: boolean;
  /** As the level's, in the platform's own frame. */
  readonly triangles: Float64Array;
  readonly surface: Surface;
}

/** A named place or volume. It blocks nothing, and never moves. */
export interface Marker extends Readonly<Placement> {
  readonly name: string;
  /** The volume, in the marker's own frame. */
  readonly box: Box;
  /** Such as a glTF node's. */
  readonly extras: Readonly<Record<string, unknown>>;
}

/** A piece of a large level's fixed geometry, in the world's coordinates. */
export interface Chunk extends Pick<Level, "bounds" | "triangles" | "terrain"> {
  /** Its place among the level's chunks. */
  readonly index: number;
  /** The same for the same geometry, in any level. */
  readonly hash: string;
}

/** What is solid in the room, and its markers. */
export interface Level {
  readonly hash: string;
  readonly bounds: Box;
  /** Set for a large level, whose triangles and terrain are empty here and come in the connection's `chunks`. */
  readonly streamed?: boolean;
  /** Nine numbers a triangle: x, y and z of each corner. Triangles block from both sides. */
  readonly triangles: Float64Array;
  /** The heightfield, which is not among the triangles. `terrainMesh` makes a mesh of each tile. */
  readonly terrain: readonly TerrainTile[];
  readonly platforms: readonly Platform[];
  readonly pieces: readonly Piece[];
  readonly markers: readonly Marker[];
  /** Returns for each ray the share of it that is clear of the level and its platforms, from 0 to 1. */
  cast(rays: readonly Ray[]): number[];
}
