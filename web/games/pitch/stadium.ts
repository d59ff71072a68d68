import {
  BoxGeometry,
  BufferGeometry,
  Group,
  InstancedMesh,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  Matrix4,
  OctahedronGeometry,
  RingGeometry,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { type Materials, paint } from "../../playground/stage.js";
import { ground, teams } from "./rules.js";
import { solid } from "./shapes.js";
import { turf } from "./turf.js";

const { halfWidth, halfLength, goalHalfWidth, goalHeight, goalDepth, outline } = ground;
/** From the walls to the stands. */
const margin = 6;
const [boardHeight, fenceHeight] = [0.9, 4.5];
const [rows, rise, tread] = [6, 0.8, 1.4];

const point = (x: number, y: number, z: number) => new Vector3(x, y, z);

/** Returns a beam between two points. */
function beam(from: Vector3, to: Vector3, width: number, height = width): BufferGeometry {
  const way = to.clone().sub(from);
  return new BoxGeometry(width, height, way.length() + width)
    .lookAt(way)
    .translate(...from.clone().lerp(to, 0.5).toArray());
}

/** Returns the ends of a net's strings, from a corner and its two sides. */
function net(corner: Vector3, across: Vector3, up: Vector3, mesh: number): Vector3[] {
  const strings = (step: Vector3, along: Vector3) => {
    const count = Math.max(Math.round(step.length() / mesh), 1);
    const starts = Array.from({ length: count + 1 }, (_, i) => corner.clone().addScaledVector(step, i / count));
    return starts.flatMap((start) => [start, start.clone().add(along)]);
  };
  return [...strings(across, up), ...strings(up, across)];
}

function lines(ends: Vector3[], opacity: number): LineSegments {
  const material = new LineBasicMaterial({ transparent: true, opacity, depthWrite: false });
  return new LineSegments(new BufferGeometry().setFromPoints(ends), material);
}

/** The boards, the fence over them and the goal, in the half where Z is positive. */
function walls(materials: Materials, colour: string): Group {
  const boards: BufferGeometry[] = [];
  const frame: BufferGeometry[] = [];
  const fence: Vector3[] = [];
  const [left, right] = [point(goalHalfWidth, goalHeight, halfLength), point(-goalHalfWidth, goalHeight, halfLength)];
  const strings = net(left, right.clone().sub(left), point(0, 0, goalDepth), 0.5);
  frame.push(beam(left, right, 0.22), ...[left, right].map((top) => beam(top, top.clone().setY(0), 0.22)));
  outline.slice(1).forEach(({ x, y: z }, i) => {
    const [from, to] = [point(outline[i]?.x ?? 0, 0, outline[i]?.y ?? 0), point(x, 0, z)];
    const way = to.clone().sub(from);
    const at = (height: number) => [from.clone().setY(height), to.clone().setY(height)] as const;
    if (Math.max(from.z, to.z) > halfLength) {
      strings.push(...net(from, way, point(0, goalHeight, 0), 0.5));
      frame.push(beam(...at(goalHeight), 0.08));
    } else {
      boards.push(beam(...at(boardHeight / 2), 0.12, boardHeight));
      frame.push(beam(...at(boardHeight), 0.16, 0.08));
      fence.push(...net(at(boardHeight)[0], way, point(0, fenceHeight - boardHeight, 0), 1.8));
    }
  });
  return new Group().add(
    solid(materials, mergeGeometries(boards), colour, 0.35),
    solid(materials, mergeGeometries(frame), "white", 0.5),
    lines(strings, 0.55),
    lines(fence, 0.22),
  );
}

/** Returns the ends of each row of seats round that half. */
function terraces(): [Vector3, Vector3][] {
  return Array.from({ length: rows }, (_, row): [Vector3, Vector3][] => {
    const out = margin + (row + 0.5) * tread;
    const [x, y, z] = [halfWidth + out, 1 + row * rise, halfLength + goalDepth + out];
    return [
      [point(x, y, 0), point(x, y, z)],
      [point(x, y, z), point(-x, y, z)],
      [point(-x, y, z), point(-x, y, 0)],
    ];
  }).flat();
}

function fans(materials: Materials, colour: string): InstancedMesh {
  const seats = terraces().flatMap(([from, to]) => {
    const count = Math.floor(from.distanceTo(to) / 1.1);
    return Array.from({ length: count }, (_, i) => from.clone().lerp(to, (i + 0.5) / count)).filter(
      () => Math.random() < 0.7,
    );
  });
  const fan = mergeGeometries([
    new BoxGeometry(0.5, 0.9, 0.5).toNonIndexed().translate(0, 0.2, 0),
    new OctahedronGeometry(0.24).translate(0, 0.88, 0),
  ]);
  const crowd = new InstancedMesh(fan, materials.make({ colour: paint("white"), glow: 0.2 }), seats.length);
  const shirts = [colour, colour, colour, "#f7f3ea", "#46507a", "#ffd24a"].map(paint);
  seats.forEach((seat, i) => {
    crowd.setMatrixAt(i, new Matrix4().setPosition(seat));
    crowd.setColorAt(i, shirts[MathUtils.randInt(0, shirts.length - 1)] ?? paint(colour));
  });
  return crowd;
}

/** All that stands still, and the crowd. */
export class Stadium extends Group {
  readonly #crowds: InstancedMesh[] = [];
  /** In seconds. */
  #cheering = 0;

  constructor(materials: Materials) {
    super();
    const surroundings = new RingGeometry(halfWidth + margin, 400, 12).rotateX(-Math.PI / 2).translate(0, -0.3, 0);
    this.add(turf(materials, margin), solid(materials, surroundings, "#88a865", 0));
    teams.forEach(({ colour }, team) => {
      const steps = terraces().map(([from, to]) =>
        beam(from.clone().setY(from.y / 2), to.clone().setY(to.y / 2), tread, to.y),
      );
      const crowd = fans(materials, colour);
      const half = new Group().add(
        walls(materials, colour),
        solid(materials, mergeGeometries(steps), "#cfd2dc", 0),
        crowd,
      );
      this.add(half.rotateY(team ? 0 : Math.PI));
      this.#crowds.push(crowd);
    });
  }

  cheer(): void {
    this.#cheering = 3;
  }

  update(seconds: number): void {
    this.#cheering = Math.max(this.#cheering - seconds, 0);
    for (const crowd of this.#crowds) crowd.position.y = 0.25 * Math.abs(Math.sin(8 * this.#cheering));
  }
}
