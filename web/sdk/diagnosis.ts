// Corrections and movement logs.

import type { Entity } from "./game.js";
import type { Input, Locomotion, Vec3 } from "./types.js";

/** A field's value, in its own units. */
export type FieldValue = number | boolean | string;

/** A report that the room's state replaced a predicted one that differed. It comes about a round trip after that. */
export interface Correction {
  /** That of the room's state. */
  tick: number;
  /** The distance between the two. */
  error: number;
  /**
   * `input` is one lost or late, `room` is game code, `refused` is a pose or a command, and `diverged` is a bug.
   * `estimate` is predicted code that read where an owner-moved character is, which the room only estimates.
   * `contact` is a touch with another character or a body that went otherwise in the room.
   */
  cause: "respawn" | "teleport" | "input" | "room" | "refused" | "diverged" | "estimate" | "contact";
  /** All of it in one line. It holds the game's own texts, so never use it as HTML. */
  text: string;
  /** The first tick that differed. Unless `exact` is set, the room could not say, and it is `tick`. */
  first: number;
  exact: boolean;
  /** All that differed at `first`. */
  fields: Difference[];
  /** What lies behind the cause, if that is known. */
  reason: CorrectionReason | undefined;
  /** Up to three more things that the same correction took in. */
  also: CorrectionReason[];
}

/** A field on which the two ends disagreed. */
export interface Difference {
  /** `body` for the movement state. */
  trait: string;
  /** Its path in Go, such as `State.Pos.X`. */
  field: string;
  predicted: FieldValue;
  actual: FieldValue;
}

/** One thing that a prediction did not have. A text that does not apply is empty. */
export interface CorrectionReason {
  tick: number;
  /** The room's call, such as `Impulse`, or else such as `missing input` or `refused command`. */
  what: string;
  /** That of the trait, mode, motion, platform or command. */
  name: string;
  /** What made the call, such as `system "knockback"`. */
  by: string;
  refusal: string;
  /** The call was scheduled ahead, and the client heard of it too late. */
  late: boolean;
}

/** One record of a movement log: a predicted step of the player's own character, or a frame of another. */
export interface MovementRecord {
  entity: Entity;
  tick: number;
  locomotion: Locomotion;
  /** The distance that smoothing has yet to take away. */
  error: number;
  /** The player's so far. */
  corrections: number;
  role: "predicted" | "owner" | "interpolated" | "extrapolated";
  /** Undefined for walking. */
  mode: string | undefined;
  /** All of it in one line. */
  text: string;
  position: Vec3;
  /** In metres a second. */
  velocity: Vec3;
  /** In metres a second squared. */
  acceleration: Vec3;
  /** The input and the game's own input fields are known only of the player's own character. */
  input: Input;
  controls: Record<string, FieldValue>;
  /** The layered moves in progress: a motion by its name, or `impulse`. `left` is 0 where that time is not known. */
  moves: { name: string; left: number }[];
}
