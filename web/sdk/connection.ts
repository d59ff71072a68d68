import type { Core } from "./core.js";
import type { Session } from "./session.js";
import { Disconnect, type Display, type Frame, type Input, type Level, type MoveParams } from "./types.js";

/** A player in a room. `connect` makes one. */
export class Connection {
  /** The level, whose hash has been checked. */
  readonly level: Level;
  /** The room's movement parameters. */
  readonly params: MoveParams;
  /** Resolves with the reason when the connection ends. It never rejects. */
  readonly closed: Promise<Disconnect>;

  readonly #core: Core;
  readonly #session: Session;
  readonly #first: Frame;
  #display: Display;

  constructor(core: Core, session: Session, first: Frame) {
    this.#core = core;
    this.#session = session;
    this.#first = first;
    this.#display = core.defaultDisplay;
    this.level = core.level;
    this.params = core.params();
    this.closed = session.ended;
  }

  /** Why the connection ended, if it has. */
  get disconnect(): Disconnect | undefined {
    return this.#session.disconnect;
  }

  /** The display settings in force. */
  get display(): Readonly<Display> {
    return this.#display;
  }

  /** Changes some display settings. It throws on a bad value, and then changes nothing. */
  setDisplay(change: Partial<Display>): void {
    const next = structuredClone({ ...this.#display, ...change });
    this.#core.setDisplay(next);
    this.#display = next;
  }

  /** Says what the player does from `at` on. Pass each event's own `timeStamp`, so that short taps count. */
  setInput(at: number, input: Input): void {
    if (![at, input.move.x, input.move.z, input.yaw, input.pitch].every(Number.isFinite)) {
      throw new RangeError("an input's time, move, yaw and pitch must be finite numbers");
    }
    if ((input.buttons & 0xffff) !== input.buttons) throw new RangeError("an input's buttons must fit in 16 bits");
    this.#session.setInput(at, input);
  }

  /** Steps, sends, and returns what to draw. Call it once a frame. After a disconnect it repeats the last frame. */
  frame(now: number = performance.now()): Frame {
    if (!Number.isFinite(now)) throw new RangeError("a frame's time must be a finite number");
    return this.#session.advance(now) ?? this.#first;
  }

  /** Leaves the room and frees the client. Call it even after a disconnect. */
  close(): void {
    this.#session.end(new Disconnect("left", "you left the room"));
    this.#core.stop();
  }
}
