import type * as sdk from "@gaitnet/sdk";
import type { Cursor } from "./game.js";

type Draws = (...things: unknown[]) => void;

declare global {
  const aimAt: typeof sdk.aimAt;
  const solidTriangles: typeof sdk.solidTriangles;
  const playOffline: typeof sdk.playOffline;
  const SimulatedLink: typeof sdk.SimulatedLink;

  const other: sdk.Character, chest: sdk.Entity, cursor: Cursor, at: sdk.Vec3, throughThePointer: sdk.Vec3;
  const camera: { position: sdk.Vec3; direction: sdk.Vec3 };
  const curtain: HTMLElement;
  const lid: { open(): void; shut(): void };
  const render: Draws, draw: Draws, drawLine: Draws, drawTracer: Draws, makeMesh: Draws, place: Draws, showPart: Draws;
  const rebuildScene: Draws, showCoins: Draws, showMessage: Draws, shoot: Draws, shootAgain: Draws, walkTo: Draws;
}
