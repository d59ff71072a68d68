import type { Character, Level, Vec3 } from "@gaitnet/sdk";
import { MathUtils, PerspectiveCamera, Vector3 } from "three";

/** Where the player looks. */
export interface Look {
  readonly yaw: number;
  readonly pitch: number;
}

/** What a camera needs of the character that it follows. */
export type Followed = Pick<Character, "position" | "crouched" | "cut" | "radius" | "height" | "crouchHeight">;

/** Kept between the camera and any wall. It is more than the near plane's reach. */
const clearance = 0.2;
/** The camera looks past the head, so that the middle of the picture is free to aim with. */
const shoulder = { right: 0.6, up: 0.2 };
const probes = [
  [0, 0],
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
] as const;

/** A camera on a boom behind the character, which shortens rather than pass through the level. */
export class FollowCamera {
  readonly camera = new PerspectiveCamera(58, 1, 0.1, 600);
  /** Where the camera is in the world, as opposed to the scene. */
  readonly position = new Vector3();
  level: Level;
  #wantedLength = 5;
  #length = 5;
  #pivotY = 0;
  #cut: number | undefined;

  constructor(level: Level) {
    this.level = level;
  }

  zoom(wheelDelta: number): void {
    this.#wantedLength = MathUtils.clamp(this.#wantedLength * Math.exp(wheelDelta / 800), 2, 14);
  }

  /** Puts the camera at a point with no boom, as for a first-person view. */
  place(eye: Vec3, look: Look, origin: Vector3): void {
    this.camera.rotation.set(look.pitch, look.yaw + Math.PI, 0, "YXZ");
    this.camera.position.subVectors(this.position.copy(eye), origin);
  }

  /** Returns the direction through a point of the picture, whose `x` and `y` run from -1 to 1, with up positive. */
  through({ x, y }: { x: number; y: number }): Vector3 {
    const { projectionMatrixInverse, quaternion } = this.camera;
    return new Vector3(x, y, 0.5).applyMatrix4(projectionMatrixInverse).applyQuaternion(quaternion).normalize();
  }

  update(seconds: number, own: Followed, look: Look, origin: Vector3): void {
    const feet = own.position;
    const height = own.crouched ? own.crouchHeight : own.height;
    // Easing the height takes the jolt out of steps, but must not lose a long fall.
    const headY = feet.y + height;
    const eased = own.cut === this.#cut ? MathUtils.damp(this.#pivotY, headY, 12, seconds) : headY;
    this.#pivotY = MathUtils.clamp(eased, headY - 1, headY + 1);
    this.#cut = own.cut;

    this.camera.rotation.set(look.pitch, look.yaw + Math.PI, 0, "YXZ");
    const axis = (x: number, y: number, z: number) => new Vector3(x, y, z).applyQuaternion(this.camera.quaternion);
    const wanted = new Vector3(feet.x, this.#pivotY, feet.z).add(axis(shoulder.right, shoulder.up, this.#wantedLength));
    // The boom starts inside the capsule, the one place known to be clear of the level.
    const root = new Vector3(feet.x, Math.min(this.#pivotY, headY - own.radius), feet.z);
    const rays = probes.map(([x, y]) => {
      const offset = axis(x * clearance, y * clearance, 0);
      return { from: root.clone().add(offset), to: wanted.clone().add(offset) };
    });

    const full = root.distanceTo(wanted);
    const clear = Math.max(0, Math.min(...this.level.cast(rays)) * full - clearance);
    this.#length = Math.min(clear, MathUtils.damp(this.#length, clear, 5, seconds));
    this.position.lerpVectors(root, wanted, this.#length / full);
    this.camera.position.subVectors(this.position, origin);
  }
}
