import type { Devices, Frame } from "@gaitnet/sdk";
import { MathUtils } from "three";
import { ballOf, type Game, kartOf } from "./rules.js";
import { constants, type Pitch } from "./types.js";

/** How long a press waits for the ball, and how long a kick that has been sent holds back the next, in milliseconds. */
const [patience, pause] = [250, 150];

/** Kicks as soon as the ball is in reach, while a button is held or was just pressed. */
export class Boots {
  inReach = false;
  readonly #game: Game;
  readonly #devices: Devices;
  readonly #wantedUntil = { kick: 0, lob: 0 };
  #readyAt = 0;

  constructor(game: Game, devices: Devices) {
    this.#game = game;
    this.#devices = devices;
    const press = (name: "kick" | "lob") => () => {
      this.#wantedUntil[name] = performance.now() + patience;
      this.update(performance.now(), game.lastFrame); // the next frame's tick can then have it
    };
    devices.action("kick", { on: ["MouseLeft", "KeyF", "PadX"], label: "Kick", press: press("kick") });
    devices.action("lob", { on: ["MouseRight", "KeyE", "PadB"], label: "Lob", press: press("lob") });
  }

  update(now: number, frame: Frame<Pitch>): void {
    const game = this.#game;
    this.inReach = this.#gap(frame) <= constants.reach[kartOf(frame, game.self) ? "inKarts" : "onFoot"];
    for (const name of ["kick", "lob"] as const) {
      const wanted = now < this.#wantedUntil[name] || this.#devices.isDown(name);
      if (!wanted || !this.inReach || now < this.#readyAt || game.secondsUntil(game.get("legs")?.readyAt ?? 0) > 0)
        continue;
      this.#wantedUntil[name] = 0;
      this.#readyAt = now + pause;
      void game.send("kick", { lob: name === "lob" });
    }
  }

  /** Returns the distance between the player's capsule and the ball. */
  #gap(frame: Frame<Pitch>): number {
    const ball = ballOf(frame);
    if (!ball) return Number.POSITIVE_INFINITY;
    const [feet, { x, y, z }, { radius, height }] = [frame.own.position, ball.position, frame.own];
    const nearestY = MathUtils.clamp(y, feet.y + radius, feet.y + height - radius);
    return Math.hypot(x - feet.x, y - nearestY, z - feet.z) - radius - (ball.shape.radius ?? 0);
  }
}
