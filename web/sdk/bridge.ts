import { Disconnect } from "./disconnect.js";
import type { Call } from "./runtime.js";
import { Reader, Writer } from "./wire.js";

/** Bytes that may wait for a frame before they are handed over by themselves. */
const maxBacklog = 64 << 10;

/** Carries operations to a Go program. Whatever needs no answer waits in the request, so a frame crosses once. */
export class Bridge {
  #call: Call | undefined;
  #crash: Disconnect | undefined;
  readonly #request = new Writer();

  constructor(call: Call) {
    this.#call = call;
  }

  /** Starts an operation, and returns where to write the rest of it. */
  begin(...numbers: number[]): Writer {
    if (this.#request.length > maxBacklog) this.ask();
    this.#request.numbers(...numbers);
    return this.#request;
  }

  /** Carries out what has been begun, and returns the answers. */
  ask(): Reader {
    const request = this.#request.take();
    if (this.#crash) throw this.#crash;
    if (!this.#call) throw new Error("the connection was closed");
    const reply = new Reader(this.#cross(this.#call, request));
    if (reply.flag()) throw new Error(reply.text());
    return reply;
  }

  /** Drops what waits, and carries out one last operation. */
  end(operation: number): void {
    if (!this.#call) return;
    this.#request.take();
    this.begin(operation);
    this.ask();
    this.#call = undefined;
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
    this.#crash = new Disconnect("client crashed", "the game's code crashed; the console has the details");
    throw this.#crash;
  }
}
