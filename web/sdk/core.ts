// The Go client, seen from TypeScript. wasm/bridge.go is the other half.

import type { Call } from "./runtime.js";
import {
  type Character,
  Disconnect,
  type Display,
  type Frame,
  type Input,
  type Level,
  type Locomotion,
  type MoveParams,
  type Pose,
  type Ray,
  type Smoothing,
  type Stats,
} from "./types.js";
import { Reader, Writer } from "./wire.js";

/** Raised whenever this file and package wasm change together. */
const bridgeVersion = 1;

const Op = { start: 0, packet: 1, input: 2, update: 3, display: 4, cast: 5, params: 6, stop: 7 } as const;
const locomotions: readonly Locomotion[] = ["idle", "walk", "run", "crouch", "air"];
const smoothingModes: readonly Smoothing["mode"][] = ["off", "linear", "exponential"];

/** What came of bringing the client up to date. */
export interface Update {
  outgoing: Uint8Array<ArrayBuffer>[];
  ended: Disconnect | undefined;
  /** Missing until the room has spawned the player. */
  frame: Frame | undefined;
}

/** Packets and inputs wait in the request, so a frame crosses into WebAssembly once. */
export class Core {
  readonly level: Level;
  readonly defaultDisplay: Display;
  #call: Call | undefined;
  readonly #request = new Writer();

  /** Throws unless the baked level has the given hash. */
  constructor(call: Call, baked: Uint8Array, hash: string) {
    this.#call = call;
    this.#request.numbers(Op.start, bridgeVersion);
    this.#request.text(hash);
    this.#request.bytes(baked);
    try {
      const reply = this.#send();
      this.level = {
        hash,
        bounds: { min: reply.vec3(), max: reply.vec3() },
        triangles: new Float64Array(reply.bytes().buffer),
        cast: (rays) => this.#cast(rays),
      };
      this.defaultDisplay = readDisplay(reply);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  /** The size in bytes of what waits for the next call. */
  get backlog(): number {
    return this.#request.length;
  }

  receive(at: number, packet: Uint8Array): void {
    this.#request.numbers(Op.packet, at);
    this.#request.bytes(packet);
  }

  setInput(at: number, input: Input): void {
    this.#request.numbers(Op.input, at, input.move.x, input.move.z, input.yaw, input.pitch, input.buttons);
  }

  /** Hands over what is waiting, without stepping. */
  flush(): void {
    this.#send();
  }

  update(now: number): Update {
    this.#request.numbers(Op.update, now);
    const reply = this.#send();
    return {
      outgoing: reply.list((r) => r.bytes()),
      ended: reply.flag() ? new Disconnect(reply.text(), reply.text()) : undefined,
      frame: reply.flag()
        ? { own: readCharacter(reply), others: reply.list(readCharacter), stats: readStats(reply) }
        : undefined,
    };
  }

  setDisplay(display: Display): void {
    const { prediction, interpolation, delay, extrapolation, own, others } = display;
    this.#request.numbers(Op.display, Number(prediction), Number(interpolation), delay, extrapolation);
    for (const { mode, position, rotation, snapDistance } of [own, others]) {
      this.#request.numbers(smoothingModes.indexOf(mode), position, rotation, snapDistance);
    }
    this.#send();
  }

  params(): MoveParams {
    this.#request.numbers(Op.params);
    const r = this.#send();
    return {
      radius: r.number(),
      height: r.number(),
      crouchHeight: r.number(),
      walkSpeed: r.number(),
      runSpeed: r.number(),
    };
  }

  /** Ends the Go program, so that its memory can be freed. */
  stop(): void {
    if (!this.#call) return;
    this.#request.take();
    this.#request.numbers(Op.stop);
    this.#send();
    this.#call = undefined;
  }

  #cast(rays: readonly Ray[]): number[] {
    this.#request.numbers(Op.cast, rays.length);
    for (const { from, to } of rays) this.#request.numbers(from.x, from.y, from.z, to.x, to.y, to.z);
    const reply = this.#send();
    return rays.map(() => reply.number());
  }

  #send(): Reader {
    const request = this.#request.take();
    if (!this.#call) throw new Error("the connection was closed");
    const reply = new Reader(this.#call(request));
    if (reply.flag()) throw new Error(reply.text());
    return reply;
  }
}

function readPose(r: Reader): Pose {
  return {
    position: r.vec3(),
    yaw: r.number(),
    pitch: r.number(),
    locomotion: locomotions[r.number()] ?? "idle",
    crouched: r.flag(),
    cut: r.number(),
  };
}

function readCharacter(r: Reader): Character {
  return Object.assign(readPose(r), {
    entity: r.number(),
    velocity: r.vec3(),
    tick: r.number(),
    extrapolated: r.flag(),
    latest: readPose(r),
  });
}

function readStats(r: Reader): Stats {
  return {
    rtt: r.number(),
    jitter: r.number(),
    delay: r.number(),
    loss: r.number(),
    queueDepth: r.number(),
    corrections: r.number(),
    snapshots: r.number(),
    bytesUp: r.number(),
    bytesDown: r.number(),
  };
}

function readSmoothing(r: Reader): Smoothing {
  return {
    mode: smoothingModes[r.number()] ?? "off",
    position: r.number(),
    rotation: r.number(),
    snapDistance: r.number(),
  };
}

function readDisplay(r: Reader): Display {
  return {
    prediction: r.flag(),
    interpolation: r.flag(),
    delay: r.number(),
    extrapolation: r.number(),
    own: readSmoothing(r),
    others: readSmoothing(r),
  };
}
