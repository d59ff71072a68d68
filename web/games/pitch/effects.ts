import type { Vec3 } from "@gaitnet/sdk";
import { Color, InstancedMesh, MeshBasicMaterial, Object3D, TetrahedronGeometry, Vector3 } from "three";
import { synthesizer } from "../../playground/sound.js";
import type { View } from "../../playground/stage.js";
import { ballOf, type Game, ground, Phase, teams } from "./rules.js";
import type { Stadium } from "./stadium.js";

const sound = synthesizer({
  kick: ["triangle", 240, 50, 0.14, 0.5],
  bounce: ["sine", 170, 70, 0.09, 0.35],
  whistle: ["sine", 2300, 2500, 0.35, 0.05],
  goal: ["sawtooth", 220, 440, 1.1, 0.08],
});

/** The oldest speck makes way for a new one. */
const mostSpecks = 400;

interface Speck {
  position: Vector3;
  velocity: Vector3;
  /** In seconds. */
  life: number;
  size: number;
}

/** Sounds, and specks that fly: sparks, turf and confetti. */
export class Effects extends InstancedMesh {
  readonly #specks: Speck[] = [];
  readonly #place = new Object3D();
  #next = 0;

  constructor(game: Game, view: View, stadium: Stadium) {
    super(new TetrahedronGeometry(), new MeshBasicMaterial(), mostSpecks);
    this.frustumCulled = false;
    this.setColorAt(0, new Color()); // so that its shader has colours from the start
    const far = (point: Vec3) => view.follow.position.distanceTo(point) / 2;

    game.listen("kicked", () => {
      const ball = ballOf(game.lastFrame);
      if (!ball) return;
      this.spray(ball.position, "#fff3b0", 16, 6);
      sound("kick", far(ball.position));
    });
    game.listen("ball-impact", ({ point, speed }) => {
      if (speed < 2.5) return;
      this.spray(point, point.y < 0.1 ? "#b9d98a" : "white", Math.min(speed, 10), 3);
      sound("bounce", far(point));
    });
    game.watch("match", ({ before, after }) => {
      if (!before || !after || before.phase === after.phase) return;
      if (after.phase === Phase.playing || after.phase === Phase.result) sound("whistle");
      if (after.phase !== Phase.cheering) return;
      const goal = { x: 0, y: 2, z: after.scored ? -ground.halfLength : ground.halfLength };
      for (const colour of [teams[after.scored]?.colour, "white", "#ffd24a"])
        this.spray(goal, colour ?? "white", 100, 16, 2.8);
      stadium.cheer();
      sound("goal");
    });
  }

  spray(from: Vec3, colour: string, count: number, speed: number, life = 0.4): void {
    for (let i = 0; i < count; i++, this.#next = (this.#next + 1) % mostSpecks) {
      const velocity = new Vector3().randomDirection().multiplyScalar(speed * (0.4 + 0.6 * Math.random()));
      velocity.y = Math.abs(velocity.y);
      this.#specks[this.#next] = { position: new Vector3().copy(from), velocity, life, size: 0.08 + 0.06 * life };
      this.setColorAt(this.#next, new Color(colour));
    }
    if (this.instanceColor) this.instanceColor.needsUpdate = true;
  }

  update(seconds: number): void {
    const place = this.#place;
    this.count = this.#specks.length;
    this.#specks.forEach((speck, i) => {
      speck.life = Math.max(speck.life - seconds, 0);
      speck.velocity.multiplyScalar(Math.exp(-1.5 * seconds)).y -= 5 * seconds;
      place.position.copy(speck.position.addScaledVector(speck.velocity, seconds));
      place.rotation.set(7 * speck.life + i, 5 * speck.life, 0);
      place.scale.setScalar(speck.size * Math.min(5 * speck.life, 1));
      place.updateMatrix();
      this.setMatrixAt(i, place.matrix);
    });
    this.instanceMatrix.needsUpdate = true;
  }
}
