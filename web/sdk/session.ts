import type { Core } from "./core.js";
import type { Dialer, Transport } from "./transport.js";
import type { Disconnect, Frame, Input } from "./types.js";

/** Packets kept while no frames run, as in a hidden tab. The newest are kept. */
const maxPackets = 64;
/** Bytes of input that may wait for a frame before they are handed over by themselves. */
const maxBacklog = 64 << 10;
/** When frames are further apart than this, a timer keeps inputs flowing to the room. */
const lateFrame = 40;

/** What a session needs of the Go client. */
export type SessionCore = Pick<Core, "backlog" | "receive" | "setInput" | "flush" | "update">;

/** Ties the Go client to a transport and to the clock, from the first packet to the last. */
export class Session {
  /** Settles with the first frame, or with the reason there will be none. */
  readonly joined: Promise<Frame>;
  readonly ended: Promise<Disconnect>;
  disconnect: Disconnect | undefined;

  readonly #core: SessionCore;
  readonly #transport: Transport;
  readonly #timer: ReturnType<typeof setInterval>;
  #packets: { packet: Uint8Array; at: number }[] = [];
  #now = 0;
  #frame: Frame | undefined;
  #onJoin: (frame: Frame) => void = () => {};
  #onEnd: (why: Disconnect) => void = () => {};

  constructor(core: SessionCore, dial: Dialer) {
    this.#core = core;
    this.ended = new Promise((resolve) => {
      this.#onEnd = resolve;
    });
    this.joined = new Promise((resolve, reject) => {
      this.#onJoin = resolve;
      void this.ended.then(reject);
    });
    this.#transport = dial({
      packet: (packet, at) => {
        if (this.#packets.push({ packet, at }) > maxPackets) this.#packets.shift();
      },
      closed: (why) => {
        // A reason from the room, in its last packet, beats the transport's.
        this.advance(performance.now());
        this.end(why);
      },
    });
    this.#timer = setInterval(() => this.#coverForLateFrames(), lateFrame / 4);
  }

  setInput(at: number, input: Input): void {
    if (this.disconnect) return;
    this.#core.setInput(at, input);
    if (this.#core.backlog > maxBacklog) this.#core.flush();
  }

  /** Brings the client up to `now`, and returns the newest frame there has been. */
  advance(now: number): Frame | undefined {
    if (this.disconnect) return this.#frame;
    // An animation frame's time can lie before the timer's last reading.
    this.#now = Math.max(this.#now, now);
    for (const { packet, at } of this.#packets.splice(0)) this.#core.receive(at, packet);
    const { outgoing, ended, frame } = this.#core.update(this.#now);
    for (const packet of outgoing) this.#transport.send(packet);
    if (frame) {
      this.#frame = frame;
      this.#onJoin(frame);
    }
    if (ended) this.end(ended);
    return this.#frame;
  }

  end(why: Disconnect): void {
    if (this.disconnect) return;
    this.disconnect = why;
    this.#packets = [];
    clearInterval(this.#timer);
    this.#transport.close();
    this.#onEnd(why);
  }

  #coverForLateFrames(): void {
    // A hidden tab's timers are too rare to play by. The room stops a silent character.
    const asleep = this.#frame && globalThis.document?.hidden;
    const now = performance.now();
    if (!asleep && now - this.#now > lateFrame) this.advance(now);
  }
}
