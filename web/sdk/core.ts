// The Go client, seen from TypeScript. wasm/bridge.go is the other half.

import { Bridge } from "./bridge.js";
import { locomotions } from "./constants.js";
import { type Disconnect, namedDisconnect } from "./disconnect.js";
import type { Entity } from "./game.js";
import { fromHex } from "./hex.js";
import type { Chunk, Level } from "./level.js";
import { operations as ops } from "./messages.js";
import { Models } from "./models.js";
import { type Encoded, encodePlain } from "./plain.js";
import type { Call } from "./runtime.js";
import type { SolidNews } from "./solids.js";
import type { Display, Frame, Hit, Input, MoveParams, OwnerPose, Ray, Vec3 } from "./types.js";
import { type Declaration, type News, toFrame, toLevel } from "./values.js";

/** How to start the client. */
export interface CoreOptions {
  baked: Uint8Array;
  /** The hash that the server named for the level. Without one there is no server, and the room runs here. */
  hash?: string;
  /** The secret that the server gave for the seat. */
  seat?: Uint8Array;
  navmesh?: Uint8Array;
  ownPhysics?: boolean;
  thin?: boolean;
  spectator?: boolean;
  viewDistance?: number;
}

/** What came of bringing the client up to date. wasm/update.go describes each part. */
export interface Update {
  /** Missing if the client has crashed. */
  news?: News;
  resuming?: boolean;
  movedTo?: string;
  ended?: Disconnect;
  wanted?: string;
  level?: Level;
  loading?: boolean;
  chunks?: { fetch: string[]; went: number[]; came: Chunk[]; waiting: boolean };
  solids?: SolidNews;
  frame?: Frame;
}

/** The Go client's operations. Those that return nothing wait for the next that does. */
export class Core {
  readonly game: string;
  readonly declarations: readonly Declaration[];
  readonly firstLevel: Level;
  readonly defaultDisplay: Required<Display>;
  readonly #bridge: Bridge;
  readonly #models = new Models();
  /** The newest value for each trait that was written since the last update. */
  readonly #writes = new Map<number, Encoded>();

  constructor(call: Call, options: CoreOptions) {
    const { baked, hash, seat = new Uint8Array(), navmesh = new Uint8Array() } = options;
    const { ownPhysics = false, thin = false, spectator = false, viewDistance = 0 } = options;
    const args = {
      offline: hash === undefined,
      ownPhysics,
      thin,
      spectator,
      hash: hash ?? "",
      seat,
      baked,
      navmesh,
      viewDistance,
    };
    this.#bridge = new Bridge(call);
    try {
      const { game, declarations, level, display } = this.#bridge.ask(ops.start, args);
      this.game = game;
      this.declarations = declarations;
      this.firstLevel = toLevel(level, this.#cast);
      this.defaultDisplay = display;
      this.#bridge.names = declarations.map(({ name }) => name);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  receive(at: number, packet: Uint8Array): void {
    this.#bridge.queue(ops.receive, { at, value: packet });
  }

  setInput(at: number, input: Input): void {
    this.#bridge.queue(ops.setInput, { at, value: input });
  }

  setControls(number: number, value: unknown): void {
    this.#bridge.queue(ops.set, { number, value: encodePlain(value) });
  }

  setPose(at: number, { position, yaw, pitch, locomotion, crouched, cut }: OwnerPose): void {
    // A game in plain JavaScript may leave these two out.
    const stance = { locomotion: locomotions.includes(locomotion) ? locomotion : "idle", crouched: Boolean(crouched) };
    this.#bridge.queue(ops.setPose, { at, value: { position, yaw, pitch, cut, ...stance } });
  }

  /** The result comes as news with the same id. */
  send(id: number, number: number, target: Entity, payload: unknown): void {
    this.#bridge.queue(ops.send, { id, number, target, payload: encodePlain(payload) });
  }

  write(trait: number, value: unknown): void {
    this.#writes.set(trait, encodePlain(value).slice());
  }

  logMovement(entity: Entity, on: boolean): void {
    this.#bridge.queue(ops.logMovement, { entity, on });
  }

  reconnect(): void {
    this.#bridge.queue(ops.reconnect, undefined);
  }

  /** The goodbye goes out with the next update. */
  leave(): void {
    this.#bridge.queue(ops.leave, undefined);
  }

  update(now: number): Update {
    for (const [number, value] of this.#writes) this.#bridge.queue(ops.set, { number, value });
    this.#writes.clear();
    const { ended, level, frame, ...rest } = this.#bridge.ask(ops.update, now);
    return {
      ...rest,
      ended: ended && namedDisconnect(ended.reason, ended.message),
      level: level && toLevel(level, this.#cast),
      frame: frame && toFrame(frame, this.declarations, this.#models),
    };
  }

  /** Throws unless this is the level that is wanted. */
  setLevel(baked: Uint8Array): void {
    this.#bridge.ask(ops.setLevel, baked);
  }

  /** Reports whether the data is the chunk's. None says that it could not be had. */
  setChunk(hash: string, data: Uint8Array): boolean {
    return this.#bridge.ask(ops.setChunk, { hash: fromHex(hash), data });
  }

  setViewpoint(at: Vec3 | undefined): void {
    this.#bridge.ask(ops.setViewpoint, { set: at !== undefined, at: at ?? { x: 0, y: 0, z: 0 } });
  }

  setDisplay(display: Display): void {
    const { inputDelay = 0, neighbours = this.defaultDisplay.neighbours } = display;
    this.#bridge.ask(ops.setDisplay, { ...display, inputDelay, neighbours });
  }

  params(): MoveParams {
    return this.#bridge.ask(ops.params, undefined);
  }

  ray(from: Vec3, direction: Vec3, reach: number): Hit | undefined {
    return this.#bridge.ask(ops.ray, { from, direction, reach });
  }

  /** Ends the Go program, so that its memory can be freed. */
  stop(): void {
    this.#bridge.end(ops.stop);
  }

  readonly #cast = (rays: readonly Ray[]): number[] => this.#bridge.ask(ops.cast, rays);
}
