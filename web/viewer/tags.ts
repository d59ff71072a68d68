import type { Character } from "@gaitnet/sdk";
import { Vector3 } from "three";
import type { FollowCamera } from "../playground/camera.js";
import { byId } from "../playground/dom.js";
import type { Member } from "./stretch.js";
import { make, titleOf, write } from "./text.js";

const maxTags = 24;

/** Names over the nearest players' heads, and over whatever is selected. A click on one selects it. */
export class Tags {
  readonly #tags = Array.from({ length: maxTags }, () => make("bdi", "tag"));

  constructor(select: (entity: number) => void) {
    for (const tag of this.#tags) tag.onclick = () => select(Number(tag.dataset.entity));
    // The nearest is last, and so on top.
    byId("tags", HTMLElement).append(...this.#tags.toReversed());
  }

  /** `characters` are in order of distance. */
  update(characters: Character[], members: Member[], selected: number | undefined, follow: FollowCamera): void {
    const { camera } = follow;
    camera.updateMatrixWorld();
    const named = new Map(members.map((member) => [member.entity, member]));
    const seen = characters.flatMap(({ entity, kind, position, crouched, height, crouchHeight }) => {
      const member = named.get(entity);
      const at = new Vector3().subVectors(position, follow.position);
      at.y += (crouched ? crouchHeight : height) + 0.1;
      const near = at.length() < 2; // Its figure has faded.
      at.add(camera.position).project(camera);
      const inView = !near && Math.max(Math.abs(at.x), Math.abs(at.y), Math.abs(at.z)) < 1;
      return member && inView && (kind === "player" || entity === selected) ? [{ member, at }] : [];
    });
    for (const [i, tag] of this.#tags.entries()) {
      const one = seen[i];
      tag.hidden = !one;
      if (!one) continue;
      write(tag, titleOf(one.member));
      tag.dataset.entity = String(one.member.entity);
      tag.classList.toggle("selected", one.member.entity === selected);
      tag.style.translate = `calc(${50 + 50 * one.at.x}vw - 50%) calc(${50 - 50 * one.at.y}vh - 100% - 8px)`;
    }
  }
}
