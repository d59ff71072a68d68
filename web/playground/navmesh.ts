import {
  BufferGeometry,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";

/** Convex polygons, with three numbers a corner. */
type Polygons = number[][];

const lift = 0.08;

/** Fetches the room's navmesh and returns its picture, or nothing if the room has none. */
export async function fetchNavmesh(url: string): Promise<Group | undefined> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  const polygons = (await response.json()) as Polygons;
  if (!polygons[0]) return undefined;

  // Relative to one corner, so that 32-bit floats are enough far from the world's origin.
  const anchor = new Vector3().fromArray(polygons[0]);
  const faces: Vector3[] = [];
  const edges: Vector3[] = [];
  for (const numbers of polygons) {
    const count = numbers.length / 3;
    const corner = (i: number) => new Vector3().fromArray(numbers, 3 * (i % count)).sub(anchor);
    for (let i = 0; i < count; i++) edges.push(corner(i), corner(i + 1));
    for (let i = 2; i < count; i++) faces.push(corner(0), corner(i - 1), corner(i));
  }
  const veil = { transparent: true, depthWrite: false };
  const picture = new Group().add(
    new Mesh(
      new BufferGeometry().setFromPoints(faces),
      new MeshBasicMaterial({ ...veil, color: "#18b4d4", opacity: 0.35, side: DoubleSide }),
    ),
    new LineSegments(
      new BufferGeometry().setFromPoints(edges),
      new LineBasicMaterial({ ...veil, color: "#0b4f73", opacity: 0.6 }),
    ),
  );
  picture.position.copy(anchor).y += lift;
  return picture;
}
