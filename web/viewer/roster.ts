import { playerColour } from "../playground/crowd.js";
import { byId } from "../playground/dom.js";
import type { Member } from "./stretch.js";
import { make, titleOf, write } from "./text.js";

/** A room may have thousands. The rest are reached by searching. */
const maxListed = 200;

/** The list of players and other entities, one of which may be selected. */
export class Roster {
  selected: Member | undefined;
  readonly #search = byId("search", HTMLInputElement);
  readonly #chosen: () => void;
  #members: Member[] = [];
  #listed = "";

  constructor(chosen: () => void) {
    this.#chosen = chosen;
  }

  update(members: Member[]): void {
    this.#members = members;
    this.selected ??= members.find(({ kind }) => kind === "player");
    const wanted = this.#search.value.toLowerCase();
    const found = members.filter((member) => `${titleOf(member)} #${member.entity}`.toLowerCase().includes(wanted));
    const listed = `${this.selected?.entity} ${found.map(({ entity }) => entity)}`;
    if (listed === this.#listed) return;
    this.#listed = listed;
    const players = found.filter(({ kind }) => kind === "player");
    const others = found.filter(({ kind }) => kind !== "player");
    this.#list("players", players);
    this.#list("entities", others);
  }

  select(entity: number | undefined): void {
    const member = this.#members.find((one) => one.entity === entity);
    if (!member) return;
    this.selected = member;
    this.#chosen();
    this.update(this.#members);
    document.querySelector("#roster [aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }

  /** Selects the next player, or with -1 the one before. */
  cycle(by: 1 | -1): void {
    const players = this.#members.filter(({ kind }) => kind === "player");
    const place = players.findIndex(({ entity }) => entity === this.selected?.entity);
    this.select(players.at(place < 0 ? 0 : (place + by) % players.length)?.entity);
  }

  #list(id: string, members: Member[]): void {
    const rows = members.slice(0, maxListed).map((member) => {
      const dot = make("i", "");
      if (member.kind === "player") dot.style.background = playerColour(member.entity);
      const row = make("button", "", dot, make("bdi", "", titleOf(member)), make("small", "", `#${member.entity}`));
      row.ariaPressed = String(member.entity === this.selected?.entity);
      row.onclick = () => this.select(member.entity);
      return row;
    });
    byId(id, HTMLElement).replaceChildren(...rows);
    const count = rows.length < members.length ? `${rows.length} of ${members.length}` : String(rows.length);
    write(byId(`${id}-count`, HTMLElement), count);
  }
}
