// The character's body: a jointed figure 1.8 m tall that faces +Z, and how it moves.

import {
  type BufferGeometry,
  CapsuleGeometry,
  Float32BufferAttribute,
  MathUtils,
  Object3D,
  SphereGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Character, MoveParams } from "../sdk/index.js";
import { paint } from "./material.js";

const figureHeight = 1.8;
const legBone = 0.35;
const ankleHeight = 0.08;

/** A rigid piece of the body. Without a colour, it wears the player's. */
type Part = [joint: Object3D, shape: BufferGeometry, colour?: string];

function joint(parent: Object3D, x: number, y: number): Object3D {
  const child = new Object3D();
  child.position.set(x, y, 0);
  child.rotation.order = "YXZ";
  parent.add(child);
  return child;
}

/** Something that a figure does with its right arm, whatever its legs do. */
export type Gesture = "point" | "slash";
const gestureSeconds = 0.45;

/** What one character's animation remembers between frames. Each share eases, so that gaits blend. */
export class Motion {
  phase = 0;
  /** The share of a full run's swing. */
  effort = 0;
  crouch = 0;
  air = 0;
  rising = 0;
  /** The angle from where the character looks to where its legs point. */
  twist = 0;
  /** The right arm's gesture, and the share of it that has passed. */
  gesture: Gesture = "point";
  gestured = 1;

  advance(seconds: number, { velocity, yaw, crouched, locomotion }: Character, params: MoveParams): void {
    const ease = (from: number, to: number) => MathUtils.damp(from, to, 14, seconds);
    const speed = locomotion === "idle" ? 0 : Math.hypot(velocity.x, velocity.z);
    const bearing = speed > 0.2 ? Math.atan2(velocity.x, velocity.z) - yaw : 0;
    const direction = Math.cos(bearing) < -0.3 ? -1 : 1;
    const strideLength = 1.1 + 0.28 * speed;

    this.phase += (direction * 2 * Math.PI * speed * seconds) / strideLength;
    this.gestured = Math.min(1, this.gestured + seconds / gestureSeconds);
    this.effort = ease(this.effort, Math.min(1, speed / (params.runSpeed || 1)) ** 0.7);
    this.twist = ease(this.twist, 0.8 * Math.atan2(direction * Math.sin(bearing), direction * Math.cos(bearing)));
    this.crouch = ease(this.crouch, Number(crouched));
    this.air = ease(this.air, Number(locomotion === "air"));
    this.rising = ease(this.rising, MathUtils.clamp(velocity.y / 4, -1, 1));
  }
}

/** A skeleton. */
export class Figure {
  readonly root = new Object3D();
  readonly #hips = joint(this.root, 0, 0);
  readonly #chest = joint(this.#hips, 0, 0.04);
  readonly #head = joint(this.#chest, 0, 0.55);
  readonly #sides = [1, -1].map((side) => {
    const hip = joint(this.#hips, 0.115 * side, 0);
    const knee = joint(hip, 0, -legBone);
    const shoulder = joint(this.#chest, 0.275 * side, 0.43);
    return { side, hip, knee, ankle: joint(knee, 0, -legBone), shoulder, elbow: joint(shoulder, 0, -0.25) };
  });

  readonly joints = [
    this.#hips,
    this.#chest,
    this.#head,
    ...this.#sides.flatMap(({ hip, knee, ankle, shoulder, elbow }) => [hip, knee, ankle, shoulder, elbow]),
  ];

  /** Models the body, which suits every figure. A `plain` one is all in the player's colour. */
  body({ coarse, plain }: { coarse: boolean; plain: boolean }): BufferGeometry {
    const shapes = this.#parts(coarse ? 1 : 3).map(([joint, shape, colour]) => {
      const each = (values: number[]) =>
        new Float32BufferAttribute(Array(shape.getAttribute("position").count).fill(values).flat(), values.length);
      return shape
        .setAttribute("joint", each([this.joints.indexOf(joint)]))
        .setAttribute("dye", each(colour && !plain ? [...paint(colour), 1] : [0, 0, 0, 0]));
    });
    return mergeGeometries(shapes);
  }

  #parts(detail: number): Part[] {
    const [dark, pale] = ["#46507a", "#f7f3ea"];
    const pill = (radius: number, length: number) => new CapsuleGeometry(radius, length, detail, 2 + 3 * detail);
    const bone = (radius: number, length: number) => pill(radius, length).translate(0, -length / 2, 0);
    const torso = new CapsuleGeometry(0.22, 0.22, 1 + detail, 5 + 3 * detail);
    const skull = new SphereGeometry(0.225, 6 + 4 * detail, 4 + 3 * detail);
    const visor = new SphereGeometry(0.24, 2 + 4 * detail, 2 * detail, Math.PI / 2 - 1.05, 2.1, 1.15, 0.75);
    return [
      [this.#hips, pill(0.14, 0.13).rotateZ(Math.PI / 2), dark],
      [this.#chest, torso.scale(1, 1, 0.8).translate(0, 0.25, 0)],
      [this.#chest, pill(0.15, 0.14).scale(1.05, 1, 0.65).translate(0, 0.29, -0.2), pale],
      [this.#head, skull.translate(0, 0.2, 0), pale],
      [this.#head, visor.translate(0, 0.2, 0), "#252c48"],
      [
        this.#head,
        pill(0.08, 0.36)
          .rotateZ(Math.PI / 2)
          .translate(0, 0.2, 0),
      ],
      ...this.#sides.flatMap(({ hip, knee, ankle, shoulder, elbow }): Part[] => [
        [hip, bone(0.095, legBone), dark],
        [knee, bone(0.08, legBone - 0.09), dark],
        [
          ankle,
          pill(0.092, 0.12)
            .rotateX(Math.PI / 2)
            .translate(0, 0.01, 0.05),
        ],
        [shoulder, bone(0.075, 0.25)],
        [elbow, bone(0.068, 0.22), pale],
      ]),
    ];
  }

  /** Bends the joints, and updates their matrices. The caller has placed `root`. */
  pose({ yaw, pitch }: Character, motion: Motion, params: MoveParams): void {
    const { phase, crouch, air, rising, twist } = motion;
    const effort = motion.effort * (1 - air);
    const lean = 0.28 * effort ** 2 + 0.85 * crouch;
    let longestLeg = 0;

    for (const { side, hip, knee, ankle, shoulder, elbow } of this.#sides) {
      const swing = side * Math.sin(phase) * effort;
      const lift = Math.max(0, side * Math.cos(phase)) * effort;
      const thigh = -0.85 * swing - 0.25 * lift - 1.3 * crouch - air * (1 - crouch) * (0.45 + 0.4 * side);
      const bend =
        0.06 +
        0.2 * effort +
        1.4 * lift * (1 - 0.7 * crouch) +
        (2.25 * crouch + air * (1 - crouch) * (1 + 0.3 * rising));
      hip.rotation.x = thigh;
      knee.rotation.x = bend;
      ankle.rotation.x = -(thigh + bend) * Math.max(0.4, crouch);
      shoulder.rotation.set(
        0.95 * swing - 0.7 * crouch + 0.4 * air * side,
        0,
        side * (0.12 + air * (0.75 - 0.4 * rising)),
      );
      elbow.rotation.x = -0.2 - 1.2 * effort ** 2 - 0.8 * crouch - 0.5 * air;
      longestLeg = Math.max(longestLeg, legBone * (Math.cos(thigh) + Math.cos(thigh + bend)));
    }

    // The hips ride on whichever leg reaches lowest, which keeps a foot on the ground and makes the bob.
    const standing = MathUtils.lerp(longestLeg, 2 * legBone, (1 - crouch) * Math.max(air, 0.6 * effort));
    this.#hips.position.set(0, ankleHeight + standing, -0.15 * crouch);
    this.#hips.rotation.y = twist;
    this.#chest.rotation.set(lean, -0.55 * twist + 0.16 * Math.sin(phase) * effort, 0);
    this.#head.rotation.set(-0.85 * lean - 0.5 * pitch, -0.45 * twist, 0);
    this.#gesture(motion, pitch);
    this.root.rotation.y = yaw;
    this.root.scale.setScalar(params.height / figureHeight);
    this.root.updateMatrixWorld();
  }

  #gesture({ gesture, gestured }: Motion, pitch: number): void {
    const arm = this.#sides[1];
    if (!arm || gestured === 1) return;
    // The arm is up at once, and sinks back.
    const raised = 1 - MathUtils.smoothstep(gestured, 0.55, 1);
    const across = gesture === "slash" ? 2.2 * MathUtils.smoothstep(gestured, 0, 0.55) - 1.2 : 0;
    arm.shoulder.rotation.x = MathUtils.lerp(arm.shoulder.rotation.x, -Math.PI / 2 - pitch, raised);
    arm.shoulder.rotation.y = across * raised;
    arm.elbow.rotation.x *= 1 - raised;
    this.#chest.rotation.y += 0.4 * across * raised;
  }
}
