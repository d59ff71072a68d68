/**
 * Gait's client for the browser and Node. It draws nothing, so it suits any renderer.
 * Start with `connect`, and in a page give what it returns to `Devices`.
 *
 * Units are metres, radians and milliseconds. Y is up, and the axes are right-handed.
 * A time is a reading of `performance.now()`, as events and animation frames carry.
 */

export { type Aim, aimAt } from "./aim.js";
export { type Action, type Binding, type DevicesOptions, defaultBindings, type ScreenPoint } from "./bindings.js";
export type { Body, Shape } from "./bodies.js";
export { connect } from "./connect.js";
export type { Connection, Notices } from "./connection.js";
export { Buttons, forever } from "./constants.js";
export { Devices, type DevicesTarget } from "./devices.js";
export type { Correction, CorrectionReason, Difference, MovementRecord } from "./diagnosis.js";
export { Disconnect, type DisconnectReason } from "./disconnect.js";
export {
  type Change,
  type Entity,
  type Game,
  type Result,
  type SendOptions,
  type Trait,
  type TraitName,
  theRoom,
} from "./game.js";
export type { Quat } from "./geometry.js";
export type { Box, Chunk, Level, Marker, Piece, Platform, Surface } from "./level.js";
export { type LinkConditions, SimulatedLink } from "./link.js";
export { playOffline } from "./offline.js";
export type { ConnectOptions, OfflineOptions } from "./options.js";
export { type Outage, rejoin } from "./rejoin.js";
export { listRooms, type RoomListing } from "./rooms.js";
export { type Solid, solidTriangles } from "./solids.js";
export { type TerrainMesh, type TerrainTile, terrainMesh } from "./terrain.js";
export type {
  Character,
  ConnectionState,
  Display,
  Flight,
  Frame,
  Goal,
  Hit,
  Input,
  LinkKind,
  Locomotion,
  MoveParams,
  OwnCharacter,
  OwnerPose,
  Placement,
  Plan,
  PlatformPose,
  Playback,
  Pose,
  Ray,
  Smoothing,
  Sound,
  Stats,
  TransportKind,
  Vec3,
} from "./types.js";
