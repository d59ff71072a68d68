import type { TerrainTile, Vec3 } from "@gaitnet/sdk";
import { BufferAttribute, BufferGeometry, DoubleSide, Group, Mesh, type ShaderMaterial, Vector3 } from "three";
import { terrainMesh } from "../sdk/terrain.js";
import { type Materials, paint } from "./material.js";
import { surfaceOf } from "./scenery.js";
import { patternSize, patternTexture } from "./textures.js";

/** The haze hides what is further than this many metres. */
const sight = 350;
/** The most tiles that are drawn, since small cells would make for very many. */
const mostTiles = 200;
/** Tiles are chosen again after a move of this many metres. */
const stride = 16;

/** Draws the tiles of a terrain that are near the player, in the world's coordinates. */
export class Ground extends Group {
  readonly #materials: Materials;
  #material: ShaderMaterial | undefined;
  /** By the level or chunk that they came in. */
  readonly #tiles = new Map<string, readonly TerrainTile[]>();
  readonly #meshes = new Map<TerrainTile, Mesh>();
  #chosenAt: Vector3 | undefined;

  constructor(materials: Materials) {
    super();
    this.#materials = materials;
  }

  /** Adds some tiles under a key or, given none, removes that key's. */
  set(key: string, tiles: readonly TerrainTile[] = []): void {
    if (tiles.length > 0) this.#tiles.set(key, tiles);
    else this.#tiles.delete(key);
    this.#chosenAt = undefined;
  }

  /** Removes every tile. */
  reset(): void {
    for (const key of this.#tiles.keys()) this.set(key);
  }

  update(focus: Vec3): void {
    if (this.#chosenAt && this.#chosenAt.distanceTo(focus) < stride) return;
    this.#chosenAt = new Vector3().copy(focus);
    const near = [...this.#tiles.values()].flat().filter((tile) => distance(tile, focus) < sight);
    const wanted = new Set(near.sort((a, b) => distance(a, focus) - distance(b, focus)).slice(0, mostTiles));
    for (const [tile, mesh] of this.#meshes) {
      if (wanted.delete(tile)) continue;
      mesh.removeFromParent().geometry.dispose();
      this.#meshes.delete(tile);
    }
    for (const tile of wanted) {
      this.#material ??= grass(this.#materials);
      const mesh = new Mesh(geometryOf(tile), this.#material);
      mesh.position.copy(tile.origin);
      this.#meshes.set(tile, mesh);
      this.add(mesh);
    }
  }
}

/** Returns how far a point is from a tile, as seen from above. */
export function distance({ origin, cell, columns, rows }: TerrainTile, { x, z }: Vec3): number {
  const beyond = (offset: number, samples: number) => Math.max(-offset, offset - (samples - 1) * cell, 0);
  return Math.hypot(beyond(x - origin.x, columns), beyond(z - origin.z, rows));
}

function grass(materials: Materials): ShaderMaterial {
  const material = materials.make({
    colour: paint(surfaceOf("grass").colour),
    uniforms: { pattern: { value: patternTexture("mottled", materials.lowQuality) } },
    defines: { PATTERN: 1, SMOOTH: 1 },
  });
  material.side = DoubleSide;
  return material;
}

function geometryOf(tile: TerrainTile): BufferGeometry {
  const { positions, indices } = terrainMesh(tile);
  const corner = [tile.origin.x % patternSize, tile.origin.z % patternSize];
  const uvs = new Float32Array(2 * tile.samples.length).map(
    (_, i) => ((corner[i % 2] ?? 0) + (positions[3 * (i >> 1) + 2 * (i % 2)] ?? 0)) / patternSize,
  );
  const geometry = new BufferGeometry()
    .setIndex(new BufferAttribute(indices, 1))
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("uv", new BufferAttribute(uvs, 2));
  geometry.computeVertexNormals();
  return geometry;
}
