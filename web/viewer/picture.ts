import type { Character } from "@gaitnet/sdk";
import { Box3, Raycaster, Vector2, Vector3 } from "three";
import { fetchScenery } from "../playground/scenery.js";
import { View } from "../playground/view.js";
import { Bodies } from "./bodies.js";
import { Cameras } from "./cameras.js";
import { fetchLevel } from "./level.js";
import type { Recording } from "./recording.js";
import type { Member, Moment } from "./stretch.js";
import { Tags } from "./tags.js";

/** Each figure is a mesh of its own, so only the nearest are drawn. */
const maxFigures = 300;
const maxBodies = 1000;
/** A press that moves further, in pixels, is a drag and not a click. */
const clickSlop = 4;
/** After a seek, animations are advanced by this much, which is enough for them to settle. */
const settleSeconds = 0.25;

/** Draws moments of a recording in the playground's view, each on its own level. */
export class Picture {
  readonly view: View;
  readonly cameras: Cameras;
  readonly bodies: Bodies;
  /** What was last drawn. It stays while the next is on its way. */
  moment: Moment;
  readonly #tags: Tags;
  readonly #tickHz: number;
  #loading = false;

  private constructor(view: View, cameras: Cameras, tags: Tags, tickHz: number, moment: Moment) {
    this.view = view;
    this.cameras = cameras;
    this.bodies = new Bodies(view.materials);
    view.props.add(this.bodies);
    this.moment = moment;
    this.#tags = tags;
    this.#tickHz = tickHz;
  }

  static async open(
    canvas: HTMLCanvasElement,
    { params: stored, tickHz }: Recording,
    moment: Moment,
    select: (entity: number) => void,
  ): Promise<Picture> {
    const params = { ...stored, tickHz };
    const [level, scenery] = await fetchLevelAndScenery(moment.level, () => picture.moment);
    const middle = new Box3().setFromPoints([level.bounds.min, level.bounds.max].map(vector)).getCenter(new Vector3());
    const start = vector((moment.characters[0] ?? moment.bodies[0])?.position ?? middle);
    const view = new View(canvas, { level, params }, scenery, start);
    const cameras = new Cameras(canvas, view.follow, params, start);
    const picture: Picture = new Picture(view, cameras, new Tags(select), tickHz, moment);
    picture.#pickWith(canvas, select);
    return picture;
  }

  /** Makes a click on a body select it, unless the level hides it. */
  #pickWith(canvas: HTMLCanvasElement, select: (entity: number) => void): void {
    const pressed = new Vector2();
    canvas.addEventListener("pointerdown", ({ x, y }) => pressed.set(x, y));
    canvas.addEventListener("click", ({ x, y }) => {
      if (pressed.distanceTo(new Vector2(x, y)) > clickSlop) return;
      const { camera, level } = this.view.follow;
      const ray = new Raycaster();
      ray.setFromCamera(new Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), camera);
      const hit = this.bodies.pick(ray);
      if (!hit) return;
      // The ray starts at the near plane, as the overhead camera cuts roofs away.
      const [from, to] = [camera.near, hit.distance].map((far) =>
        this.bodies.worldToLocal(ray.ray.at(far, new Vector3())),
      );
      if (from && to && level.cast([{ from, to }])[0] === 1) select(hit.entity);
    });
  }

  /** Loads a moment's level. Until that is done, the moment cannot be drawn. */
  async prepare(moment: Moment): Promise<void> {
    if (this.#loading || this.ready(moment)) return;
    this.#loading = true;
    this.view.setLevel(...(await fetchLevelAndScenery(moment.level, () => this.moment)));
    [this.moment, this.#loading] = [moment, false];
  }

  ready(moment: Moment): boolean {
    return moment.level === this.moment.level;
  }

  draw(now: number, next: Moment | undefined, members: Member[], selected: number | undefined): void {
    const { view, cameras } = this;
    view.show(now, cameras.focus, (seconds, origin) => {
      const before = this.moment.tick;
      if (next && this.ready(next)) this.moment = next;
      view.built = this.moment.built;
      const { tick, platforms, characters: all } = this.moment;
      const body = this.moment.bodies.find(({ entity }) => entity === selected);
      const subject = body ? cameras.subjectOf(body) : all.find(({ entity }) => entity === selected);
      const distance = cameras.update(seconds, subject, origin);
      const gap = ({ position }: Pick<Character, "position">) => cameras.focus.distanceToSquared(position);
      const characters = all.toSorted((a, b) => gap(a) - gap(b)).slice(0, maxFigures);
      this.bodies.show(this.moment.bodies.toSorted((a, b) => gap(a) - gap(b)).slice(0, maxBodies), selected);
      this.#tags.update(characters, members, selected, view.follow);
      const played = Math.min(Math.abs(tick - before) / this.#tickHz, settleSeconds);
      return { characters, platforms, distance, seconds: played };
    });
  }
}

const vector = (point: Character["position"]) => new Vector3().copy(point);

function fetchLevelAndScenery(hash: string, shown: () => Moment) {
  return Promise.all([fetchLevel(hash, () => shown().platforms), fetchScenery(`levels/${hash}/scenery`)]);
}
