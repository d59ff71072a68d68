import type { Body, Connection, Devices } from "@gaitnet/sdk";
import { BoxGeometry, Mesh, SphereGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Solids } from "../solids.js";
import { report } from "../toast.js";
import type { View } from "../view.js";
import { Flashes } from "./flashes.js";
import { distance } from "./props.js";
import type { Courtyard, Impact } from "./types.js";

/** Roughly the room's rule, from the feet to a body's middle, only to know when to prompt. */
const reach = 1.9;

/** Every other segment of a beach ball of radius 1. */
const stripes = mergeGeometries([0, 2, 4].map((i) => new SphereGeometry(1.01, 4, 16, (i * Math.PI) / 3, Math.PI / 3)));

/** The twelve edges of a crate of side 1. */
const battens = mergeGeometries(
  [-0.45, 0.45].flatMap((a) =>
    [-0.45, 0.45].flatMap((b) => [
      new BoxGeometry(1.02, 0.12, 0.12).translate(0, a, b),
      new BoxGeometry(0.12, 1.02, 0.12).translate(a, 0, b),
      new BoxGeometry(0.12, 0.12, 1.02).translate(a, b, 0),
    ]),
  ),
);

/** The ball, the crates and the grenade. Commands move them at once, as they are predicted. */
export class Toys {
  readonly #game: Connection<Courtyard>;
  readonly #flashes = new Flashes();

  constructor(game: Connection<Courtyard>, view: View, solids: Solids, devices: Devices) {
    this.#game = game;
    view.props.add(this.#flashes);
    solids.dress = (mesh, body) => dress(mesh, body, solids);

    const send = (command: "kick" | "carry" | "lob") => () => game.send(command).then(report);
    devices.action("kick", { on: ["KeyX", "PadLB"], label: "Kick", press: send("kick") });
    devices.action("carry", { on: ["KeyZ", "PadUp"], label: "Carry", press: send("carry") });
    devices.action("lob", { on: ["KeyB", "PadDown"], press: send("lob") });

    const puff = ({ point, speed }: Impact) => {
      if (speed > 1.5) this.#flashes.burst(point, Math.min(0.12 + 0.03 * speed, 0.45), "#fff4dc");
    };
    game.listen("ball-impact", puff);
    game.listen("crate-impact", puff);
    game.listen("blast", ({ at }) => {
      this.#flashes.burst(at, 1.2, "#fff0a8");
      this.#flashes.burst(at, 2.6, "#ff8a4c");
    });
  }

  /** Says whether the player holds a body, or could kick one. */
  atHand(): "held" | "toy" | "" {
    const { own, bodies } = this.#game.lastFrame;
    if (bodies.some(({ holder }) => holder === own.entity)) return "held";
    return bodies.some(({ sensor, position }) => !sensor && distance(position, own.position) < reach) ? "toy" : "";
  }

  update(seconds: number): void {
    this.#flashes.update(seconds);
  }
}

/** A level may give a body of one of these kinds another shape, which stays plain. */
function dress(mesh: Mesh, { kind, shape }: Body, solids: Solids): void {
  if (kind === "ball" && shape.kind === "sphere") {
    mesh.material = solids.material("#fffaf0");
    const stripe = new Mesh(stripes, solids.material("#e2443a"));
    stripe.scale.setScalar(shape.radius ?? 1);
    mesh.add(stripe);
  } else if (kind === "crate" && shape.size) {
    mesh.material = solids.material("#e0aa62");
    const frame = new Mesh(battens, solids.material("#94603a"));
    frame.scale.copy(shape.size);
    mesh.add(frame);
  } else if (kind === "grenade") {
    mesh.material = solids.material("#3d3c4a");
  }
}
