// Reloads the page when its room is on a new build.

import type { Disconnect } from "./disconnect.js";

/** A reload waits no longer for fresh scripts, since the seat's grace is running. */
const longestRefresh = 5000;

/** Reports whether a room refused this client for being another build. */
export function isNewBuild({ reason }: Disconnect): boolean {
  return reason === "game differs" || reason === "protocol differs" || reason === "level differs";
}

/** Loads the page again. A browser would check only the HTML, and might take the old scripts from its cache. */
export async function reloadPage(): Promise<void> {
  if (!("document" in globalThis)) return;
  const tagged = Array.from(document.querySelectorAll("script"), ({ src }) => src);
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  const stale = new Set([...tagged.filter(Boolean), ...loaded.filter((url) => /\.(m?js|css)(\?|$)/.test(url))]);
  const signal = AbortSignal.timeout(longestRefresh);
  const refresh = async (url: string) => (await fetch(url, { cache: "no-cache", mode: "no-cors", signal })).blob();
  await Promise.allSettled(Array.from(stale, refresh));
  location.reload();
}
