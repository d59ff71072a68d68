import { Calls } from "./calls.js";
import { Chunks } from "./chunks.js";
import type { Core, Update } from "./core.js";
import { Disconnect } from "./disconnect.js";
import { Levels } from "./levels.js";
import { Listeners } from "./listeners.js";
import { Loader } from "./loader.js";
import { Pacer } from "./pacer.js";
import { type Destination, Redialer } from "./redialer.js";
import { Solids } from "./solids.js";
import type { ConnectionState, Frame } from "./types.js";
import { toResult } from "./values.js";
import { World } from "./world.js";

/** Packets kept while no frames run, as in a hidden tab. The newest are kept. */
const maxPackets = 64;

/** What a session needs of the Go client. */
export type SessionCore = Pick<
  Core,
  "declarations" | "receive" | "send" | "update" | "reconnect" | "leave" | "setLevel" | "setChunk"
>;

/** Ties the Go client to the network and to the clock, for as long as it has a seat. */
export class Session {
  /** Settles with the first frame, or with the reason there will be none. */
  readonly joined: Promise<Frame>;
  readonly ended: Promise<Disconnect>;
  readonly world: World;
  readonly calls: Calls;
  readonly states = new Listeners<[ConnectionState]>();
  /** Told of each step in which the world has turned the character. */
  readonly turns = new Listeners<[number]>();
  readonly levels = new Levels();
  readonly chunks: Chunks;
  readonly solids = new Solids();
  state: ConnectionState;
  ending: Disconnect | undefined;

  readonly #core: SessionCore;
  readonly #redialer: Redialer | undefined;
  readonly #loader: Loader;
  readonly #pacer: Pacer;
  #packets: { packet: Uint8Array; at: number }[] = [];
  #frame: Frame | undefined;
  #onJoin: (frame: Frame) => void = () => {};
  #onEnd: (why: Disconnect) => void = () => {};
  #suspended = false;
  /** Set from waking until the seat is back. */
  #onLapse: (() => void) | undefined;

  /** With no destination, the core runs the room too. */
  constructor(core: SessionCore, destination: Destination | undefined) {
    this.#core = core;
    this.world = new World(core.declarations);
    this.calls = new Calls(core);
    this.state = destination ? "connected" : "offline";
    this.ended = new Promise((resolve) => {
      this.#onEnd = resolve;
    });
    this.joined = new Promise((resolve, reject) => {
      this.#onJoin = resolve;
      void this.ended.then(reject);
    });
    this.#loader = new Loader(
      async (hash, signal, again) => {
        if (!destination?.level)
          throw new Disconnect("load", "the room has changed to a level, and there is nowhere to get it");
        const baked = await destination.level(hash, signal, again);
        signal.throwIfAborted();
        core.setLevel(baked);
      },
      (why) => this.leave(why),
    );
    this.chunks = new Chunks(
      async (hash, signal, fresh) => destination?.level?.(`chunks/${hash}`, signal, fresh) ?? new Uint8Array(),
      (hash, data) => core.setChunk(hash, data),
    );
    this.#redialer =
      destination &&
      new Redialer(destination, {
        packet: (packet, at) => {
          this.#packets.push({ packet, at });
          if (this.#packets.length > maxPackets) this.#packets.shift();
          // Packets still arrive on time when timers are throttled.
          if (this.#frame && this.#pacer.isThrottled) this.advance(performance.now());
        },
        lost: () => this.#lost(),
        refused: (why) => this.#end(why),
        redialled: () => {
          core.reconnect();
          this.advance(performance.now());
        },
      });
    this.#pacer = new Pacer((elapsed) => this.#onTimer(elapsed));
  }

  /** Brings the client up to `now`, and returns the newest frame there has been. */
  advance(now: number): Frame | undefined {
    if (this.ending || this.#suspended) return this.#frame;
    // News from before the join waits until its caller has had a turn to add listeners.
    const hadJoined = this.#frame !== undefined;
    const update = this.#update(now);
    const { frame, ended, resuming, movedTo, wanted } = update;
    const announceLevel = this.levels.learn(update);
    const announceChunks = this.chunks.learn(update);
    const announceSolids = this.solids.learn(update.solids);
    this.#loader.want(wanted);
    if (frame) {
      if (!hadJoined) this.#redialer?.resumed();
      this.#frame = frame;
      this.#onJoin(frame);
    }
    if (ended) this.#end(ended);
    else if (movedTo !== undefined) {
      this.#redialer?.move(movedTo);
      this.#enter("reconnecting");
    } else if (this.state === "reconnecting" && (frame || wanted) && !resuming) {
      this.#redialer?.resumed();
      this.#onLapse = undefined;
      this.#enter("connected");
    }
    if (hadJoined) {
      announceChunks.went();
      announceLevel();
      announceChunks.came();
      announceSolids();
      if (frame?.own.turned) this.turns.tell(frame.own.turned);
      this.world.announce();
    }
    return this.#frame;
  }

  /** Tells the room, which frees the seat, and ends. */
  leave(why = new Disconnect("left", "you left the room")): void {
    if (this.ending) return;
    this.#handOverPackets();
    this.#core.leave();
    this.#update(this.#pacer.now);
    this.#end(why);
  }

  /** Hangs up without a goodbye, so that the room keeps the seat for its grace. */
  suspend(): void {
    this.#suspended = true;
    this.#redialer?.close();
  }

  /** Asks for the seat back after `suspend`, and calls `onLapse` if it is too late. */
  wake(onLapse: () => void): void {
    if (this.ending || !this.#suspended) return;
    this.#suspended = false;
    this.#onLapse = onLapse;
    this.#core.reconnect();
    this.#redialer?.move("");
    this.#enter("reconnecting");
  }

  #handOverPackets(): void {
    for (const { packet, at } of this.#packets.splice(0)) this.#core.receive(at, packet);
  }

  #update(now: number): Update {
    this.#pacer.step(now);
    const update = this.#updateCore();
    if (!update.news) return update;
    for (const packet of update.news.outgoing) this.#redialer?.send(packet);
    this.world.learn(update.news);
    for (const result of update.news.results) this.calls.settle(result.id, toResult(result));
    return update;
  }

  #updateCore(): Update {
    try {
      this.#handOverPackets();
      return this.#core.update(this.#pacer.now);
    } catch (error) {
      if (!(error instanceof Disconnect)) throw error;
      return { ended: error };
    }
  }

  #lost(): void {
    // A reason from the room, in its last packet, beats the transport's.
    this.advance(performance.now());
    if (this.ending) return;
    this.#core.reconnect();
    this.#enter("reconnecting");
  }

  #end(why: Disconnect): void {
    this.ending = why;
    this.#packets = [];
    this.#pacer.stop();
    this.#redialer?.close();
    this.#loader.want(undefined);
    this.chunks.stop();
    this.calls.end();
    this.#onEnd(why);
    this.#enter("ended");
    if (why.reason === "seat lost") this.#onLapse?.();
  }

  #enter(state: ConnectionState): void {
    if (state === this.state) return;
    this.state = state;
    this.states.tell(state);
  }

  #onTimer(elapsed: number): void {
    // A first join may be slow, and has its own time limit.
    if (this.#frame) this.#redialer?.waited(elapsed);
    const hidden = Boolean(this.#frame && globalThis.document?.hidden);
    if (hidden && this.state === "offline") return;
    if (this.#pacer.isDue(hidden)) this.advance(performance.now());
  }
}
