import type { Connection, Result, Trait, TraitName } from "../../sdk/index.js";
import { byId } from "../dom.js";
import type { Courtyard } from "./types.js";

const upgrades = ["no upgrade", "Sharp blade", "Keen eye", "Thick skin"];
const maxToasts = 3;

const element = (id: string) => byId(id, HTMLElement);

/** What the player is told of itself: its traits, its hits, and what the room refused. */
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
  prompt(what: "stall" | "chest" | "paint" | ""): void {
    for (const prompt of this.#prompts) prompt.hidden = prompt.dataset.for !== what;
  }

  /** Says why a command was not carried out. A cooldown is no news to someone who is clicking fast. */
  report(result: Result): void {
    if (result.status === "timed out") this.toast("No answer", "bad");
    else if (result.status === "refused" && result.reason !== "cooling down") this.toast(result.reason, "bad");
  }

  toast(text: string, tone: "good" | "bad"): void {
    const toasts = element("toasts");
    const toast = Object.assign(document.createElement("p"), { className: tone, textContent: text });
    toasts.append(toast);
    toast.animate({ opacity: [1, 1, 1, 1, 0] }, 2500).onfinish = () => toast.remove();
    if (toasts.childElementCount > maxToasts) toasts.firstElementChild?.remove();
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
