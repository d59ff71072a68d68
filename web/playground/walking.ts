import { Vector3 } from "three";
import type { Connection, Controls } from "../sdk/index.js";
import type { FollowCamera } from "./camera.js";
import { report, toast } from "./toast.js";

const reach = 500;

/** Click-to-move: to the pointer while that is free, and otherwise to the middle of the picture. */
export function bindWalking(
  canvas: HTMLCanvasElement,
  connection: Connection,
  controls: Controls,
  follow: FollowCamera,
): void {
  /** `x` and `y` run from -1 to 1 across the picture. */
  const walk = async (x: number, y: number) => {
    const { camera, position } = follow;
    const direction = new Vector3(x, y, 0.5)
      .applyMatrix4(camera.projectionMatrixInverse)
      .applyQuaternion(camera.quaternion);
    const hit = connection.ray(position, direction.normalize(), reach);
    if (!hit) return;
    const run = controls.isDown("ShiftLeft") || controls.isDown("ShiftRight");
    const result = await connection.moveTo({ to: hit.point, run, closest: true });
    const reason = result.status === "refused" && result.reason;
    if (reason === "unknown") toast("This game has no click-to-move", "bad");
    else if (reason === "off-mesh") toast("No path starts here or ends there", "bad");
    else if (reason !== "cancelled") report(result);
  };

  for (const code of ["KeyT", "MouseMiddle"]) controls.bind(code, () => walk(0, 0));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("mousedown", ({ button, clientX, clientY }) => {
    if (button !== 2 || document.pointerLockElement || connection.disconnect) return;
    void walk((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  });
}
