// The types that tie the SDK to one game's declarations.

import { type BuiltInRefusal, roomEntity } from "./constants.js";

/** Names something in a room; 0 is nothing. A player is named by its character's. */
export type Entity = number;

/** The entity that holds the traits of the room itself. */
export const theRoom: Entity = roomEntity;

/** What `gait types` writes for a game. As it stands here, it allows any name and any value. */
export interface Game {
  name: string;
  traits: Record<string, { value: unknown; writer: "room" | "predicted" | "owner" }>;
  commands: Record<string, Command>;
  events: Record<string, { payload: unknown }>;
  controls: Record<string, { value: unknown }>;
  modes: string;
  motions: string;
  projectiles: string;
  /** The kinds of rigid body, if it has any. */
  bodies?: string;
  /** The rigs and their clips, if it has any. */
  rigs?: string;
  clips?: string;
}

/** One command of a {@link Game}. */
interface Command {
  payload: unknown;
  reply: unknown;
  /** The reasons that it declares. */
  refusal: string;
  targeted: boolean;
}

/** The names of a game's traits. */
export type TraitName<G extends Game> = keyof G["traits"] & string;
/** The names of the traits that a character's owner writes. */
export type OwnerTraitName<G extends Game> = {
  [N in TraitName<G>]: "owner" extends G["traits"][N]["writer"] ? N : never;
}[TraitName<G>];
/** The value of one of a game's traits. */
export type Trait<G extends Game, N extends TraitName<G>> = G["traits"][N]["value"];

/** What came of a command. One that timed out may have run, with its answer lost, but will not run later. */
export type Result<C extends { reply: unknown; refusal: string } = Command> =
  | { status: "accepted"; reply: C["reply"] }
  | {
      status: "refused";
      reason: BuiltInRefusal | C["refusal"];
      /** For the developer: what was wrong with a command that was never sent. */
      detail?: string;
    }
  | { status: "timed out" };

/** Settings for one use of a command. */
export interface SendOptions {
  /** What a targeted command acts on. */
  target?: Entity;
  /** Called unless the command is accepted. It is for a sound or an animation that was started without waiting. */
  undo?: () => void;
}

/** What follows a command's name in `send`: a target if it is targeted, and a payload unless that is empty. */
export type SendArguments<C extends Command> = [C["targeted"]] extends [true]
  ? [payload: C["payload"], options: SendOptions & { target: Entity }]
  : Record<string, never> extends C["payload"]
    ? [payload?: C["payload"], options?: OptionsOf<C>]
    : [payload: C["payload"], options?: OptionsOf<C>];

type OptionsOf<C extends Command> = [C["targeted"]] extends [false] ? SendOptions & { target?: never } : SendOptions;

/** A notice that a trait has appeared, changed or gone. */
export interface Change<T> {
  entity: Entity;
  /** Missing if the trait has just appeared. */
  before: T | undefined;
  /** Missing if it has gone. */
  after: T | undefined;
}
