import type { Dialer, Transport } from "./transport.js";
import { Disconnect } from "./types.js";

const firstRetry = 250;
const longestRetry = 4000;
/** A socket can die without closing. The room sends many packets a second, so this much silence means that it has. */
const longestSilence = 5000;
/** A page that was itself stalled has not been listening, so one wait counts for no more than this. */
const longestWait = 250;

/** Returns the wait before an attempt, counted from 0. Half of it is random, so that players do not all return at once. */
export function backOff(attempt: number, random: number): number {
  return (Math.min(firstRetry * 2 ** attempt, longestRetry) * (1 + random)) / 2;
}

/** Hears from a {@link Line}. */
export interface LineListener {
  packet(packet: Uint8Array, at: number): void;
  /** The transport has gone. Unless the listener closes the line, another is dialled. */
  lost(why: Disconnect): void;
  /** A new transport has been dialled in its place. */
  redialled(): void;
}

/** A way to the room that replaces its transport whenever that dies. */
export class Line {
  readonly #dial: Dialer;
  readonly #listener: LineListener;
  #transport: Transport | undefined;
  /** Changes when a transport is dropped, which silences it. */
  #generation = 0;
  #attempts = 0;
  #silence = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(dial: Dialer, listener: LineListener) {
    this.#dial = dial;
    this.#listener = listener;
    this.#open();
  }

  send(packet: Uint8Array<ArrayBuffer>): void {
    this.#transport?.send(packet);
  }

  /** Says that the room has given the seat back, so that the next loss starts with a short wait. */
  resumed(): void {
    this.#attempts = 0;
  }

  /** Notes that time has passed, and gives up on a transport that has long been silent. */
  waited(time: number): void {
    this.#silence += Math.min(time, longestWait);
    if (this.#transport && this.#silence > longestSilence) this.#lose(new Disconnect("lost", "the server fell silent"));
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#generation++;
    this.#transport?.close();
    this.#transport = undefined;
  }

  #open(): void {
    const generation = this.#generation;
    this.#silence = 0;
    this.#transport = this.#dial({
      packet: (packet, at) => {
        if (generation !== this.#generation) return;
        this.#silence = 0;
        this.#listener.packet(packet, at);
      },
      closed: (why) => {
        if (generation === this.#generation) this.#lose(why);
      },
    });
  }

  #lose(why: Disconnect): void {
    this.close();
    const redial = () => {
      this.#open();
      this.#listener.redialled();
    };
    this.#retry = setTimeout(redial, backOff(this.#attempts++, Math.random()));
    this.#listener.lost(why);
  }
}
