import type { Connection, Devices, Frame } from "@gaitnet/sdk";
import { Vector3 } from "three";
import type { Solids } from "../solids.js";
import { report } from "../toast.js";
import type { View } from "../view.js";
import { Chests } from "./chests.js";
import { Combat } from "./combat.js";
import { Hud } from "./hud.js";
import { Moves } from "./moves.js";
import { Paint } from "./paint.js";
import { Places } from "./places.js";
import { Stall } from "./stall.js";
import { Toys } from "./toys.js";
import type { Courtyard } from "./types.js";

const rifleReach = 100;

/** The courtyard's mechanics, and the keys that work them. */
export class Mechanics {
  readonly chests: Chests;
  readonly paint: Paint;
  readonly #game: Connection<Courtyard>;
  readonly #view: View;
  readonly #devices: Devices;
  readonly #hud: Hud;
  readonly #stall: Stall;
  readonly #combat: Combat;
  readonly #moves: Moves;
  readonly #places: Places;
  readonly #toys: Toys;
  #frame: Frame;

  constructor(game: Connection<Courtyard>, view: View, solids: Solids, devices: Devices, frame: Frame) {
    this.#game = game;
    this.#view = view;
    this.#devices = devices;
    this.#frame = frame;
    this.#hud = new Hud(game);
    this.#stall = new Stall(game, view);
    this.chests = new Chests(game, view);
    this.paint = new Paint(game, view);
    this.#combat = new Combat(game, view, this.#hud, frame);
    this.#moves = new Moves(game, devices);
    this.#places = new Places(game, view);

    const fire = () => this.#combat.fire(this.#frame.eye, this.#underCrosshair());
    devices.action("fire", { on: ["KeyF", "PadRT"], label: "Fire", press: fire });
    devices.bind("MouseLeft", () => this.paint.pointing || fire());
    devices.action("swing", { on: ["KeyV", "MouseRight", "PadLT"], press: () => this.#combat.swing() });
    devices.action("dash", { on: ["KeyQ", "PadRB"], label: "Dash", press: () => this.#combat.dash() });
    devices.action("use", { on: ["KeyE", "PadX"], label: "Use", press: () => this.#use() });
    for (const kind of [1, 2, 3]) devices.bind(`Digit${kind}`, () => this.#stall.take(kind));
    this.#toys = new Toys(game, view, solids, devices);
  }

  /** Call it for each picture, once the camera has moved. */
  update(seconds: number, frame: Frame): void {
    this.#frame = frame;
    this.#stall.update(seconds);
    this.chests.update(seconds);
    this.paint.update(this.#lineOfSight(), this.#devices.isDown("use") || this.#devices.isDown("MouseLeft"));
    this.#combat.update(seconds, frame);
    this.#places.update(seconds);
    this.#toys.update(seconds);
    this.#hud.status(this.#moves.status());
    this.#hud.prompt(this.#atHand() || this.#toys.atHand());
  }

  #atHand(): "paint" | "stall" | "chest" | "lever" | "" {
    const at = this.#game.lastFrame.own.position;
    if (this.paint.pointing) return "paint";
    if (this.#stall.near(at)) return "stall";
    if (this.chests.near(at)) return "chest";
    return this.#places.nearLever(at) ? "lever" : "";
  }

  #use(): void {
    const atHand = this.#atHand();
    if (atHand === "lever") void this.#game.send("pull").then(report);
    else if (atHand !== "paint") void this.chests.open(this.#game.lastFrame.own.position);
  }

  /** The camera's axis from the player onwards, so that nothing behind the player is aimed at. */
  #lineOfSight(): { origin: Vector3; direction: Vector3 } {
    const { camera, position } = this.#view.follow;
    const direction = camera.getWorldDirection(new Vector3());
    const ahead = new Vector3().subVectors(this.#frame.eye, position).dot(direction);
    return { origin: position.clone().addScaledVector(direction, ahead), direction };
  }

  #underCrosshair(): Vector3 {
    const { origin, direction } = this.#lineOfSight();
    const hit = this.#game.ray(origin, direction, rifleReach);
    // A little way into what was hit, since the shot comes from the eye and might graze past its edge.
    return origin.addScaledVector(direction, hit ? hit.distance + 0.1 : rifleReach);
  }
}
