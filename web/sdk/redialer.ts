import { Disconnect } from "./disconnect.js";
import { isFinal } from "./finder.js";
import { backOff, joinTries } from "./retry.js";
import type { Dialer, Transport } from "./transport.js";

/** A socket can die without closing. The room sends many packets a second, so this much silence means that it has. */
const longestSilence = 5000;
/** A page that was itself stalled has not been listening, so one wait counts for no more than this. */
const longestWait = 250;

/** How to reach a room. */
export interface Destination {
  dial: Dialer;
  /** Readies `dial` for another use, if it needs that. `movedTo` is where the room said that it went. */
  find?(signal: AbortSignal, movedTo: string | undefined): Promise<void>;
  /** Downloads one of the room's levels by its hash, or a chunk by "chunks/" and its hash. `fresh` passes by any cache. */
  level?(path: string, signal: AbortSignal, fresh: boolean): Promise<Uint8Array>;
}

/** Hears from a {@link Redialer}. */
export interface RedialListener {
  packet(packet: Uint8Array, at: number): void;
  /** The transport has gone. Unless the listener calls `close`, another is dialled. */
  lost(why: Disconnect): void;
  /** A new transport has been dialled in its place. */
  redialled(): void;
  /** The seat is gone for good, or a first join has run out of tries. */
  refused(why: Disconnect): void;
}

/** A connection to the room that replaces its transport whenever that dies. */
export class Redialer {
  readonly #destination: Destination;
  readonly #listener: RedialListener;
  #transport: Transport | undefined;
  /** Aborted when a transport, or the search for one, is dropped. That silences it. */
  #current = new AbortController();
  #attempts = 0;
  /** Once the player has joined, the grace bounds the attempts. */
  #mostAttempts = joinTries;
  #silence = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(destination: Destination, listener: RedialListener) {
    this.#destination = destination;
    this.#listener = listener;
    this.#open();
  }

  send(packet: Uint8Array<ArrayBuffer>): void {
    this.#transport?.send(packet);
  }

  /** Says that the room has given the seat, or given it back, so that the next loss starts with a short wait. */
  resumed(): void {
    this.#mostAttempts = Number.POSITIVE_INFINITY;
    this.#attempts = 0;
  }

  /** Follows the room to another node, with no wait. */
  move(to: string): void {
    this.close();
    this.#attempts = 0;
    void this.#redial(to);
  }

  /** Notes that time has passed, and gives up on a transport that has long been silent. */
  waited(time: number): void {
    this.#silence += Math.min(time, longestWait);
    if (this.#transport && this.#silence > longestSilence) this.#lose(new Disconnect("lost", "the server fell silent"));
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#current.abort();
    this.#current = new AbortController();
    this.#transport?.close();
    this.#transport = undefined;
  }

  #open(): void {
    const { signal } = this.#current;
    this.#silence = 0;
    this.#transport = this.#destination.dial({
      packet: (packet, at) => {
        if (signal.aborted) return;
        this.#silence = 0;
        this.#listener.packet(packet, at);
      },
      closed: (why) => {
        if (!signal.aborted) this.#lose(why);
      },
    });
  }

  #lose(why: Disconnect): void {
    this.close();
    const { signal } = this.#current;
    this.#listener.lost(why);
    if (!signal.aborted) this.#retryLater(why);
  }

  #retryLater(why: Disconnect, movedTo?: string): void {
    if (this.#attempts + 1 >= this.#mostAttempts) {
      this.#listener.refused(why);
      return;
    }
    this.#retry = setTimeout(() => void this.#redial(movedTo), backOff(this.#attempts++));
  }

  async #redial(movedTo: string | undefined): Promise<void> {
    const { signal } = this.#current;
    try {
      if (this.#destination.find) await this.#destination.find(signal, movedTo);
      if (signal.aborted) return;
      this.#open();
    } catch (error) {
      if (signal.aborted) return;
      const why =
        error instanceof Disconnect ? error : new Disconnect("unreachable", `could not reach the server: ${error}`);
      if (isFinal(error)) this.#listener.refused(error);
      else this.#retryLater(why, movedTo);
      return;
    }
    this.#listener.redialled();
  }
}
