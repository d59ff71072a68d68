import type { Body, Character, Frame } from "@gaitnet/sdk";
import { BoxGeometry, CylinderGeometry, Group, MathUtils, type Object3D, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { Instances, type Materials } from "../../playground/stage.js";
import type { Effects } from "./effects.js";
import { type Game, headingOf, kartOf, teams, wrap } from "./rules.js";
import { blot, solid } from "./shapes.js";
import { constants, type Pitch } from "./types.js";

const { wheels, kart: tuning } = constants;
const wheelbase = wheels[0].pos.z - wheels[2].pos.z;
const box = (x: number, y: number, z: number, up: number, ahead: number, left = 0) =>
  new BoxGeometry(x, y, z).translate(left, up, ahead);

/** Returns a kart to clone. Its first child is its body, and the rest are its wheels. */
function model(materials: Materials, colour: string): Group {
  const part = (colour: string, ...boxes: BoxGeometry[]) => solid(materials, mergeGeometries(boxes), colour);
  const nose = new BoxGeometry(0.8, 0.2, 0.8).rotateX(0.22).translate(0, 0.04, 0.62);
  const pods = [0.56, -0.56].map((left) => box(0.34, 0.26, 0.8, -0.02, 0, left));
  const struts = [0.3, -0.3].map((left) => box(0.06, 0.4, 0.14, 0.3, -0.95, left));
  const body = new Group().add(
    part(colour, nose, ...pods, box(1.4, 0.06, 0.36, 0.52, -0.98), box(0.8, 0.5, 0.14, 0.15, -0.58)),
    part("#39405a", box(0.95, 0.14, 2, -0.13, 0), box(0.6, 0.3, 0.4, 0.05, -0.85), ...struts),
    part(
      "#f7f3ea",
      box(1.5, 0.16, 0.1, -0.06, 1.06),
      box(0.2, 0.21, 0.8, 0, 0).rotateX(0.22).translate(0, 0.045, 0.62),
    ),
  );
  const wheel = (radius: number) =>
    new Group().add(
      solid(materials, new CylinderGeometry(radius, radius, 0.28, 12).rotateZ(Math.PI / 2), "#23262f"),
      part("#dfe3ee", box(0.3, 1.3 * radius, 0.08, 0, 0), box(0.3, 0.08, 1.3 * radius, 0, 0)),
    );
  return new Group().add(body, ...wheels.map(({ radius }) => wheel(radius)));
}

/** One kart. Its wheels are not sent: they follow from how it moves, and from the grass being flat. */
class Kart extends Group {
  readonly #model: Object3D;
  readonly #shadow = blot.clone();
  #heading = 0;
  #steer = 0;

  constructor(model: Object3D) {
    super();
    this.#model = model;
    this.#shadow.scale.set(1, 1, 1.35);
    this.add(model, this.#shadow);
  }

  update(seconds: number, body: Body<Pitch>, effects: Effects): void {
    const { position, quaternion, children } = this.#model;
    const { x, y, z, w } = body.rotation;
    position.copy(body.position);
    quaternion.set(x, y, z, w);
    const heading = headingOf(body);
    const velocity = new Vector3().copy(body.velocity).applyQuaternion(quaternion.clone().invert());
    const rolled = velocity.z * seconds;
    const steer =
      Math.abs(rolled) > 1e-3 ? Math.atan((2 * wheelbase * wrap(heading - this.#heading)) / rolled) : this.#steer;
    this.#steer = MathUtils.damp(this.#steer, MathUtils.clamp(steer, -0.55, 0.55), 12, seconds);
    this.#heading = this.#shadow.rotation.y = heading;
    this.#shadow.position.copy(position).setY(0);

    const inWorld = (local: Vector3) => local.applyQuaternion(quaternion).add(position);
    wheels.forEach(({ pos, radius, steers }, i) => {
      const wheel = children[i + 1];
      const hub = inWorld(new Vector3().copy(pos));
      wheel?.position.copy(pos).setY(pos.y + MathUtils.clamp(radius - hub.y, -tuning.travel, tuning.travel));
      wheel?.rotation.set(wheel.rotation.x + rolled / radius, steers ? this.#steer : 0, 0, "YXZ");
      if (!steers && Math.abs(velocity.x) > 3 && hub.y < 2 * radius) effects.spray(hub, "#b9d98a", 1, 2);
    });
    if (velocity.z > tuning.topSpeed + 0.5) effects.spray(inWorld(new Vector3(0, 0, -1.2)), "#ff9a2a", 3, 1.5);
  }
}

/** The karts, each in its driver's colour. */
export class Karts extends Instances<[Body<Pitch>, number], Kart> {
  readonly #game: Game;
  readonly #effects: Effects;

  constructor(game: Game, materials: Materials, effects: Effects) {
    const models = teams.map(({ colour }) => model(materials, colour));
    super(
      ([body]) => body.key,
      ([, team]) => new Kart(models[team]?.clone() ?? new Group()),
    );
    this.#game = game;
    this.#effects = effects;
  }

  show(seconds: number, bodies: readonly Body<Pitch>[]): void {
    const driven = bodies.flatMap((body): [Body<Pitch>, number][] => {
      const driver = body.riders[0] ? this.#game.get("player", body.riders[0]) : undefined;
      return driver ? [[body, driver.team]] : [];
    });
    this.update(driven, (kart, [body]) => kart.update(seconds, body, this.#effects));
  }

  /** Returns a character as it should be drawn: a driver sits low, and faces the way that its kart does. */
  seat(character: Character, frame: Frame<Pitch>): Character {
    const kart = kartOf(frame, character.entity);
    if (!kart) return character;
    const position = { ...character.position, y: character.position.y - 0.15 };
    return { ...character, position, yaw: headingOf(kart), pitch: 0, crouched: true, locomotion: "idle" };
  }
}
