import {
  Box3,
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  Mesh,
  type ShaderMaterial,
  type Texture,
  type Triangle,
  Vector3,
} from "three";
import type { Level } from "../sdk/index.js";
import { type Materials, paint } from "./material.js";
import { materialForSlope, type Scenery, surfaceOf } from "./scenery.js";
import { type Pattern, patternSize, patternTexture } from "./textures.js";
import { dice, eachTriangle } from "./triangles.js";

/** Everything that can be seen before the origin moves again. */
const drawn = new Box3().expandByPoint(new Vector3()).expandByScalar(2000);
/** Longer triangles are cut up, or their textures would swim. */
const longestEdge = 3000;
/** The level is drawn in squares of this side, so that those out of view are skipped. */
const chunkSize = 64;

/** The triangles of one material in one square. */
class Chunk {
  readonly #positions: number[] = [];
  readonly #normals: number[] = [];
  readonly #uvs: number[] = [];

  constructor(readonly material: string) {}

  add({ a, b, c }: Triangle, normal: Vector3): void {
    const fromAbove = Math.abs(normal.y) > (surfaceOf(this.material).alongSlope ? 0.999 : 0.7);
    const across = fromAbove ? new Vector3(1, 0, 0) : new Vector3(normal.z, 0, -normal.x).normalize();
    const along = fromAbove ? new Vector3(0, 0, 1) : new Vector3().crossVectors(normal, across);
    for (const corner of [a, b, c]) {
      this.#positions.push(corner.x, corner.y, corner.z);
      this.#normals.push(normal.x, normal.y, normal.z);
      this.#uvs.push(corner.dot(across) / patternSize, corner.dot(along) / patternSize);
    }
  }

  geometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.#positions, 3))
      .setAttribute("normal", new Float32BufferAttribute(this.#normals, 3))
      .setAttribute("uv", new Float32BufferAttribute(this.#uvs, 2));
  }
}

/** The level's meshes: its scenery if it has any, or else its solid triangles dressed by their slope. */
export class Terrain extends Group {
  readonly #level: Level;
  readonly #scenery: Scenery | undefined;
  readonly #materials: Materials;
  readonly #made = new Map<string, ShaderMaterial>();
  readonly #textures = new Map<Pattern, Texture>();

  constructor(level: Level, scenery: Scenery | undefined, materials: Materials) {
    super();
    this.#level = level;
    this.#scenery = scenery;
    this.#materials = materials;
  }

  /** Lays the level out around a point in the world. */
  rebuild(origin: Vector3): void {
    for (const old of this.children) if (old instanceof Mesh) old.geometry.dispose();
    this.clear();
    for (const chunk of this.#chunks(origin)) {
      const mesh = new Mesh(chunk.geometry(), this.#material(chunk.material));
      mesh.castShadow = true;
      this.add(mesh);
    }
  }

  #chunks(origin: Vector3): Iterable<Chunk> {
    const chunks = new Map<string, Chunk>();
    const normal = new Vector3();
    const file = (piece: Triangle, named: string | undefined) => {
      if (piece.getNormal(normal).lengthSq() === 0) return;
      const material = named ?? materialForSlope(Math.abs(normal.y));
      const key = `${material} ${Math.floor(piece.a.x / chunkSize)} ${Math.floor(piece.a.z / chunkSize)}`;
      remembered(chunks, key, () => new Chunk(material)).add(piece, normal);
    };
    const parts = this.#scenery ? Object.entries(this.#scenery) : [[undefined, this.#level.triangles] as const];
    for (const [named, numbers] of parts) {
      eachTriangle(numbers, origin, (triangle) => dice(triangle, drawn, longestEdge, (piece) => file(piece, named)));
    }
    return chunks.values();
  }

  #material(name: string): ShaderMaterial {
    return remembered(this.#made, name, () => {
      const { colour, pattern, glow } = surfaceOf(name);
      const texture =
        pattern && remembered(this.#textures, pattern, () => patternTexture(pattern, this.#materials.thrifty));
      const material = this.#materials.make({
        colour: paint(colour),
        glow,
        ...(texture && { uniforms: { pattern: { value: texture } }, defines: { PATTERN: 1 } }),
      });
      material.side = DoubleSide;
      return material;
    });
  }
}

function remembered<K, V>(memory: Map<K, V>, key: K, make: () => V): V {
  const value = memory.get(key) ?? make();
  memory.set(key, value);
  return value;
}
