import type { Body, Frame, Vec3 } from "@gaitnet/sdk";
import { Group, Mesh, MeshBasicMaterial, OctahedronGeometry, type ShaderMaterial } from "three";
import { BodyMeshes } from "./bodies.js";
import { Instances } from "./instances.js";
import { type Materials, paint } from "./material.js";

const plainColours = ["#d98a4a", "#5aa7d6", "#c9b458", "#8fb56a", "#b97fb8", "#d6706a"];

const mark = new Mesh(new OctahedronGeometry(0.09).scale(1, 1.5, 1), new MeshBasicMaterial({ color: "#4fd2ff" }));

/** Something that is predicted, and how far above its position its top is. */
interface Marked {
  key: number;
  position: Vec3;
  top: number;
}

/** Draws the rigid bodies of any game from their shapes, and can mark all that is predicted. */
export class Solids extends Group {
  /** A game may recolour or add to each new body's mesh. */
  dress: (mesh: Mesh, body: Body) => void = () => {};
  readonly meshes = new BodyMeshes((body, geometry) => this.#make(body, new Mesh(geometry)));
  readonly marks = new Instances<Marked>(
    ({ key }) => key,
    () => mark.clone(),
  );
  readonly #materials: Materials;
  readonly #byColour = new Map<string, ShaderMaterial>();

  constructor(materials: Materials) {
    super();
    this.#materials = materials;
    this.add(this.meshes, this.marks);
  }

  /** Returns the material that all bodies of a colour share. */
  material(colour: string): ShaderMaterial {
    const material = this.#byColour.get(colour) ?? this.#materials.make({ colour: paint(colour), glow: 0.08 });
    this.#byColour.set(colour, material);
    return material;
  }

  update({ bodies, others }: Frame, markPredicted: boolean): void {
    this.meshes.update(bodies);
    const marked: Marked[] = [];
    for (const { key, position, predicted } of markPredicted ? bodies : []) {
      const top = this.meshes.get(key)?.geometry.boundingSphere?.radius;
      if (predicted && top) marked.push({ key, position, top });
    }
    for (const { entity, position, predicted, height } of markPredicted ? others : []) {
      if (predicted) marked.push({ key: entity, position, top: height });
    }
    this.marks.update(marked, (object, { position, top }) => {
      object.position.copy(position).y += top + 0.2;
    });
  }

  #make(body: Body, mesh: Mesh): Mesh | undefined {
    if (body.sensor) return undefined;
    const hash = [...(body.kind ?? body.shape.kind)].reduce((sum, letter) => sum + letter.charCodeAt(0), 0);
    mesh.material = this.material(plainColours[hash % plainColours.length] ?? "white");
    this.dress(mesh, body);
    mesh.traverse((part) => Object.assign(part, { castShadow: !this.#materials.lowQuality }));
    return mesh;
  }
}
