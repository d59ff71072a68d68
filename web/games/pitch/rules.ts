// What the page must know of examples/pitch beyond its types.

import type { Body, Connection, Entity, Frame } from "@gaitnet/sdk";
import { constants, type Pitch } from "./types.js";

export type Game = Connection<Pitch>;

export const { Phase, ground } = constants;

export const teams = [
  { name: "Red", style: "red", colour: "#e8453c" },
  { name: "Blue", style: "blue", colour: "#2f7fe8" },
] as const;

export function teamOf(game: Game, player: Entity) {
  return teams[game.get("player", player)?.team ?? -1];
}

export function nameOf(game: Game, entity: Entity): string {
  if (entity === game.self) return "You";
  const player = game.get("player", entity);
  return player ? `${player.standIn ? "Bot" : "Player"} ${player.team * 3 + player.place + 1}` : "";
}

export function ballOf({ bodies }: Frame<Pitch>): Body<Pitch> | undefined {
  return bodies.find(({ kind }) => kind === "ball");
}

export function kartOf({ bodies }: Frame<Pitch>, driver: Entity): Body<Pitch> | undefined {
  return bodies.find(({ riders }) => riders[0] === driver);
}

/** Returns the yaw of a body's +Z. */
export function headingOf({ rotation: { x, y, z, w } }: Body<Pitch>): number {
  return Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y));
}

/** Returns the same angle, from -π to π. */
export function wrap(angle: number): number {
  return Math.atan2(Math.sin(angle), Math.cos(angle));
}
