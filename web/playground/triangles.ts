import { Box3, Triangle, type Vector3 } from "three";

const bounds = new Box3();

/** Visits each triangle in a list of nine numbers apiece, relative to `origin`. The triangle is reused. */
export function eachTriangle(numbers: ArrayLike<number>, origin: Vector3, visit: (triangle: Triangle) => void): void {
  const triangle = new Triangle();
  for (let i = 0; i + 9 <= numbers.length; i += 9) {
    triangle.a.fromArray(numbers, i).sub(origin);
    triangle.b.fromArray(numbers, i + 3).sub(origin);
    triangle.c.fromArray(numbers, i + 6).sub(origin);
    visit(triangle);
  }
}

/** Halves a triangle until no edge is longer than `maxEdge`, and visits the pieces that are near `within`. */
export function dice(triangle: Triangle, within: Box3, maxEdge: number, visit: (piece: Triangle) => void): void {
  let { a, b, c } = triangle;
  if (!bounds.set(a, a).expandByPoint(b).expandByPoint(c).intersectsBox(within)) return;
  const ab = a.distanceToSquared(b);
  const bc = b.distanceToSquared(c);
  const ca = c.distanceToSquared(a);
  const longest = Math.max(ab, bc, ca);
  if (longest <= maxEdge * maxEdge) {
    visit(triangle);
    return;
  }
  if (longest === bc) [a, b, c] = [b, c, a];
  else if (longest === ca) [a, b, c] = [c, a, b];
  const middle = a.clone().lerp(b, 0.5);
  dice(new Triangle(a, middle, c), within, maxEdge, visit);
  dice(new Triangle(middle, b, c), within, maxEdge, visit);
}
