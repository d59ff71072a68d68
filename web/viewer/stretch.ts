// cli/internal/viewer/stretch.go is the twin of this file.

import type { Character, Placement, PlatformPose, Solid, Vec3 } from "@gaitnet/sdk";
import { Quaternion, Vector3 } from "three";
import type { Built } from "../playground/blocks.js";
import type { Shape } from "../playground/shapes.js";

/** An entity, and the ticks of a stretch in which it exists. */
export interface Member {
  entity: number;
  kind: "player" | "npc" | "prop" | "body" | "room" | "other";
  /** A player's identity, which a guest lacks, or a rigid body's kind. For the rest it is their first few traits. */
  name: string;
  from: number;
  to: number;
}

type Triple = [number, number, number];
/** A position, a yaw, and the whole rotation. */
type PackedPlatform = [...Triple, number, ...Triple, number];
type Manner = [Character["kind"], Character["locomotion"], string, string, boolean, boolean, ...Triple];
/** `readPose` names its parts. */
export type PackedPose = [number, ...Triple, ...Triple, number, number, number, number, ...Manner];
/** `readBody` names its parts. */
type PackedBody = [number, ...Triple, ...Triple, number, number, number, boolean, boolean];

/** A rigid body. It has no shape if that is of a kind that this build does not know. */
export interface Body {
  entity: number;
  shape: Shape | undefined;
  position: Vector3;
  rotation: Quaternion;
  cut: number;
  asleep: boolean;
  sensor: boolean;
}

/** How the solids differ from those of the moment before, and all the parts that are gone. */
interface Changes {
  changedSolids?: Solid[];
  goneSolids?: number[];
  goneParts?: string[];
}

/** A run of ticks. Its last is the first of the next. */
export interface Stretch {
  moments: ({ level: string; poses: PackedPose[]; bodies?: PackedBody[]; platforms: PackedPlatform[] } & Changes)[];
  entities: Member[];
  shapes?: (Shape | null)[];
  /** Why it ends early. */
  problem?: string;
}

/** The room at one time. */
export interface Moment {
  tick: number;
  level: string;
  characters: Character[];
  bodies: Body[];
  platforms: PlatformPose[];
  built: Built;
}

/** Returns the room at a tick, which may have a fraction, from a stretch that starts at `first`. */
export function momentAt({ moments, shapes }: Stretch, first: number, tick: number): Moment | undefined {
  const index = Math.floor(tick) - first;
  const [from, next] = [moments[index], moments[index + 1]];
  if (!from) return undefined;
  const to = next?.level === from.level ? next : from;
  const share = tick - Math.floor(tick);
  const later = new Map(to.poses.map((pose) => [pose[0], pose]));
  const laterBodies = new Map(to.bodies?.map((body) => [body[0], body]));
  return {
    tick,
    level: from.level,
    built: { solids: solidsAfter(moments.slice(0, index + 1)), removedParts: new Set(from.goneParts) },
    characters: from.poses.map((pose) => {
      const [a, b] = [readPose(pose, tick), readPose(later.get(pose[0]) ?? pose, tick)];
      if (a.cut !== b.cut) return a;
      return Object.assign(a, between(a, b, share), { pitch: a.pitch + share * (b.pitch - a.pitch) });
    }),
    bodies: (from.bodies ?? []).map((body) => {
      const [a, b] = [readBody(body, shapes), readBody(laterBodies.get(body[0]) ?? body, shapes)];
      if (a.cut !== b.cut) return a;
      return { ...a, position: a.position.lerp(b.position, share), rotation: a.rotation.slerp(b.rotation, share) };
    }),
    platforms: from.platforms.map((at, i) => {
      const [a, b] = [readPlatform(at), readPlatform(to.platforms[i] ?? at)];
      return { ...between(a, b, share), rotation: a.rotation.slerp(b.rotation, share) };
    }),
  };
}

function solidsAfter(moments: Changes[]): Map<number, Solid> {
  const solids = new Map<number, Solid>();
  for (const { changedSolids = [], goneSolids = [] } of moments) {
    for (const id of goneSolids) solids.delete(id);
    for (const solid of changedSolids) solids.set(solid.id, solid);
  }
  return solids;
}

function readPose(pose: PackedPose, tick: number): Character {
  const [entity, x, y, z, vx, vy, vz, yaw, pitch, cut, platform, ...manner] = pose;
  const [kind, locomotion, mode, motion, crouched, dead, radius, height, crouchHeight] = manner;
  const latest = {
    position: { x, y, z },
    yaw,
    pitch,
    locomotion,
    crouched,
    cut,
    kind,
    mode: mode || undefined,
    motion: motion || undefined,
    platform: platform === 0 ? undefined : platform - 1,
    dead,
  };
  const velocity = { x: vx, y: vy, z: vz };
  return { ...latest, entity, velocity, radius, height, crouchHeight, tick, extrapolated: false, latest };
}

function readBody(body: PackedBody, shapes: Stretch["shapes"]): Body {
  const [entity, x, y, z, qx, qy, qz, qw, shape, cut, asleep, sensor] = body;
  const [position, rotation] = [new Vector3(x, y, z), new Quaternion(qx, qy, qz, qw).normalize()];
  return { entity, shape: shapes?.[shape] ?? undefined, position, rotation, cut, asleep, sensor };
}

function readPlatform([x, y, z, yaw, qx, qy, qz, qw]: PackedPlatform) {
  return { position: { x, y, z }, yaw, rotation: new Quaternion(qx, qy, qz, qw) };
}

/** Returns the short way round from one angle to another. */
export const turn = (from: number, to: number): number => Math.atan2(Math.sin(to - from), Math.cos(to - from));

function between(a: Placement, b: Placement, share: number): Placement {
  const along = (axis: keyof Vec3) => a.position[axis] + share * (b.position[axis] - a.position[axis]);
  return { position: { x: along("x"), y: along("y"), z: along("z") }, yaw: a.yaw + share * turn(a.yaw, b.yaw) };
}
