import type { Character, MoveParams } from "@gaitnet/sdk";
import { MathUtils, Vector3 } from "three";
import type { FollowCamera, Followed } from "../playground/camera.js";
import { type Body, turn } from "./stretch.js";

export const modes = ["follow", "eyes", "overhead", "free"] as const;
export type Mode = (typeof modes)[number];

/** What a camera follows. */
type Subject = Followed & Pick<Character, "entity" | "yaw" | "pitch">;

/** Which way each key moves a camera, in its own frame. */
const moves = new Map([
  ["KeyW", new Vector3(0, 0, -1)],
  ["KeyS", new Vector3(0, 0, 1)],
  ["KeyA", new Vector3(-1, 0, 0)],
  ["KeyD", new Vector3(1, 0, 0)],
  ["KeyE", new Vector3(0, 1, 0)],
  ["KeyQ", new Vector3(0, -1, 0)],
]);
const radiansPerPixel = 0.005;
const maxPitch = 1.5;
/** In metres a second. */
const flySpeed = 10;
/** How far below the top of the head the eyes are, as a share of a character's height. */
const eyeDepth = 0.1;
/** How far up a roof is looked for, and how much is kept above a head when one is cut away. */
const [roofReach, headroom] = [20, 0.6];

/** Places the view's camera: behind a character, in its eyes, overhead, or wherever it is flown. */
export class Cameras {
  /** What the camera is near, in the world. */
  readonly focus = new Vector3();
  readonly #follow: FollowCamera;
  readonly #params: MoveParams;
  readonly #near: number;
  readonly #held = new Set<string>();
  #mode: Mode = "follow";
  /** Where the camera looks, and what dragging has added to a followed character's look. */
  readonly #look = { yaw: 0, pitch: -0.4 };
  readonly #orbit = { yaw: 0, pitch: -0.2 };
  #height = 40;
  /** The overhead camera keeps to its subject until it is moved. */
  #tracking = true;
  #followed = "";

  constructor(canvas: HTMLCanvasElement, follow: FollowCamera, params: MoveParams, start: Vector3) {
    this.#follow = follow;
    this.#params = params;
    this.#near = follow.camera.near;
    this.focus.copy(start);
    follow.position.copy(start).add(new Vector3(0, 8, -14));
    addEventListener("keydown", (event) => event.ctrlKey || event.metaKey || this.#held.add(event.code));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => event.buttons && this.#drag(event.movementX, event.movementY));
    canvas.addEventListener("wheel", (event) => this.#zoom(event.deltaY), { passive: true });
  }

  get mode(): Mode {
    return this.#mode;
  }

  set mode(mode: Mode) {
    this.#mode = mode;
    this.#tracking = true;
    this.#followed = "";
  }

  /** A body may tumble, so a camera follows its place and keeps its own direction. */
  subjectOf({ entity, position, cut }: Body): Subject {
    const look = this.#mode === "follow" ? { yaw: this.#look.yaw - this.#orbit.yaw, pitch: 0 } : this.#look;
    const { radius, height, crouchHeight } = this.#params;
    return { entity, position, cut, ...look, crouched: true, radius, height, crouchHeight };
  }

  /** Returns how far away the camera's subject is, if that is not close by. With no subject, it flies free. */
  update(seconds: number, subject: Subject | undefined, origin: Vector3): number | undefined {
    const { camera, position } = this.#follow;
    const cutAway = this.#mode === "overhead" && this.#underRoof();
    camera.near = cutAway ? Math.max(this.#height - this.#params.height - headroom, this.#near) : this.#near;
    camera.updateProjectionMatrix();
    if (this.#mode === "follow" && subject) {
      this.#trail(seconds, subject, origin);
      return undefined;
    }
    if (this.#mode === "overhead") this.#hover(seconds, subject);
    else if (this.#mode === "eyes" && subject) this.#useEyes(subject);
    else this.focus.copy(position.addScaledVector(this.#push().applyQuaternion(camera.quaternion), flySpeed * seconds));
    camera.rotation.set(this.#look.pitch, this.#look.yaw + Math.PI, 0, "YXZ");
    camera.position.subVectors(position, origin);
    return this.#mode === "overhead" ? this.#height : undefined;
  }

  #trail(seconds: number, subject: Subject, origin: Vector3): void {
    const followed = `${subject.entity} ${subject.cut}`;
    // A bot turns in one tick, which would be hard to watch.
    const share = followed === this.#followed ? 1 - Math.exp(-10 * seconds) : 1;
    this.#followed = followed;
    this.#look.yaw += share * turn(this.#look.yaw, subject.yaw + this.#orbit.yaw);
    this.#look.pitch = MathUtils.clamp(subject.pitch + this.#orbit.pitch, -maxPitch, maxPitch);
    this.focus.copy(subject.position);
    this.#follow.update(seconds, subject, this.#look, origin);
  }

  #useEyes({ position, yaw, pitch, crouched, height, crouchHeight }: Subject): void {
    this.#follow.position.copy(position).y += (crouched ? crouchHeight : height) - eyeDepth * height;
    this.focus.copy(position);
    Object.assign(this.#look, { yaw, pitch });
  }

  /** Looks straight down, with +Z at the top. */
  #hover(seconds: number, subject: Subject | undefined): void {
    const push = this.#push().setY(0);
    if (push.lengthSq() > 0) this.#tracking = false;
    if (this.#tracking && subject) this.focus.copy(subject.position);
    this.focus.addScaledVector(push, -0.6 * this.#height * seconds);
    this.#follow.position.copy(this.focus).y += this.#height;
    Object.assign(this.#look, { yaw: 0, pitch: -Math.PI / 2 });
  }

  #underRoof(): boolean {
    const above = (height: number) => ({ ...this.focus, y: this.focus.y + height });
    return this.#follow.level.cast([{ from: above(this.#params.height), to: above(roofReach) }])[0] !== 1;
  }

  #push(): Vector3 {
    const push = new Vector3();
    for (const [code, move] of moves) if (this.#held.has(code)) push.add(move);
    return push.multiplyScalar(this.#held.has("ShiftLeft") || this.#held.has("ShiftRight") ? 4 : 1);
  }

  #drag(x: number, y: number): void {
    if (this.#mode === "overhead") {
      const metresPerPixel =
        (2 * this.#height * Math.tan(MathUtils.degToRad(this.#follow.camera.fov / 2))) / innerHeight;
      this.focus.addScaledVector(new Vector3(x, 0, y), metresPerPixel);
      this.#tracking = false;
      return;
    }
    for (const look of this.#mode === "follow" ? [this.#look, this.#orbit] : [this.#look]) {
      look.yaw -= x * radiansPerPixel;
      look.pitch = MathUtils.clamp(look.pitch - y * radiansPerPixel, -maxPitch, maxPitch);
    }
  }

  #zoom(delta: number): void {
    if (this.#mode === "overhead") this.#height = MathUtils.clamp(this.#height * Math.exp(delta / 800), 5, 150);
  }
}
