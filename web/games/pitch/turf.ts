import { CanvasTexture, Mesh, PlaneGeometry } from "three";
import { type Materials, paint } from "../../playground/stage.js";
import { ground, teams } from "./rules.js";

const { halfWidth, halfLength, goalHalfWidth, goalDepth, outline } = ground;
const pixelsPerMetre = 24;

/** Returns the grass within a margin of the walls, mown in stripes and marked out. */
export function turf(materials: Materials, margin: number): Mesh {
  const [width, length] = [2 * (halfWidth + margin), 2 * (halfLength + goalDepth + margin)];
  const canvas = Object.assign(document.createElement("canvas"), {
    width: width * pixelsPerMetre,
    height: length * pixelsPerMetre,
  });
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser cannot paint the grass");
  pen.fillStyle = "#3c7f43";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(pixelsPerMetre, 0, 0, pixelsPerMetre, canvas.width / 2, canvas.height / 2);
  teams.forEach(({ colour }, team) => {
    pen.rotate(Math.PI);
    paintHalf(pen, colour, team);
  });

  const pattern = Object.assign(new CanvasTexture(canvas), { anisotropy: materials.lowQuality ? 1 : 8 });
  const material = materials.make({
    colour: paint("white"),
    uniforms: { pattern: { value: pattern } },
    defines: { PATTERN: 1 },
  });
  return new Mesh(new PlaneGeometry(width, length, 8, 12).rotateX(-Math.PI / 2), material);
}

function paintHalf(pen: CanvasRenderingContext2D, colour: string, firstStripe: number): void {
  const [stripe, box] = [halfLength / 6, 7];
  const edge = new Path2D();
  for (const { x, y } of outline) edge.lineTo(x, y);
  pen.save();
  pen.clip(edge);
  for (let i = 0; i < 8; i++) {
    pen.fillStyle = (i + firstStripe) % 2 ? "#58ab52" : "#4c9d4a";
    pen.fillRect(-halfWidth, i * stripe, 2 * halfWidth, stripe + 0.1);
  }
  pen.fillStyle = `${colour}c0`;
  pen.fillRect(-goalHalfWidth, halfLength, 2 * goalHalfWidth, goalDepth);

  const lines = new Path2D();
  lines.arc(0, 0, 5, 0, Math.PI);
  lines.moveTo(-halfWidth, 0);
  lines.lineTo(halfWidth, 0);
  lines.rect(-goalHalfWidth - 4, halfLength - box, 2 * goalHalfWidth + 8, box);
  lines.rect(-goalHalfWidth - 1, halfLength - 2.5, 2 * goalHalfWidth + 2, 2.5);
  lines.moveTo(3, halfLength - box);
  lines.ellipse(0, halfLength - box, 3, 2, 0, 0, Math.PI, true);
  lines.moveTo(0.1, 0);
  lines.arc(0, 0, 0.1, 0, Math.PI);
  pen.strokeStyle = "#f2f7ec";
  pen.lineWidth = 0.18;
  pen.stroke(lines);
  pen.restore();
}
