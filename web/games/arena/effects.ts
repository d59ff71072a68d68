import type { Frame, Vec3 } from "@gaitnet/sdk";
import {
  type BufferGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  Mesh,
  MeshBasicMaterial,
  TorusGeometry,
  Vector3,
} from "three";
import type { View } from "../../playground/stage.js";
import type { Gear } from "./gear.js";
import { type Game, teamOf } from "./rules.js";
import { sound } from "./sound.js";

const ball = new IcosahedronGeometry(1, 2);
const ring = new TorusGeometry(1, 0.05, 3, 24).rotateX(Math.PI / 2);
/** It runs for a metre along +Z, and is thin at the muzzle, which may be right by the eye. */
const beam = new CylinderGeometry(0.03, 0.002, 1, 4, 1, true).rotateX(Math.PI / 2).translate(0, 0, 0.5);

/** A hidden tab hears of shots, and draws no frames in which they would fade. */
const mostSparks = 300;

/** Something that fades. `grow` is given the share of its life that has passed. */
interface Spark {
  mesh: Mesh<BufferGeometry, MeshBasicMaterial>;
  /** In seconds. */
  life: number;
  born: number;
  grow: (mesh: Mesh, share: number) => void;
}

/** Tracers, smoke, blasts, and the rings that rise from jump pads. */
export class Effects {
  readonly #game: Game;
  readonly #view: View;
  readonly #sparks = new Set<Spark>();
  /** Kept, since three compiles a shader again once its last material is disposed of. */
  readonly #spare: MeshBasicMaterial[] = [];
  #time = 0;

  constructor(game: Game, view: View, gear: Gear) {
    this.#game = game;
    this.#view = view;
    const far = (point: Vec3) => view.follow.position.distanceTo(point);

    game.hear("rifle", ({ from, hit }, shooter, heard) => {
      sound("shot", far(from));
      if (heard?.cell && new Vector3().copy(from).distanceTo(hit.point) === 0) return; // it is only heard
      const start = gear.muzzle(shooter) ?? new Vector3().copy(from);
      const way = new Vector3().subVectors(hit.point, start);
      const colour = shooter === game.self ? "#ffe9a0" : (teamOf(game, shooter)?.colour ?? "white");
      this.#add(beam, start, colour, 0.16, (mesh) => {
        mesh.scale.z = way.length();
        mesh.quaternion.setFromUnitVectors(new Vector3(0, 0, 1), way.clone().normalize());
      });
      this.#puff(start, "#ffe27a", 0.06, shooter === game.self ? 0.025 : 0.2);
      this.#puff(hit.point, hit.entity ? "#ffd24a" : "white", 0.25, 0.22);
    });
    game.hear("rocket", ({ point }, _, heard) => {
      sound("blast", far(point));
      if (heard?.cell) return;
      const near = (metres: number) => new Vector3().randomDirection().multiplyScalar(metres).add(point);
      for (let i = 0; i < 3; i++) this.#puff(near(1), "#6b6470", 1, 1.1);
      for (let i = 0; i < 4; i++) this.#puff(near(0.9), i % 2 ? "#ff7a1c" : "#ffb52e", 0.45, 1.5);
      this.#puff(point, "#fff6cf", 0.25, 1.9);
      this.#add(ring, { ...point, y: point.y + 0.1 }, "white", 0.35, (mesh, share) =>
        mesh.scale.setScalar(1 + 3.5 * share),
      );
    });
  }

  update(seconds: number, { flights }: Frame): void {
    for (const spark of this.#sparks) {
      const share = Math.min((performance.now() - spark.born) / 1000 / spark.life, 1);
      spark.grow(spark.mesh, share);
      spark.mesh.material.opacity = 0.9 * (1 - share ** 2);
      if (share >= 1) this.#remove(spark);
    }

    const before = this.#time;
    const every = (period: number) => Math.floor(this.#time / period) > Math.floor(before / period);
    this.#time += seconds;
    for (const { position } of every(0.03) ? flights : []) {
      if (this.#view.follow.position.distanceTo(position) > 1.5) this.#puff(position, "#f1ece6", 0.5, 0.25);
    }
    for (const { name, position } of every(0.5) ? this.#game.level.markers : []) {
      if (name !== "pad") continue;
      this.#add(ring, position, "#ffd24a", 1.2, (mesh, share) => {
        mesh.position.y = position.y + 0.1 + 1.8 * share;
        mesh.scale.setScalar(0.8 - 0.3 * share);
      });
    }
  }

  #puff(at: Vec3, colour: string, life: number, radius: number): void {
    this.#add(ball, at, colour, life, (mesh, share) => mesh.scale.setScalar(radius * (0.4 + 0.6 * Math.sqrt(share))));
  }

  #add(shape: BufferGeometry, at: Vec3, colour: string, life: number, grow: Spark["grow"]): void {
    if (this.#sparks.size >= mostSparks) return;
    const material = this.#spare.pop() ?? new MeshBasicMaterial({ transparent: true, depthWrite: false });
    const mesh = new Mesh(shape, material);
    material.color.set(colour);
    mesh.renderOrder = 3 - life; // flashes over flames, and those over smoke
    mesh.position.copy(at);
    this.#view.props.add(mesh);
    this.#sparks.add({ mesh, life, born: performance.now(), grow });
  }

  #remove(spark: Spark): void {
    spark.mesh.removeFromParent();
    this.#spare.push(spark.mesh.material);
    this.#sparks.delete(spark);
  }
}
