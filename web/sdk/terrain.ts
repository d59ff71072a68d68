import type { Vec3 } from "./types.js";

/** A square of the level's terrain. Neighbours repeat the samples on the edge that they share. */
export interface TerrainTile {
  /** Where the first sample would be if it were 0. */
  readonly origin: Vec3;
  /** The metres between samples. */
  readonly cell: number;
  /** The metres of height in one unit of a sample. */
  readonly step: number;
  /** The samples along x. */
  readonly columns: number;
  /** The samples along z. */
  readonly rows: number;
  /** The first row, then the second, and so on. */
  readonly samples: Uint16Array;
  /** Empty, or 1 for each cell that has no ground: `rows - 1` rows of `columns - 1`. */
  readonly holes: Uint8Array;
}

/** A tile as an indexed mesh. */
export interface TerrainMesh {
  /** The x, y and z of each sample, from the tile's origin. */
  positions: Float32Array;
  /** Three for each triangle, anticlockwise from above. */
  indices: Uint16Array;
}

/** Returns the very triangles that characters stand on. */
export function terrainMesh({ cell, step, columns, rows, samples, holes }: TerrainTile): TerrainMesh {
  const positions = new Float32Array(3 * samples.length);
  samples.forEach((sample, i) => {
    positions[3 * i] = (i % columns) * cell;
    positions[3 * i + 1] = sample * step;
    positions[3 * i + 2] = Math.floor(i / columns) * cell;
  });
  const indices: number[] = [];
  for (let z = 0; z < rows - 1; z++) {
    for (let x = 0; x < columns - 1; x++) {
      const [least, greatest] = [z * columns + x, (z + 1) * columns + x + 1];
      if (!holes[z * (columns - 1) + x]) indices.push(least, greatest - 1, greatest, least, greatest, least + 1);
    }
  }
  return { positions, indices: Uint16Array.from(indices) };
}
