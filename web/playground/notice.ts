// The card that stands in for the game while the player is not in a room.

import { type Connection, type Game, rejoin } from "@gaitnet/sdk";
import { byId } from "./dom.js";

/** A room that moves to another server is back sooner than this, and is no news. */
const briefGap = 1000;

/** Hides the rest of the page too, as all that it shows is out of date. */
export function showNotice(title: string, text = ""): void {
  byId("notice-title", HTMLElement).textContent = title;
  byId("notice-text", HTMLElement).textContent = text;
  byId("notice", HTMLElement).hidden = false;
  document.body.classList.add("away");
}

export function hideNotice(): void {
  byId("notice", HTMLElement).hidden = true;
  document.body.classList.remove("away");
}

/** Shows a notice while the connection is trying to get its seat back, or the player is held for a chunk. */
export function announceGaps<G extends Game>(connection: Connection<G>): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  connection.on("state", (state) => {
    clearTimeout(timer);
    if (state === "reconnecting") timer = setTimeout(showNotice, briefGap, "Connection lost", "Reconnecting…");
    else if (state === "connected") hideNotice();
  });
  let slow: ReturnType<typeof setTimeout> | undefined;
  const onWaiting = (waiting: boolean) => {
    clearTimeout(slow);
    const announce = () => {
      if (connection.state === "connected") showNotice("Loading", "Waiting for this part of the level…");
    };
    if (waiting) slow = setTimeout(announce, briefGap);
    else if (connection.state === "connected") hideNotice();
  };
  connection.on("waiting", onWaiting);
  if (connection.waiting) onWaiting(true);
}

/** Says why the stay ended or never began, and joins again where that is right. */
export function announceEnd(why: unknown): Promise<void> {
  document.exitPointerLock?.();
  return rejoin(why, ".", ({ title, text, rejoining }) => {
    showNotice(title, text);
    byId("rejoin", HTMLElement).hidden = rejoining;
  });
}
