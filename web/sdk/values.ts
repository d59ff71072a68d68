// Turns what the Go client answers into what the SDK offers, where the two differ.

import type { Result } from "./game.js";
import type { Level, Marker } from "./level.js";
import type { operations } from "./messages.js";
import type { Models } from "./models.js";
import type { Character, Flight, Frame } from "./types.js";

type Started = ReturnType<typeof operations.start.read>;
type Updated = ReturnType<typeof operations.update.read>;

/** One thing that a game declares. Requests give it by its number. */
export type Declaration = Started["declarations"][number];
/** What has happened in the Go client since the last update. */
export type News = Updated["news"];

export function toFrame(
  { things, playbacks, ...frame }: NonNullable<Updated["frame"]>,
  game: readonly Declaration[],
  models: Models,
): Frame {
  const flights: Flight[] = [];
  for (const { number, since, ...thing } of things) {
    const of = game[number];
    if (of?.kind === "projectile") flights.push({ weapon: of.name, launched: since, ...thing });
  }
  for (const { of, rig, clip, time } of playbacks) {
    const character: Character | undefined = of === 0 ? frame.own : frame.others[of - 1];
    if (character && rig && clip) character.playback = { rig, clip, time };
  }
  return { ...frame, flights, bodies: models.bodies(frame.bodies) };
}

export function toLevel(level: NonNullable<Updated["level"]>, cast: Level["cast"]): Level {
  const markers = level.markers.map((marker) => ({ ...marker, extras: parseExtras(marker.extras) }));
  return { ...level, markers, cast };
}

export function parseExtras(json: string): Marker["extras"] {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {}; // Most markers have none.
  }
}

export function toResult({ reply, refusal, detail }: News["results"][number]): Result {
  if (!refusal) return { status: "accepted", reply };
  if (refusal === "timed out") return { status: refusal };
  return { status: "refused", reason: refusal, ...(detail && { detail }) };
}
