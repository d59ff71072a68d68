import type { Body } from "@gaitnet/sdk";
import { CircleGeometry, Group, IcosahedronGeometry, RingGeometry, SphereGeometry, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Materials } from "../../playground/stage.js";
import { blot, decal, solid } from "./shapes.js";
import type { Pitch } from "./types.js";

/** A football's twelve pentagons are at an icosahedron's corners. */
function pentagons() {
  const corners = new IcosahedronGeometry().getAttribute("position");
  const distinct = new Map<string, Vector3>();
  for (let i = 0; i < corners.count; i++) {
    const corner = new Vector3().fromBufferAttribute(corners, i);
    distinct.set(corner.clone().multiplyScalar(100).round().addScalar(1000).toArray().join(), corner);
  }
  const cap = () => new SphereGeometry(1.02, 5, 3, 0, 2 * Math.PI, 0, 0.36).rotateX(Math.PI / 2);
  return mergeGeometries([...distinct.values()].map((corner) => cap().lookAt(corner)));
}

/** The ball, its shadow, a ring that marks it on the grass, and an arrow for the way that a kick would send it. */
export class Ball extends Group {
  readonly #ball = new Group();
  readonly #marks = new Group();
  readonly #ring = decal(new RingGeometry(1.35, 1.55, 28), "white", 0.7);
  readonly #arrow = decal(new CircleGeometry(0.9, 3, -Math.PI / 2).translate(0, -2.4, 0), "#ffd24a", 0.9);

  constructor(materials: Materials) {
    super();
    this.#ball.add(
      solid(materials, new SphereGeometry(1, 20, 14), "white", 0.45),
      solid(materials, pentagons(), "#252c48"),
    );
    this.add(this.#ball, this.#marks.add(blot.clone(), this.#ring, this.#arrow));
  }

  /** `aim` is a yaw, if the ball is in reach. */
  update(body: Body<Pitch> | undefined, aim: number | undefined): void {
    this.visible = body !== undefined;
    if (!body) return;
    const { position, rotation, shape } = body;
    this.#ball.position.copy(position);
    this.#ball.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    this.#marks.position.copy(position).setY(0);
    this.#marks.rotation.y = aim ?? 0;
    for (const part of this.children) part.scale.setScalar(shape.radius ?? 1);
    this.#arrow.visible = aim !== undefined;
    this.#ring.material.color.set(aim === undefined ? "white" : "#ffd24a");
  }
}
