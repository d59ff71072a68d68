// The character's body: a jointed figure 1.8 m tall that faces +Z, and how it moves.

import type { Character } from "@gaitnet/sdk";
import {
  type BufferGeometry,
  CapsuleGeometry,
  Float32BufferAttribute,
  MathUtils,
  Object3D,
  SphereGeometry,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { paint } from "./material.js";
import type { Motion } from "./motion.js";

const [figureRadius, figureHeight] = [0.4, 1.8];
const legBone = 0.35;
const ankleHeight = 0.08;
/** Not 0, which would leave a part with no normals. */
const unworn = 0.001;

/** A rigid piece of the body. Without a colour, it wears the player's. */
type Part = [joint: Object3D, shape: BufferGeometry, colour?: string];

function joint(parent: Object3D, x: number, y: number): Object3D {
  const child = new Object3D();
  child.position.set(x, y, 0);
  child.rotation.order = "YXZ";
  parent.add(child);
  return child;
}

/** A skeleton. */
export class Figure {
  readonly root = new Object3D();
  readonly #hips = joint(this.root, 0, 0);
  readonly #chest = joint(this.#hips, 0, 0.04);
  readonly #head = joint(this.#chest, 0, 0.55);
  /** An NPC's plume, and the wings, shrink to nothing when they are not worn. */
  readonly #plume = joint(this.#head, 0, 0.4);
  readonly #sides = [1, -1].map((side) => {
    const hip = joint(this.#hips, 0.115 * side, 0);
    const knee = joint(hip, 0, -legBone);
    const shoulder = joint(this.#chest, 0.275 * side, 0.43);
    const wing = joint(this.#chest, 0.08 * side, 0.38);
    return { side, wing, hip, knee, ankle: joint(knee, 0, -legBone), shoulder, elbow: joint(shoulder, 0, -0.25) };
  });

  readonly joints = [
    this.#hips,
    this.#chest,
    this.#head,
    this.#plume,
    ...this.#sides.flatMap(({ hip, knee, ankle, shoulder, elbow, wing }) => [hip, knee, ankle, shoulder, elbow, wing]),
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
    const ball = () => new SphereGeometry(1, 4 + 2 * detail, 3 + detail);
    const feather = (half: number, tilt: number, side: number) =>
      ball()
        .scale(half, 0.13, 0.03)
        .translate(side * half, 0, -0.27)
        .rotateZ(tilt);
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
      [this.#plume, ball().scale(0.05, 0.17, 0.27).translate(0, 0.05, -0.04), "#d8483f"],
      ...this.#sides.flatMap(({ side, hip, knee, ankle, shoulder, elbow, wing }): Part[] => [
        [wing, feather(0.6, 0.35 * side, side), pale],
        [wing, feather(0.52, 0, side), pale],
        [wing, feather(0.42, -0.4 * side, side)],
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
  pose({ yaw, pitch, kind, radius, height }: Character, motion: Motion): void {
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
    this.#hips.rotation.y = twist * (1 - motion.climb);
    this.#chest.rotation.set(lean, -0.55 * twist + 0.16 * Math.sin(phase) * effort, 0);
    this.#head.rotation.set(-0.85 * lean - 0.5 * pitch, -0.45 * twist, 0);
    this.#plume.scale.setScalar(kind === "npc" ? 1 : unworn);
    this.#stunts(motion);
    this.#gesture(motion, pitch);
    this.root.rotation.y = yaw;
    this.root.scale.set(radius / figureRadius, height / figureHeight, radius / figureRadius);
    this.root.updateMatrixWorld();
  }

  /** Lays climbing, flying, rolling and death over the gait. */
  #stunts({ climb, fly, rolled, beat, effort, twist, dead }: Motion): void {
    const blend = (part: Object3D, axis: "x" | "z", angle: number) => {
      part.rotation[axis] = MathUtils.lerp(part.rotation[axis], angle, climb);
    };
    for (const { side, hip, knee, shoulder, elbow, wing } of this.#sides) {
      const reach = side * Math.sin(beat);
      blend(shoulder, "x", -2.2 - 0.5 * reach);
      blend(shoulder, "z", 0);
      blend(elbow, "x", -0.6 + 0.5 * reach);
      blend(hip, "x", -0.8 + 0.55 * reach);
      blend(knee, "x", 1.1 - 0.7 * reach);
      hip.rotation.x *= 1 - 0.9 * fly;
      knee.rotation.x *= 1 - 0.55 * fly;
      wing.scale.setScalar(Math.max(fly, unworn));
      wing.rotation.set(0, side * (0.25 + 0.4 * Math.sin(beat)), side * 0.15 * Math.sin(beat));
    }
    const somersault = 2 * Math.PI * MathUtils.smoothstep(rolled, 0, 1);
    this.#hips.rotation.x = somersault + fly * effort * Math.cos(twist);
    // Upside down, the hips must be high enough for the head to clear the ground.
    this.#hips.position.y += 0.4 * Math.sin(somersault / 2) ** 2;
    this.#hips.rotation.x -= (dead * Math.PI) / 2;
    this.#hips.position.y = MathUtils.lerp(this.#hips.position.y, 0.2, dead);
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
