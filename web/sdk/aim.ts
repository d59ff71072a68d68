import type { Vec3 } from "./types.js";

/** The payload of a hitscan weapon: a direction from the shooter's eye. */
export interface Aim {
  yaw: number;
  pitch: number;
}

/** Returns the aim from the eye to a point, such as the one under the crosshair of a camera that is elsewhere. */
export function aimAt(eye: Vec3, point: Vec3): Aim {
  const [x, y, z] = [point.x - eye.x, point.y - eye.y, point.z - eye.z];
  return { yaw: Math.atan2(x, z), pitch: Math.atan2(y, Math.hypot(x, z)) };
}
