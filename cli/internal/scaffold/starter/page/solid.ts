import { type Chunk, type TerrainTile, terrainMesh } from "@gaitnet/sdk";
import * as THREE from "three";

const grass = new THREE.Color("#86d67f");
const stone = new THREE.Color("#ffe3c2");

// Squares of two metres, to show speed and distance.
const squares = new THREE.DataTexture(
  Uint8Array.from([255, 225, 225, 255].flatMap((shade) => [shade, shade, shade, 255])),
  2,
  2,
);
squares.wrapS = squares.wrapT = THREE.RepeatWrapping;
squares.repeat.setScalar(1 / 4);
squares.needsUpdate = true;

const paint = new THREE.MeshLambertMaterial({ map: squares, vertexColors: true, side: THREE.DoubleSide });
paint.shadowSide = THREE.BackSide;

/** Makes a mesh of the triangles that the server collides with. */
export function makeSolid(triangles: Float64Array): THREE.Mesh {
  return painted(shapeOf(triangles));
}

/** Makes the meshes of a level, or of one chunk of a large level. */
export function makeGround({ triangles, terrain }: Pick<Chunk, "triangles" | "terrain">): THREE.Mesh[] {
  return [makeSolid(triangles), ...terrain.map(makeTile)];
}

function makeTile(tile: TerrainTile): THREE.Mesh {
  const { positions, indices } = terrainMesh(tile);
  const { x, y, z } = tile.origin;
  return painted(shapeOf(positions).setIndex(new THREE.BufferAttribute(indices, 1)).translate(x, y, z));
}

function shapeOf(corners: Float32Array | Float64Array): THREE.BufferGeometry {
  return new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(corners, 3));
}

/** Paints grass where a shape is level, and stone elsewhere. */
function painted(shape: THREE.BufferGeometry): THREE.Mesh {
  const corners = shape.getAttribute("position");
  shape.computeVertexNormals();

  const colors: number[] = [];
  const places: number[] = [];
  for (let i = 0; i < corners.count; i++) {
    const normal = new THREE.Vector3().fromBufferAttribute(shape.getAttribute("normal"), i);
    const { x, y, z } = new THREE.Vector3().fromBufferAttribute(corners, i);
    const level = normal.y > 0.7;
    colors.push(...(level ? grass : stone));
    places.push(...(level ? [x, z] : [Math.abs(normal.x) > 0.7 ? z : x, y]));
  }
  shape.setAttribute("color", new THREE.Float32BufferAttribute(colors, 3));
  shape.setAttribute("uv", new THREE.Float32BufferAttribute(places, 2));

  const mesh = new THREE.Mesh(shape, paint);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
