// Rigid bodies, in a game that has package physics.

import type { Entity, Game } from "./game.js";
import type { Quat, Vec3 } from "./geometry.js";

/** A body's shape, about its origin. Each kind has only the fields that name it. */
export interface Shape {
  kind: "sphere" | "capsule" | "box" | "hull" | "compound";
  /** Of a sphere or a capsule. */
  radius?: number;
  /** A capsule's whole length, which is along Y. */
  height?: number;
  /** A box's whole sides. */
  size?: Vec3;
  /** A hull's corners. */
  points?: readonly Vec3[];
  /** A hull's surface: three indices of its points for each triangle, anticlockwise from outside. */
  triangles?: readonly number[];
  /** A compound's, of which none is a compound. */
  parts?: readonly { shape: Shape; position: Vec3; rotation: Quat }[];
}

/** A rigid body, as it should be drawn in this frame. */
export interface Body<G extends Game = Game> {
  /** Names it for all its life, so keep meshes by this. It is the entity, unless the body was thrown. */
  key: number;
  /** One that the player has thrown has 0 until the room's arrives. */
  entity: Entity;
  kind: (G["bodies"] & string) | undefined;
  /** Its name in the level, or empty if game code made it. */
  name: string;
  /** The same object in every frame, and for all bodies of a kind. */
  shape: Readonly<Shape>;
  /** The origin of its shape. */
  position: Vec3;
  rotation: Quat;
  /** In metres a second. */
  velocity: Vec3;
  /** The fractional tick that is shown. */
  tick: number;
  asleep: boolean;
  /** Whether it is drawn ahead of where interpolation has it. */
  predicted: boolean;
  /** Everything passes through a sensor, and most games do not draw one. */
  sensor: boolean;
  /** Changes with each teleport. */
  cut: number;
  /** The character that carries it, or 0. */
  holder: Entity;
  /** The character in each of its seats, or 0. The first is the driver's. */
  riders: readonly Entity[];
  /** Who threw it and at which tick, if a predicted step made it. */
  thrown: { by: Entity; at: number } | undefined;
}
