import type { Body } from "./bodies.js";
import type { Entity, Game } from "./game.js";
import type { Vec3 } from "./geometry.js";

export type { Vec3 };

/** An upright place: a position, and a turn about Y. */
export interface Placement {
  position: Vec3;
  yaw: number;
}

/** Where a platform is. */
export interface PlatformPose extends Placement {
  /** The whole rotation, as a quaternion. Unlike the yaw, it includes any tilt. */
  rotation: { x: number; y: number; z: number; w: number };
}

/** WebTransport or WebSocket. */
export type TransportKind = "wt" | "ws";

/** What the player is doing. It holds until the next input. */
export interface Input {
  /** The direction to go in, in world space. Lengths over 1 count as 1. */
  move: { x: number; z: number };
  /** 0 faces +Z, and a quarter turn faces +X. */
  yaw: number;
  /** Up is positive. */
  pitch: number;
  /** The `Buttons` bits that are held. */
  buttons: number;
}

/** Which animation suits a character. */
export type Locomotion = "idle" | "walk" | "run" | "crouch" | "air";

/** The part of a {@link Pose} that a player who moves its own character sets. */
export interface OwnerPose {
  /** The feet. */
  position: Vec3;
  yaw: number;
  pitch: number;
  locomotion: Locomotion;
  crouched: boolean;
  /** Changes on a move that must not be smoothed, such as a respawn. */
  cut: number;
}

/** Where a character is, how it stands, and what the room and the game's code have made of it. */
export interface Pose<G extends Game = Game> extends OwnerPose {
  kind: "player" | "npc" | "prop" | "body";
  /** Set from when the game kills it until it respawns. */
  dead: boolean;
  /** The game's mode that it is in, if it is not walking. */
  mode: G["modes"] | undefined;
  /** The root motion that it is playing. */
  motion: G["motions"] | undefined;
  /** The place among the level's platforms of the one that it rides. */
  platform: number | undefined;
}

/** A character or a prop, as it should be drawn in this frame. */
export interface Character<G extends Game = Game> extends Pose<G> {
  entity: Entity;
  /** In metres a second. */
  velocity: Vec3;
  /** The fractional tick that is shown. */
  tick: number;
  /** Whether the pose is a guess beyond the newest snapshot. */
  extrapolated: boolean;
  /** Whether it is drawn ahead of where interpolation has it, as the player and those who could touch it are. */
  predicted?: boolean;
  /** Its own capsule, standing and crouched. The game may change that in play. */
  radius: number;
  height: number;
  crouchHeight: number;
  /** The newest pose from the room, neither predicted nor smoothed. */
  latest: Pose<G>;
  /** The clip that it is playing, if any. Draw exactly this, since shots are judged against it. */
  playback?: Playback<G>;
}

/** A moment of an animation. */
export interface Playback<G extends Game = Game> {
  rig: NonNullable<G["rigs"]>;
  clip: NonNullable<G["clips"]>;
  /** In seconds, from 0 to the clip's length, with the rate and any looping applied. */
  time: number;
}

/** The player's character. */
export interface OwnCharacter<G extends Game = Game> extends Character<G> {
  /** Set while the room lets the player move it itself. */
  owned: boolean;
  /** How far a turntable, root motion, a teleport or a respawn has turned it since the last frame. */
  turned: number;
}

/** A shot in flight. `weapon`, `by` and `launched` name it for all its flight. */
export interface Flight<G extends Game = Game> {
  weapon: G["projectiles"];
  by: Entity;
  /** The tick at which it left. */
  launched: number;
  /** The room's prop. The player's own has 0 until the room's has been seen. */
  entity: Entity;
  position: Vec3;
  velocity: Vec3;
}

/** A way of getting somewhere other than by walking. */
export type LinkKind = "jump" | "drop" | "lift" | "ladder" | "custom";

/** Somewhere to walk. */
export interface Goal {
  to: Vec3;
  run?: boolean;
  /** If `to` is unreachable, walks to the nearest place that is not. */
  closest?: boolean;
  /** Keeps the character to its path, whoever is in the way. */
  noAvoidance?: boolean;
  /** The kinds of link that it may take. With none, it only walks. */
  links?: readonly LinkKind[];
  /** What a metre counts as in up to eight areas, by name: from 0.1 to 1000, or -1 to keep out. */
  costs?: Readonly<Record<string, number>>;
}

/** What came of looking for a path. */
export interface Plan {
  /** Whether the path stops short of the goal. */
  partial: boolean;
}

/** How the connection is doing. Counts run from the join. */
export interface Stats {
  rtt: number;
  jitter: number;
  /** How far behind the arriving snapshots others are drawn. Those are half a round trip old already. */
  delay: number;
  /** The share of packets lost, from 0 to 1. */
  loss: number;
  /** The number of this client's inputs waiting in the room. */
  queueDepth: number;
  corrections: number;
  snapshots: number;
  bytesUp: number;
  bytesDown: number;
}

/** Everything to draw at one moment. */
export interface Frame<G extends Game = Game> {
  own: OwnCharacter<G>;
  /** The middle of the player's head, where its shots start. */
  eye: Vec3;
  /** Other players, NPCs and props, in order of entity. Flights and bodies are not among them. */
  others: Character<G>[];
  /** The characters that the room is hiding behind walls, in order. They are not among `others`, but their traits can be read. */
  hidden: Entity[];
  /** Where each of the level's platforms is. */
  platforms: PlatformPose[];
  /** The points that the player has yet to walk to, while it is on a path. */
  path: Vec3[];
  stats: Stats;
  /** The shots of projectile weapons that are in flight. */
  flights: Flight<G>[];
  /** The rigid bodies, sensors too, in order of entity and then the player's newest throws. */
  bodies: Body<G>[];
}

/** How an error is hidden in the picture. */
export interface Smoothing {
  mode: "off" | "linear" | "exponential";
  /** The time over which an error in position fades. */
  position: number;
  /** The time over which an error in rotation fades. */
  rotation: number;
  /** An error longer than this is not smoothed. */
  snapDistance: number;
  /** The fastest that an error fades, in metres a second; 0 for no limit. */
  topSpeed: number;
}

/** Settings that change what is drawn, and never what is simulated. */
export interface Display {
  /** When off, your own character waits for the room. */
  prediction: boolean;
  /** When off, others jump from snapshot to snapshot. */
  interpolation: boolean;
  /** How far in the past to draw others; 0 adapts to the link. */
  delay: number;
  /** How long others may be drawn beyond their newest snapshot. */
  extrapolation: number;
  /** How long your input waits to take effect, up to 100 ms. Others are then predicted less far ahead, with smaller errors. */
  inputDelay?: number;
  own: Smoothing;
  others: Smoothing;
  /** For the other characters and the bodies that are predicted. */
  neighbours?: Smoothing;
}

/** The room's movement parameters that a renderer needs. A {@link Character} has its own size. */
export interface MoveParams {
  radius: number;
  height: number;
  crouchHeight: number;
  walkSpeed: number;
  runSpeed: number;
  /** The room's ticks in a second. */
  tickHz: number;
}

/** A straight line between two points. */
export interface Ray {
  from: Vec3;
  to: Vec3;
}

/** What a ray met. */
export interface Hit {
  /** 0 for the level. */
  entity: Entity;
  head: boolean;
  /** The part of a rig. It is empty for all else, and for a character that plays no clip. */
  part?: string;
  point: Vec3;
  distance: number;
}

/** While `reconnecting` the room keeps the seat, and commands wait. `offline` means that the room runs in this program. */
export type ConnectionState = "connected" | "reconnecting" | "offline" | "ended";

/** Where an effect or an event came from. */
export interface Sound {
  /** Where its character is drawn, unless `cell` is set. */
  position: Vec3;
  /** 0 unless the source is hidden behind a wall. `position` is then the middle of a cube with this side. */
  cell: number;
}
