import type { Connection, Trait, TraitName } from "@gaitnet/sdk";
import { byId } from "../dom.js";
import type { Courtyard } from "./types.js";

const upgrades = ["no upgrade", "Sharp blade", "Keen eye", "Thick skin"];

const element = (id: string) => byId(id, HTMLElement);

/** What the player is told of itself: its traits and its hits. */
export class Hud {
  readonly #prompts = element("prompts").querySelectorAll<HTMLElement>("[data-for]");

  constructor(game: Connection<Courtyard>) {
    const show = <N extends TraitName<Courtyard>>(trait: N, draw: (value: Trait<Courtyard, N>) => void) =>
      game.watch(trait, ({ entity, after }) => {
        if (entity === game.self && after) draw(after);
      });
    const fill = (id: string, value: number) => Object.assign(byId(id, HTMLProgressElement), { value });
    const write = (id: string, text: unknown) => element(id).replaceChildren(String(text));

    show("health", ({ points, knockouts }) => {
      fill("health", points);
      write("knockouts", knockouts);
    });
    show("stamina", ({ points }) => fill("stamina", points));
    show("charges", ({ left }) => fill("charges", left));
    show("purse", ({ count }) => write("coins", count));
    show("upgrade", ({ kind }) => write("upgrade", upgrades[kind]));
    for (const part of document.querySelectorAll<HTMLElement>(".courtyard")) part.hidden = false;
  }

  /** Shows the keys for what is at hand, or with "" none. */
  prompt(what: "stall" | "chest" | "paint" | "lever" | "toy" | "held" | ""): void {
    for (const prompt of this.#prompts) prompt.hidden = prompt.dataset.for !== what;
  }

  /** Names what is changing the player's movement. */
  status(words: string[]): void {
    const text = words.join(" · ");
    if (element("status").textContent !== text) element("status").textContent = text;
  }

  markHit(head: boolean): void {
    const marker = element("hit");
    marker.className = head ? "head" : "body";
    marker.animate({ opacity: [1, 1, 0], scale: [1.4, 1, 1] }, 400);
  }

  flinch(): void {
    element("flinch").animate({ opacity: [1, 0] }, 450);
  }
}
