import type { Character, MoveParams } from "@gaitnet/sdk";
import {
  type BufferGeometry,
  CircleGeometry,
  MathUtils,
  Mesh,
  MeshBasicMaterial,
  type ShaderMaterial,
  Sphere,
  type Vector3,
} from "three";
import { Figure } from "./figure.js";
import { Instances } from "./instances.js";
import { type Finish, type Materials, paint, shadowCaster } from "./material.js";
import { type Gesture, Motion } from "./motion.js";

const playerColours = ["#2f8fe8", "#ec4f84", "#22b58a", "#8d62e8", "#f7bd25", "#18b4d4", "#e2443a", "#ff7733"];
const npcColour = "#8b93a6";

/** Returns a player's colour, which is the same in every tab. */
export function playerColour(entity: number): string {
  return playerColours[entity % playerColours.length] ?? "white";
}

/** The distances from the camera at which a figure starts to fade, and is gone. */
const [fadeFrom, fadedAt] = [1.5, 0.4];

type Style = "solid" | "ghost";

/** Stands in for a real shadow where those cost too much. */
const blot = new Mesh(
  new CircleGeometry(0.42, 14).rotateX(-Math.PI / 2).translate(0, 0.04, 0),
  new MeshBasicMaterial({ color: "#1d2440", opacity: 0.3, transparent: true, depthWrite: false }),
);

/** One character on the screen. */
class Avatar extends Mesh<BufferGeometry, ShaderMaterial> {
  radius = 0;
  height = 0;
  /** The joints move the shared geometry, so its own bounds mean nothing. */
  readonly boundingSphere = new Sphere();
  readonly #figure: Figure;
  readonly #motion = new Motion();
  readonly #blot = blot.clone();
  readonly #opacity: number;
  readonly #usualColour: string;
  #colour: string;
  #groundY = Number.POSITIVE_INFINITY;

  constructor({ entity, kind }: Character, body: BufferGeometry, materials: Materials, style: Style) {
    const figure = new Figure();
    const colour = style === "ghost" ? "#4fd2ff" : kind === "npc" ? npcColour : playerColour(entity);
    const finish: Finish = {
      colour: paint(colour),
      glow: style === "ghost" ? 0.5 : 0.12,
      opacity: style === "ghost" ? 0.5 : 1,
      uniforms: { joints: { value: figure.joints.map((joint) => joint.matrixWorld) } },
      defines: { JOINTS: figure.joints.length },
    };
    super(body, materials.make(finish));
    this.addEventListener("removed", () => {
      this.material.dispose();
      this.customDepthMaterial?.dispose();
    });
    this.#figure = figure;
    this.#colour = this.#usualColour = colour;
    this.#opacity = finish.opacity ?? 1;
    if (style === "solid" && materials.lowQuality) {
      this.add(this.#blot);
    } else if (style === "solid") {
      this.castShadow = true;
      this.customDepthMaterial = shadowCaster(finish);
    } else {
      // Behind the character where the two coincide, so that they do not flicker.
      Object.assign(this.material, { polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 8 });
    }
  }

  update(seconds: number, character: Character, origin: Vector3, params: MoveParams): void {
    this.#figure.root.position.copy(this.position.subVectors(character.position, origin));
    this.#motion.advance(seconds, character, params);
    this.#figure.pose(character, this.#motion);
    this.radius = character.radius;
    this.height = character.height;
    this.boundingSphere.radius = 2 * this.height;
    this.#blot.scale.set(this.radius / 0.4, 1, this.radius / 0.4);
    if (character.locomotion !== "air") this.#groundY = character.position.y;
    this.#blot.position.y = this.#groundY - character.position.y;
    this.#blot.visible = this.#blot.position.y <= 0;
  }

  dye(colour = this.#usualColour): void {
    if (colour !== this.#colour) Object.assign(this.material.uniforms.colour ?? {}, { value: paint(colour) });
    this.#colour = colour;
  }

  gesture(gesture: Gesture): void {
    Object.assign(this.#motion, { gesture, gestured: 0 });
  }

  /** Shows a share of the figure, from 0 to 1. */
  fade(share: number): void {
    const opacity = share * this.#opacity;
    Object.assign(this.material.uniforms.opacity ?? {}, { value: opacity });
    this.material.transparent = opacity < 1;
    this.visible = share > 0;
  }
}

/** Keeps an avatar for each character that it is shown. */
export class Crowd extends Instances<Character, Avatar> {
  readonly #params: MoveParams;

  constructor(params: MoveParams, materials: Materials, style: Style) {
    const body = new Figure().body({ coarse: materials.lowQuality, plain: style === "ghost" });
    super(
      ({ entity }) => entity,
      (character) => new Avatar(character, body, materials, style),
    );
    this.#params = params;
    this.renderOrder = 2; // over the trail
  }

  show(
    seconds: number,
    characters: readonly Character[],
    origin: Vector3,
    colourOf?: (character: Character) => string | undefined,
  ): void {
    this.update(characters, (avatar, character) => {
      avatar.update(seconds, character, origin, this.#params);
      avatar.dye(colourOf?.(character));
    });
  }

  gesture(entity: number, gesture: Gesture): void {
    this.get(entity)?.gesture(gesture);
  }

  /** Fades whoever is so close to the camera as to fill the picture. */
  fadeNear(camera: Vector3): void {
    for (const avatar of this.children as Avatar[]) {
      const { x, y, z } = avatar.position;
      const nearestY = MathUtils.clamp(camera.y, y, y + avatar.height);
      const gap = Math.hypot(camera.x - x, camera.y - nearestY, camera.z - z) - avatar.radius;
      avatar.fade(MathUtils.smoothstep(gap, fadedAt, fadeFrom));
    }
  }
}
