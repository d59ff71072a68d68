import { aimAt, type Character, type Devices, type Entity, type Frame } from "@gaitnet/sdk";
import { MathUtils, type Vector3 } from "three";
import type { FollowCamera } from "../../playground/stage.js";
import type { Game } from "./rules.js";

/** Places the camera: in the player's head, behind its body when it is dead, or behind whoever a spectator follows. */
export class Director {
  firstPerson = false;
  killer: Entity | undefined;
  /** A spectator who follows nobody flies. */
  followed: Entity | undefined;
  readonly #game: Game;
  readonly #devices: Devices;
  readonly #camera: FollowCamera;
  readonly #look = { yaw: 0, pitch: 0 };

  constructor(
    game: Game,
    devices: Devices,
    camera: FollowCamera,
    readonly spectating: boolean,
  ) {
    this.#game = game;
    this.#devices = devices;
    this.#camera = camera;
    camera.camera.fov = 72;
    game.listen("killed", ({ by, on }) => {
      if (on === game.self) this.killer = by;
    });
    if (!spectating) return;

    const next = () => {
      const players = game.all("fighter").map(([player]) => player);
      this.followed = players.find((player) => player > (this.followed ?? 0)) ?? players[0];
    };
    const fly = () => {
      this.followed = undefined;
    };
    devices.action("next", { on: ["MouseLeft", "KeyF", "PadRT"], label: "Follow", press: next });
    devices.action("fly", { on: ["MouseRight", "KeyE", "PadLT"], label: "Fly", press: fly });
    game.on("despawn", (entity) => entity === this.followed && next());
  }

  /** Returns the characters to draw. */
  update(seconds: number, { own, eye, others }: Frame, origin: Vector3): Character[] {
    const players = others.filter(({ kind }) => kind === "player");
    const find = (player: Entity | undefined) => players.find(({ entity }) => entity === player);
    const [followed, killer] = [find(this.followed), find(this.killer)];
    this.firstPerson = !this.spectating && !own.dead;

    if (followed) {
      this.#turn(seconds, followed.yaw, followed.pitch - 0.15);
      this.#camera.update(seconds, followed, this.#look, origin);
    } else if (own.dead) {
      this.#turn(seconds, killer ? aimAt(own.position, killer.position).yaw : this.#look.yaw, -0.35);
      this.#camera.update(seconds, own, this.#look, origin);
      players.push(own);
    } else {
      // The rifle adds its recoil to the aim, so the crosshair must follow that.
      const { yaw = 0, pitch = 0 } = this.#game.get("recoil") ?? {};
      Object.assign(this.#look, { yaw: this.#devices.yaw + yaw, pitch: this.#devices.pitch + pitch });
      this.#camera.place(eye, this.#look, origin);
    }
    return players;
  }

  #turn(seconds: number, yaw: number, pitch: number): void {
    const way = MathUtils.euclideanModulo(yaw - this.#look.yaw + Math.PI, 2 * Math.PI) - Math.PI;
    this.#look.yaw += MathUtils.damp(0, way, 6, seconds);
    this.#look.pitch = MathUtils.damp(this.#look.pitch, pitch, 6, seconds);
  }
}
