/**
 * Gait's client for the browser. It draws nothing, so it suits any renderer.
 *
 * Units are metres, radians and milliseconds. Y is up, and the axes are right-handed.
 * A time is a reading of `performance.now()`, as events and animation frames carry.
 */

export { type Aim, aimAt } from "./aim.js";
export {
  type ConnectOptions,
  connect,
  follow,
  listRooms,
  type OfflineOptions,
  type PlayOptions,
  playOffline,
  type RoomListing,
} from "./connect.js";
export type { Connection, Notices } from "./connection.js";
export {
  type Action,
  Controls,
  type ControlsOptions,
  type ControlsTarget,
  defaultBindings,
  type Move,
  type Point,
} from "./controls.js";
export * from "./disconnect.js";
export * from "./game.js";
export { type LinkConditions, SimulatedLink } from "./link.js";
export type { TransportKind } from "./transport.js";
export * from "./types.js";
