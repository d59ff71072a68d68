import type { Devices, Frame } from "@gaitnet/sdk";
import { MathUtils, Vector3 } from "three";
import type { FollowCamera } from "../../playground/stage.js";
import { ballOf, ground, headingOf, kartOf, wrap } from "./rules.js";
import type { Pitch } from "./types.js";

/** For how many seconds after the player has looked about the camera stays where it was put. */
const lingers = 1.2;
const restingPitch = -0.28;
/** The camera may pass the boards, but not into the stands. */
const furthest = new Vector3(ground.halfWidth + 5, 30, ground.halfLength + 9);
const least = new Vector3(-furthest.x, 0.5, -furthest.z);

/** A camera behind the player, which swings round behind a kart, or to face the ball. A spectator's follows the ball. */
export class Chase {
  readonly #devices: Devices;
  readonly #camera: FollowCamera;
  readonly #spectator: boolean;
  #watchesBall = false;
  #yaw: number;
  #idle = lingers;
  #height = 0;
  #cut = -1;

  constructor(devices: Devices, camera: FollowCamera, spectator: boolean) {
    this.#devices = devices;
    this.#camera = camera;
    this.#spectator = spectator;
    devices.look(spectator ? Math.PI / 2 : devices.yaw, spectator ? -0.6 : restingPitch);
    this.#yaw = devices.yaw;
    const press = () => {
      this.#watchesBall = !this.#watchesBall;
    };
    if (!spectator) devices.action("watch", { on: ["KeyQ", "PadY"], label: "Ball", press });
  }

  update(seconds: number, frame: Frame<Pitch>, origin: Vector3): void {
    const devices = this.#devices;
    const kart = kartOf(frame, frame.own.entity);
    const ball = ballOf(frame)?.position ?? new Vector3();
    const subject = new Vector3().copy(this.#spectator ? ball : frame.own.position);
    const toBall = new Vector3().subVectors(ball, subject).setY(0);

    // The pedals mean the same whichever way the driver looks, so turning the view does not steer.
    const looked = Math.abs(wrap(devices.yaw - this.#yaw)) > 1e-6 && frame.own.cut === this.#cut;
    this.#idle = looked ? 0 : this.#idle + seconds;
    const wanted =
      this.#watchesBall && toBall.length() > 1.5 ? Math.atan2(toBall.x, toBall.z) : kart && headingOf(kart);
    if (wanted !== undefined && this.#idle >= lingers) {
      const rate = 7 * Math.min(this.#idle - lingers + 0.2, 1);
      devices.look(devices.yaw + MathUtils.damp(0, wrap(wanted - devices.yaw), rate, seconds), devices.pitch);
    }
    this.#yaw = devices.yaw;
    this.#cut = frame.own.cut;

    this.#height = MathUtils.damp(this.#height, subject.y, 6, seconds);
    const look = { yaw: devices.yaw, pitch: devices.pitch };
    const boom = new Vector3().setFromSphericalCoords(this.#spectator ? 20 : 6.5, Math.PI / 2 - look.pitch, look.yaw);
    const eye = subject.setY(this.#height + 2.2).sub(boom);
    this.#camera.place(eye.clamp(least, furthest), look, origin);
  }
}
