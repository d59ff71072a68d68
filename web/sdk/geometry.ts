/** A point or a direction in the world. */
export interface Vec3 {
  x: number;
  y: number;
  z: number;
}

/** A rotation. */
export interface Quat {
  x: number;
  y: number;
  z: number;
  w: number;
}
