import { Color, Group, InstancedMesh, type Material, MeshLambertMaterial, type Vector3 } from "three";
import type { Character, MoveParams } from "../sdk/index.js";
import { Figure, Motion } from "./figure.js";
import type { Skylight } from "./skylight.js";

/** As many as a server lets in by default. */
const capacity = 256;

/** A player has the same colour in every tab. */
const playerColours = ["#2f8fe8", "#e8467c", "#22b58a", "#8d62e8", "#f5b81f", "#18b4d4", "#ff6a2b", "#8fc31f"].map(
  (colour) => new Color(colour),
);

/** Draws any number of characters with one draw call for each part of the body. */
export class Crowd extends Group {
  readonly #figure = new Figure();
  readonly #params: MoveParams;
  readonly #parts;
  #motions = new Map<number, Motion>();

  constructor(params: MoveParams, skylight: Skylight, style: "solid" | "ghost") {
    super();
    this.#params = params;
    const solid = style === "solid";
    this.#parts = this.#figure.parts.map(({ joint, geometry, colour }) => {
      const material = solid ? skylight.shade(new MeshLambertMaterial({ color: colour ?? "white" })) : ghostMaterial();
      const mesh = new InstancedMesh(geometry, material, capacity);
      mesh.castShadow = mesh.receiveShadow = solid;
      mesh.frustumCulled = false;
      this.add(mesh);
      return { joint, mesh, tinted: solid && !colour };
    });
  }

  /** How many characters are drawn. */
  get size(): number {
    return this.#motions.size;
  }

  update(seconds: number, characters: readonly Character[], origin: Vector3): void {
    const motions = new Map<number, Motion>();
    for (const [i, character] of characters.slice(0, capacity).entries()) {
      const motion = this.#motions.get(character.entity) ?? new Motion();
      motions.set(character.entity, motion);
      motion.advance(seconds, character, this.#params);
      this.#figure.root.position.subVectors(character.position, origin);
      this.#figure.pose(character, motion, this.#params);
      const colour = playerColours[character.entity % playerColours.length];
      for (const { joint, mesh, tinted } of this.#parts) {
        mesh.setMatrixAt(i, joint.matrixWorld);
        if (tinted && colour) mesh.setColorAt(i, colour);
      }
    }
    this.#motions = motions;
    this.visible = motions.size > 0;
    for (const { mesh } of this.#parts) {
      mesh.count = motions.size;
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }
}

function ghostMaterial(): Material {
  return new MeshLambertMaterial({
    color: "#1f8fbf",
    emissive: "#2aa5d8",
    transparent: true,
    opacity: 0.42,
    // Behind the character where the two coincide, so that they do not flicker.
    polygonOffset: true,
    polygonOffsetFactor: 2,
    polygonOffsetUnits: 8,
  });
}
