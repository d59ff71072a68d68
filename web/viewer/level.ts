// cli/internal/viewer/level.go is the twin of this file.

import type { Box, Level, Marker, Placement, Platform, Ray, TerrainTile } from "@gaitnet/sdk";
import { Box3, Ray as HalfLine, type Triangle, Vector3 } from "three";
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
  markers: (Omit<Marker, "extras"> & { extras: string })[];
}

const up = new Vector3(0, 1, 0);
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
export async function fetchLevel(hash: string, placements: () => readonly Placement[]): Promise<Level> {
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
  const [still, moving] = [new Solid(triangles, terrain), platforms.map((platform) => new Solid(platform.triangles))];
  const cast = ({ from, to }: Ray) => {
    const shares = placements().map(({ position, yaw }, i) => {
      const local = (point: Ray["from"]) => new Vector3().subVectors(point, position).applyAxisAngle(up, -yaw);
      return moving[i]?.cast(local(from), local(to)) ?? 1;
    });
    return Math.min(still.cast(new Vector3().copy(from), new Vector3().copy(to)), ...shares);
  };
  const markers = outline.markers.map((marker) => ({ ...marker, extras: parseExtras(marker.extras) }));
  return { hash, bounds: outline.bounds, triangles, terrain, platforms, markers, cast: (rays) => rays.map(cast) };
}
