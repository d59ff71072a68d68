import type { Member } from "./stretch.js";

/** Makes an element. Strings go in as text, so a player's name is never markup. */
export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Sets an element's text, unless it has it, which would undo a selection. */
export function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function titleOf({ entity, kind, name }: Member): string {
  if (kind === "room") return "The room";
  return name || `${{ player: "Player", npc: "NPC", prop: "Prop", body: "Body", other: "Entity" }[kind]} ${entity}`;
}

/** Returns a time such as 1:05.25. */
export function clock(seconds: number): string {
  const hundredths = Math.floor(seconds * 100 + 1e-6);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}
