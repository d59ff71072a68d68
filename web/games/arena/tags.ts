import type { Character, Entity } from "@gaitnet/sdk";
import { Vector3 } from "three";
import { byId, type FollowCamera } from "../../playground/stage.js";
import { type Game, label } from "./rules.js";

/** Further off, a tag has no room for a name. */
const namedWithin = 18;

/** Shows teammates and their health, even through walls. The room sends nobody else's. A spectator gets names alone. */
export class Tags {
  readonly #game: Game;
  readonly #camera: FollowCamera;
  readonly #tags = new Map<Entity, HTMLElement>();

  constructor(game: Game, camera: FollowCamera) {
    this.#game = game;
    this.#camera = camera;
    game.on("despawn", (entity) => {
      this.#tags.get(entity)?.remove();
      this.#tags.delete(entity);
    });
  }

  update(characters: readonly Character[], spectating: boolean): void {
    const { camera, position: eye } = this.#camera;
    const toCamera = camera.quaternion.clone().invert();
    for (const tag of this.#tags.values()) tag.hidden = true; // a character that is hidden is not among them
    for (const { entity, position, height, dead } of characters) {
      const health = this.#game.get("health", entity)?.points;
      const at = new Vector3(0, height + 0.3, 0).add(position).sub(eye).applyQuaternion(toCamera);
      const named = at.length() < namedWithin;
      const tag = this.#tag(entity);
      tag.hidden = dead || at.z > -1 || (health === undefined && !(spectating && named));
      if (tag.hidden) continue;

      at.applyMatrix4(camera.projectionMatrix);
      label(this.#game, entity, tag).classList.add("tag");
      tag.toggleAttribute("data-health", health !== undefined);
      tag.style.setProperty("--health", `${health ?? 0}%`);
      tag.style.fontSize = named ? "" : "0";
      tag.style.translate = `calc(${50 + 50 * at.x}vw - 50%) calc(${50 - 50 * at.y}vh - 100%)`;
    }
  }

  #tag(entity: Entity): HTMLElement {
    const tag = this.#tags.get(entity) ?? byId("tags", HTMLElement).appendChild(document.createElement("div"));
    this.#tags.set(entity, tag);
    return tag;
  }
}
