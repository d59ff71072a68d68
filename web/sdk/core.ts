// The Go client, seen from TypeScript. wasm/bridge.go is the other half.

import { readFrame } from "./frame.js";
import type { Entity } from "./game.js";
import { encodePlain } from "./plain.js";
import type { Call } from "./runtime.js";
import {
  Disconnect,
  type DisconnectReason,
  type Display,
  type Frame,
  type Hit,
  type Input,
  type Level,
  type MoveParams,
  type Pose,
  type Ray,
  type Vec3,
} from "./types.js";
import {
  type Declarations,
  type Notice,
  readDeclarations,
  readDisplay,
  readHit,
  readLevel,
  readNotice,
  readParams,
  writeDisplay,
  writePose,
} from "./values.js";
import { Reader, Writer } from "./wire.js";

/** Raised whenever this file and package wasm change together. */
const bridgeVersion = 3;

const Op = {
  start: 0,
  packet: 1,
  input: 2,
  update: 3,
  display: 4,
  cast: 5,
  params: 6,
  send: 7,
  write: 8,
  pose: 9,
  ray: 10,
  reconnect: 11,
  leave: 12,
  controls: 13,
  stop: 14,
} as const;

/** Bytes that may wait for a frame before they are handed over by themselves. */
const maxBacklog = 64 << 10;

/** How to start the client. */
export interface CoreOptions {
  baked: Uint8Array;
  /** The hash that the server named for the level. Without one there is no server, and the room runs here. */
  hash?: string;
  navmesh?: Uint8Array;
  ownPhysics?: boolean;
  thin?: boolean;
}

/** What came of bringing the client up to date. */
export interface Update {
  outgoing: Uint8Array<ArrayBuffer>[];
  notices: Notice[];
  resuming: boolean;
  ended: Disconnect | undefined;
  /** Missing until the room has spawned the player. */
  frame: Frame | undefined;
}

/** Whatever needs no answer waits in the request, so a frame crosses into WebAssembly once. */
export class Core {
  readonly level: Level;
  readonly defaultDisplay: Display;
  readonly declarations: Declarations;
  #call: Call | undefined;
  #crash: Disconnect | undefined;
  readonly #request = new Writer();
  /** The newest value for each trait that was written since the last update. */
  readonly #writes = new Map<number, Uint8Array>();

  constructor(call: Call, { baked, hash, navmesh, ownPhysics, thin }: CoreOptions) {
    this.#call = call;
    this.#request.numbers(Op.start, bridgeVersion, Number(hash === undefined), ownPhysics ? 1 : 0, thin ? 1 : 0);
    this.#request.text(hash ?? "");
    this.#request.bytes(baked);
    this.#request.bytes(navmesh ?? new Uint8Array());
    try {
      const reply = this.#ask();
      this.level = { ...readLevel(reply), cast: (rays) => this.#cast(rays) };
      this.defaultDisplay = readDisplay(reply);
      this.declarations = readDeclarations(reply);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  receive(at: number, packet: Uint8Array): void {
    this.#begin(Op.packet, at).bytes(packet);
  }

  setInput(at: number, input: Input): void {
    this.#begin(Op.input, at, input.move.x, input.move.z, input.yaw, input.pitch, input.buttons);
  }

  setControls(index: number, value: unknown): void {
    const encoded = encodePlain(value);
    this.#begin(Op.controls, index).append(encoded);
  }

  setPose(at: number, pose: Pose): void {
    writePose(this.#begin(Op.pose, at), pose);
  }

  /** The result comes as a notice with the same id. */
  send(id: number, command: number, target: Entity, payload: unknown): void {
    const encoded = encodePlain(payload);
    this.#begin(Op.send, id, command, target).append(encoded);
  }

  write(trait: number, value: unknown): void {
    this.#writes.set(trait, encodePlain(value).slice());
  }

  reconnect(): void {
    this.#begin(Op.reconnect);
  }

  /** The goodbye goes out with the next update. */
  leave(): void {
    this.#begin(Op.leave);
  }

  update(now: number): Update {
    for (const [trait, encoded] of this.#writes) this.#begin(Op.write, trait).append(encoded);
    this.#writes.clear();
    this.#begin(Op.update, now);
    const reply = this.#ask();
    return {
      outgoing: reply.list((r) => r.bytes()),
      notices: reply.list(readNotice),
      resuming: reply.flag(),
      ended: reply.flag() ? new Disconnect(reply.text() as DisconnectReason, reply.text()) : undefined,
      frame: reply.flag() ? readFrame(reply, this.declarations) : undefined,
    };
  }

  setDisplay(display: Display): void {
    // Encoded apart, so that a display which lacks a part leaves no half of an operation behind.
    const encoded = new Writer();
    writeDisplay(encoded, display);
    this.#begin(Op.display).append(encoded.take());
    this.#ask();
  }

  params(): MoveParams {
    this.#begin(Op.params);
    return readParams(this.#ask());
  }

  ray(from: Vec3, direction: Vec3, reach: number): Hit | undefined {
    this.#begin(Op.ray, from.x, from.y, from.z, direction.x, direction.y, direction.z, reach);
    const reply = this.#ask();
    return reply.flag() ? readHit(reply) : undefined;
  }

  /** Ends the Go program, so that its memory can be freed. */
  stop(): void {
    if (!this.#call) return;
    this.#request.take();
    this.#begin(Op.stop);
    this.#ask();
    this.#call = undefined;
  }

  #cast(rays: readonly Ray[]): number[] {
    const ends = rays.map(({ from, to }) => [from.x, from.y, from.z, to.x, to.y, to.z]);
    const request = this.#begin(Op.cast, rays.length);
    for (const numbers of ends) request.numbers(...numbers);
    const reply = this.#ask();
    return rays.map(() => reply.number());
  }

  #begin(...numbers: number[]): Writer {
    if (this.#request.length > maxBacklog) this.#ask();
    this.#request.numbers(...numbers);
    return this.#request;
  }

  #ask(): Reader {
    const request = this.#request.take();
    if (this.#crash) throw this.#crash;
    if (!this.#call) throw new Error("the connection was closed");
    const reply = new Reader(this.#cross(this.#call, request));
    if (reply.flag()) throw new Error(reply.text());
    return reply;
  }

  /** A Go program that panics exits, and then answers with nothing or by throwing. */
  #cross(call: Call, request: Uint8Array): Uint8Array {
    let reply: unknown;
    try {
      reply = call(request);
    } catch (error) {
      reply = error;
    }
    if (reply instanceof Uint8Array) return reply;
    this.#call = undefined;
    this.#crash = new Disconnect("crashed", "the game's code crashed; the console has the details");
    throw this.#crash;
  }
}
