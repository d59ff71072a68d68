import { aimAt, type Devices, type Frame, type Sound, type Vec3 } from "@gaitnet/sdk";
import { byId } from "../../playground/stage.js";
import type { Game } from "./rules.js";

/** In milliseconds. */
const life = 900;

/** Marks, on a ring around the crosshair, the way to each shot or blast that is heard and not seen. */
export class Noises {
  readonly #devices: Devices;
  /** By cell, so that a burst is one mark. */
  readonly #marks = new Map<string, { element: HTMLElement; position: Vec3; at: number }>();

  constructor(game: Game, devices: Devices) {
    this.#devices = devices;
    for (const weapon of ["rifle", "rocket"] as const) {
      game.hear(weapon, (_shot, _by, sound) => sound?.cell && this.#mark(sound));
    }
  }

  update({ own }: Frame): void {
    for (const [cell, { element, position, at }] of this.#marks) {
      const left = 1 - (performance.now() - at) / life;
      element.style.opacity = String(left);
      element.style.rotate = `${this.#devices.yaw - aimAt(own.position, position).yaw}rad`;
      if (left > 0) continue;
      element.remove();
      this.#marks.delete(cell);
    }
  }

  #mark({ position }: Sound): void {
    const cell = `${position.x} ${position.z}`;
    const element =
      this.#marks.get(cell)?.element ?? byId("noises", HTMLElement).appendChild(document.createElement("div"));
    this.#marks.set(cell, { element, position, at: performance.now() });
  }
}
