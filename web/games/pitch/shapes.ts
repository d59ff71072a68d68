import { type BufferGeometry, CircleGeometry, Mesh, MeshBasicMaterial } from "three";
import { type Materials, paint } from "../../playground/stage.js";

export function solid(materials: Materials, shape: BufferGeometry, colour: string, glow = 0.2): Mesh {
  return new Mesh(shape, materials.make({ colour: paint(colour), glow }));
}

/** Lays a flat shape just over the grass. */
export function decal(shape: BufferGeometry, color: string, opacity: number): Mesh<BufferGeometry, MeshBasicMaterial> {
  const material = new MeshBasicMaterial({ color, opacity, transparent: true, depthWrite: false });
  return new Mesh(shape.rotateX(-Math.PI / 2).translate(0, 0.03, 0), material);
}

/** A shadow that is straight below its thing, which a player can judge a bounce by. Its radius is 1. */
export const blot = decal(new CircleGeometry(1, 20), "#10240f", 0.4);
