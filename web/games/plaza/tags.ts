import type { Character, Connection, Entity } from "gait";
import { byId, type View } from "gait/stage";
import { MathUtils, Vector3 } from "three";
import { element } from "./text.js";
import type { Plaza } from "./types.js";

const mostTags = 16;
/** In metres from the camera. */
const furthest = 26;

/** Names and bubbles. However large the crowd, there are a few: for those who are talking, and then the nearest. */
export class Tags {
  readonly #view: View;
  readonly #tags = Array.from({ length: mostTags }, () => {
    const [box, words, name] = [element("div", "tag"), element("bdi", "words"), element("bdi", "name")];
    byId("tags", HTMLElement).appendChild(box).append(words, name);
    return { box, words, name };
  });

  constructor(view: View) {
    this.#view = view;
  }

  update(game: Connection<Plaza>, people: readonly Character[], bubbleOf: (entity: Entity) => string): void {
    const { follow, props } = this.#view;
    follow.camera.updateMatrixWorld();
    const shown = people
      .filter(({ position }) => follow.position.distanceTo(position) < furthest)
      .map(({ entity, kind, position }) => {
        const head = game.get("sitting", entity) ? 1.75 : 2;
        const at = new Vector3(0, head, 0).add(position).add(props.position).project(follow.camera);
        return { entity, kind, at, distance: follow.position.distanceTo(position), bubble: bubbleOf(entity) };
      })
      .filter(({ at }) => Math.max(Math.abs(at.x), Math.abs(at.y), Math.abs(at.z)) < 1)
      .sort((a, b) => Number(!a.bubble) - Number(!b.bubble) || a.distance - b.distance);

    this.#tags.forEach(({ box, words, name }, i) => {
      const person = shown[i];
      box.style.display = person ? "" : "none";
      if (!person) return;
      const { at, distance, bubble } = person;
      const { name: called = "", hue = 0 } = game.get("profile", person.entity) ?? {};
      if (name.textContent !== called) name.textContent = called;
      if (words.textContent !== bubble) words.textContent = bubble;
      box.classList.toggle("npc", person.kind === "npc");
      box.style.setProperty("--hue", String(hue));
      box.style.translate = `calc(${50 + 50 * at.x}vw - 50%) calc(${50 - 50 * at.y}vh - 100%)`;
      box.style.scale = MathUtils.clamp(12 / distance, 0.75, 1).toFixed(2);
      box.style.zIndex = String(mostTags - i);
    });
  }
}
