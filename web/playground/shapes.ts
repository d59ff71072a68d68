import type { Vec3 } from "@gaitnet/sdk";
import { BoxGeometry, BufferGeometry, CapsuleGeometry, Quaternion, SphereGeometry, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

/** A rigid body's shape, about its origin. Each kind has only the fields that name it. */
export interface Shape {
  kind: "sphere" | "capsule" | "box" | "hull" | "compound";
  /** Of a sphere or a capsule. */
  radius?: number;
  /** A capsule's whole length, which is along Y. */
  height?: number;
  /** A box's whole sides. */
  size?: Vec3;
  /** A hull's corners. */
  points?: readonly Vec3[];
  /** A hull's surface: three indices of its points for each triangle, anticlockwise from outside. */
  triangles?: readonly number[] | readonly (readonly number[])[];
  /** A compound's. */
  parts?: readonly { shape: Shape; position: Vec3; rotation: Vec3 & { w: number } }[];
}

/** Returns a new geometry, with positions and normals. Share it between the meshes of one shape. */
export function geometryOf(shape: Shape): BufferGeometry {
  const { radius = 0, height = 0, size, points = [], triangles = [], parts = [] } = shape;
  switch (shape.kind) {
    case "sphere":
      return new SphereGeometry(radius, 24, 16);
    case "capsule":
      return new CapsuleGeometry(radius, Math.max(height - 2 * radius, 0), 8, 24);
    case "box":
      return new BoxGeometry(size?.x, size?.y, size?.z);
    case "hull": {
      // Each triangle has corners of its own, so that faces are flat.
      const corners = triangles.flat().map((i) => new Vector3().copy(points[i] ?? new Vector3()));
      const hull = new BufferGeometry().setFromPoints(corners);
      hull.computeVertexNormals();
      return hull;
    }
    case "compound":
      return mergeGeometries(parts.map(placedPart));
  }
}

/** Geometries merge only if they have the same attributes, so each part keeps just those of a hull. */
function placedPart({ shape, position, rotation }: NonNullable<Shape["parts"]>[number]): BufferGeometry {
  const geometry = geometryOf(shape).deleteAttribute("uv");
  const turn = new Quaternion(rotation.x, rotation.y, rotation.z, rotation.w).normalize();
  const triangles = geometry.index ? geometry.toNonIndexed() : geometry;
  return triangles.applyQuaternion(turn).translate(position.x, position.y, position.z);
}
