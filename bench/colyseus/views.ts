import type { StateView } from "@colyseus/schema";
import type { Player } from "./state.ts";

export interface Body {
  x: number;
  z: number;
  readonly player: Player;
  readonly view: StateView | undefined;
  /** Those that are in the view. */
  readonly seen: Set<Body>;
}

/** Each view is refreshed on one tick in this many: at 4 Hz. */
const REFRESH_EVERY = 5;

/** Feeds each body's StateView from a grid whose cells are one view wide. */
export class Views {
  readonly #radius: number;
  readonly #half: number;
  readonly #width: number;
  readonly #cells: Body[][];

  constructor(side: number, radius: number) {
    this.#radius = radius;
    this.#half = side / 2;
    // A border of empty cells saves a check at the edges.
    this.#width = Math.floor(side / radius) + 3;
    this.#cells = Array.from({ length: this.#width ** 2 }, () => []);
  }

  /** Refreshes a share of the views, so that no tick is longer than the others. */
  refresh(bodies: readonly Body[], tick: number): void {
    for (const cell of this.#cells) cell.length = 0;
    for (const body of bodies) this.#cells[this.#cellOf(body)]?.push(body);
    for (let i = tick % REFRESH_EVERY; i < bodies.length; i += REFRESH_EVERY) {
      const body = bodies[i];
      if (body?.view) this.#refreshOne(body, body.view);
    }
  }

  #refreshOne(body: Body, view: StateView): void {
    for (const other of body.seen) {
      if (!this.#near(body, other)) {
        body.seen.delete(other);
        view.remove(other.player);
      }
    }
    const home = this.#cellOf(body);
    for (let row = home - this.#width; row <= home + this.#width; row += this.#width) {
      for (let cell = row - 1; cell <= row + 1; cell++) {
        for (const other of this.#cells[cell] ?? []) {
          if (this.#near(body, other) && !body.seen.has(other)) {
            body.seen.add(other);
            view.add(other.player);
          }
        }
      }
    }
  }

  #near(a: Body, b: Body): boolean {
    const x = a.x - b.x;
    const z = a.z - b.z;
    return x * x + z * z <= this.#radius * this.#radius;
  }

  #cellOf({ x, z }: Body): number {
    const column = Math.floor((x + this.#half) / this.#radius) + 1;
    return (Math.floor((z + this.#half) / this.#radius) + 1) * this.#width + column;
  }
}
