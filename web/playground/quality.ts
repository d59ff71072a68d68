/** One trade between looks and speed. */
export interface Quality {
  /** Rendered pixels for each CSS pixel, as far as the screen has them. */
  pixelRatio: number;
  shadowSize: number;
}

const lowest: Quality = { pixelRatio: 0.35, shadowSize: 1024 };
const steps: readonly Quality[] = [
  lowest,
  { pixelRatio: 0.5, shadowSize: 1024 },
  { pixelRatio: 0.7, shadowSize: 2048 },
  { pixelRatio: 1, shadowSize: 2048 },
  { pixelRatio: 2, shadowSize: 4096 },
];

/** Well past a screen held to 30 frames a second, which less work would not speed up. */
const slowFrame = 55;
const fastFrame = 19;
const judgeEvery = 1500;

/** Steps quality down while frames are slow, and up again, but never back to a step that was too slow. */
export class QualityGovernor {
  #step: number;
  #floor = 0;
  #ceiling = steps.length - 1;
  #frameTimes: number[] = [];
  #elapsed = 0;

  /** A `pinned` step, from 0 to 4, is kept whatever the frame rate. */
  constructor(software: boolean, pinned?: number) {
    this.#step = software ? 1 : this.#ceiling;
    if (pinned !== undefined && steps[pinned]) this.#step = this.#floor = this.#ceiling = pinned;
  }

  get quality(): Quality {
    return steps[this.#step] ?? lowest;
  }

  /** Notes how long a frame took, and reports whether the quality changed. */
  observe(frameTime: number): boolean {
    this.#frameTimes.push(frameTime);
    this.#elapsed += frameTime;
    if (this.#elapsed < judgeEvery || this.#frameTimes.length < 5) return false;

    // The median ignores one long gap, such as time spent in another tab.
    const median = this.#frameTimes.sort((a, b) => a - b)[this.#frameTimes.length >> 1] ?? 0;
    this.#frameTimes = [];
    this.#elapsed = 0;
    const before = this.#step;
    if (median > slowFrame && this.#step > this.#floor) this.#ceiling = --this.#step;
    else if (median < fastFrame && this.#step < this.#ceiling) this.#step++;
    return this.#step !== before;
  }
}
