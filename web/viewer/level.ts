// cli/internal/viewer/level.go is the twin of this file.

import type { Box, Level, Marker, Piece, Platform, PlatformPose, Ray, TerrainTile } from "@gaitnet/sdk";
import { Box3, Ray as HalfLine, Quaternion, type Triangle, Vector3 } from "three";
import { distance } from "../playground/ground.js";
import { eachTriangle } from "../playground/triangles.js";
import { terrainMesh } from "../sdk/terrain.js";
import { parseExtras } from "../sdk/values.js";
import { Reader } from "../sdk/wire.js";
import { get, getJSON } from "./recording.js";

/** Each count is of triangles. */
interface Outline {
  bounds: Box;
  count: number;
  platforms: (Omit<Platform, "triangles"> & { count: number })[];
  pieces: (Omit<Piece, "triangles"> & { count: number })[];
  markers: (Omit<Marker, "extras"> & { extras: string })[];
}

/** Triangles are cached within this many metres of a ray, and gathered again once a ray leaves that region. */
const margin = 12;

/** Casts short rays that stay in one place for a while, as a camera's do. */
class Solid {
  readonly #triangles: Float64Array;
  readonly #terrain: readonly TerrainTile[];
  readonly #region = new Box3();
  #near: { triangle: Triangle; box: Box3 }[] = [];

  constructor(triangles: Float64Array, terrain: readonly TerrainTile[] = []) {
    this.#terrain = terrain;
    this.#triangles = triangles;
  }

  /** Returns the share of a line that is clear. */
  cast(from: Vector3, to: Vector3): number {
    const reach = new Box3().setFromPoints([from, to]);
    if (!this.#region.containsBox(reach)) this.#focus(reach);
    const [line, hit, length] = [new HalfLine(from).lookAt(to), new Vector3(), from.distanceTo(to)];
    let clear = 1;
    for (const { triangle, box } of this.#near) {
      if (box.intersectsBox(reach) && line.intersectTriangle(triangle.a, triangle.b, triangle.c, false, hit)) {
        clear = Math.min(clear, hit.distanceTo(from) / length);
      }
    }
    return clear;
  }

  #focus(reach: Box3): void {
    this.#region.copy(reach).expandByScalar(margin);
    this.#near = [];
    const box = new Box3();
    const keep = (triangle: Triangle) => {
      box.set(triangle.a, triangle.a).expandByPoint(triangle.b).expandByPoint(triangle.c);
      if (box.intersectsBox(this.#region)) this.#near.push({ triangle: triangle.clone(), box: box.clone() });
    };
    eachTriangle(this.#triangles, new Vector3(), keep);
    const [middle, radius] = [reach.getCenter(new Vector3()), this.#region.getSize(new Vector3()).length() / 2];
    for (const tile of this.#terrain.filter((tile) => distance(tile, middle) <= radius)) {
      const { positions, indices } = terrainMesh(tile);
      const numbers = [...indices].flatMap((index) => [...positions.subarray(3 * index, 3 * index + 3)]);
      eachTriangle(numbers, new Vector3().sub(tile.origin), keep);
    }
  }
}

function readTile(r: Reader): TerrainTile {
  const origin = { x: r.number(), y: r.number(), z: r.number() };
  const [cell, step, columns, rows] = [r.number(), r.number(), r.number(), r.number()];
  const holeCount = r.number();
  const samples = new Uint16Array(r.bytes(2 * columns * rows).buffer);
  return { origin, cell, step, columns, rows, samples, holes: r.bytes(holeCount) };
}

/** Fetches a level. `placements` says where its platforms are, whenever a ray is cast. */
export async function fetchLevel(hash: string, placements: () => readonly PlatformPose[]): Promise<Level> {
  const outline = await getJSON<Outline>(`levels/${hash}`);
  const numbers = new Float64Array(await (await get(`levels/${hash}/triangles`)).arrayBuffer());
  const terrain = new Reader(new Uint8Array(await (await get(`levels/${hash}/terrain`)).arrayBuffer())).list(readTile);
  let taken = 0;
  const take = (count: number) => {
    taken += 9 * count;
    return numbers.subarray(taken - 9 * count, taken);
  };
  const triangles = take(outline.count);
  const platforms = outline.platforms.map((platform) => ({ ...platform, triangles: take(platform.count) }));
  const pieces = outline.pieces.map((piece) => ({ ...piece, triangles: take(piece.count) }));
  const parts = pieces.filter(({ prefab, surface }) => !prefab && !surface.oneWay);
  const standing = new Solid(Float64Array.from(parts.flatMap((part) => [...part.triangles])));
  const [still, moving] = [new Solid(triangles, terrain), platforms.map((platform) => new Solid(platform.triangles))];
  const cast = ({ from, to }: Ray) => {
    const shares = placements().map(({ position, rotation: { x, y, z, w } }, i) => {
      const undo = new Quaternion(x, y, z, w).invert();
      const local = (point: Ray["from"]) => new Vector3().subVectors(point, position).applyQuaternion(undo);
      return moving[i]?.cast(local(from), local(to)) ?? 1;
    });
    const [start, end] = [new Vector3().copy(from), new Vector3().copy(to)];
    return Math.min(still.cast(start, end), standing.cast(start, end), ...shares);
  };
  const markers = outline.markers.map((marker) => ({ ...marker, extras: parseExtras(marker.extras) }));
  return {
    hash,
    bounds: outline.bounds,
    triangles,
    terrain,
    platforms,
    pieces,
    markers,
    cast: (rays) => rays.map(cast),
  };
}
