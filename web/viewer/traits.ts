import { byId } from "../playground/dom.js";
import { getJSON } from "./recording.js";
import type { Member } from "./stretch.js";
import { make, titleOf, write } from "./text.js";

interface Trait {
  name: string;
  fields: { name: string; value: string }[];
}

/** While playing, numbers that changed more often could not be read. In milliseconds. */
const playingPause = 200;

/** The panel with the selected entity's traits. */
export class Traits {
  #asked = "";
  #askedAt = Number.NEGATIVE_INFINITY;
  #busy = false;

  async update(now: number, member: Member | undefined, tick: number, playing: boolean): Promise<void> {
    const url = `traits/${tick}/${member?.entity}`;
    if (!member || this.#busy || url === this.#asked || (playing && now - this.#askedAt < playingPause)) return;
    [this.#asked, this.#askedAt, this.#busy] = [url, now, true];
    const traits = await getJSON<Trait[]>(url);
    this.#busy = false;

    const sections = traits.map(({ name, fields }) => {
      const rows = fields.flatMap((field) => [make("dt", "", field.name), make("dd", "", field.value)]);
      return make("section", "", make("h3", "", name), make("dl", "", ...rows));
    });
    if (sections.length === 0) sections.push(make("p", "", "It has no traits at this tick."));
    byId("traits", HTMLElement).replaceChildren(...sections);
    write(byId("subject", HTMLElement), titleOf(member));
    write(byId("subject-at", HTMLElement), `#${member.entity} at tick ${tick}`);
    byId("details", HTMLElement).hidden = false;
  }
}
