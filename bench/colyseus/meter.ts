import { type Counts, clocks, HZ } from "./child.ts";

const RECORD_LENGTH = 5;
const LOGGED_TICKS = 10 * HZ;

/** The server's counts, and its log of steps in the form of ../internal/truth. */
export class Meter {
  steps = 0;
  #ticks = 0;
  #log: Float32Array | undefined;
  #length = 0;
  #marked: ((counts: Counts) => void) | undefined;

  startLog(players: number): void {
    this.#log = new Float32Array(players * LOGGED_TICKS * RECORD_LENGTH);
  }

  /** Answers at the next tick, so that the time between two marks is a whole number of them. */
  mark(): Promise<Counts> {
    return new Promise((resolve) => {
      this.#marked = resolve;
    });
  }

  tick(): void {
    this.#ticks++;
    this.#marked?.({ ...clocks(), ticks: this.#ticks, steps: this.steps });
    this.#marked = undefined;
  }

  record(player: number, time: number, x: number, z: number, yaw: number): void {
    let log = this.#log;
    if (!log) return;
    if (this.#length === log.length) {
      this.#log = new Float32Array(2 * log.length);
      this.#log.set(log);
      log = this.#log;
    }
    log[this.#length++] = player;
    log[this.#length++] = time;
    log[this.#length++] = x;
    log[this.#length++] = z;
    log[this.#length++] = yaw;
  }

  dump(): string {
    return this.#log ? Buffer.from(this.#log.buffer, 0, 4 * this.#length).toString("base64") : "";
  }
}
