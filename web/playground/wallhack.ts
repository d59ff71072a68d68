import type { Frame, Vec3 } from "@gaitnet/sdk";
import { CapsuleGeometry, Group, Mesh, MeshBasicMaterial, SphereGeometry } from "three";
import { say } from "./dom.js";
import { Instances } from "./instances.js";

const through = { transparent: true, depthTest: false, depthWrite: false };
/** Both are a metre across and a metre high. */
const figure = new Mesh(
  new CapsuleGeometry(0.5, 1.25, 4, 12).scale(1, 1 / 2.25, 1),
  new MeshBasicMaterial({ ...through, color: "#ff00c8", opacity: 0.65 }),
);
const thing = new Mesh(
  new SphereGeometry(0.5, 8, 6),
  new MeshBasicMaterial({ ...through, color: "#ffe600", wireframe: true }),
);

interface Blip {
  key: string;
  like: Mesh;
  centre: Vec3;
  width: number;
  height: number;
}

/** Draws all that the client was sent through walls, as a cheat would. */
export class WallHack extends Group {
  readonly blips = new Instances<Blip>(
    ({ key }) => key,
    ({ like }) => like.clone(),
  );
  readonly #caption: HTMLElement;

  constructor(caption: HTMLElement) {
    super();
    this.#caption = caption;
    this.blips.renderOrder = 3; // over the characters
    this.add(this.blips);
  }

  update(frame: Frame, on: boolean): void {
    this.blips.update(on ? blipsOf(frame) : [], (mesh, { centre, width, height }) => {
      mesh.position.copy(centre);
      mesh.scale.set(width, height, width);
    });
    const sent = frame.others.filter(({ kind }) => kind !== "prop").length;
    say(this.#caption, on ? `${sent} sent, ${frame.hidden.length} hidden` : "");
  }
}

function blipsOf({ others, bodies, flights }: Frame): Blip[] {
  const small = (key: string, centre: Vec3) => ({ key, like: thing, centre, width: 0.6, height: 0.6 });
  return [
    ...others.map(({ entity, kind, position, radius, height, crouchHeight, crouched }) => {
      if (kind === "prop") return small(`prop ${entity}`, { ...position, y: position.y + 0.3 });
      const tall = crouched ? crouchHeight : height;
      const centre = { ...position, y: position.y + tall / 2 };
      return { key: `character ${entity}`, like: figure, centre, width: 2 * radius, height: tall };
    }),
    ...bodies.map(({ key, position }) => small(`body ${key}`, position)),
    ...flights.map(({ weapon, by, launched, position }) => small(`${weapon} ${by} ${launched}`, position)),
  ];
}
