// The server makes the inspector's pages. This keeps one up to date, by fetching it again.

import { byId } from "../playground/dom.js";

const pause = 500;

/** Changes a node in place, so that a click, a selection or a scroll bar in it is not disturbed. */
function patch(old: ChildNode, next: Node): void {
  if (old.nodeName !== next.nodeName) {
    old.replaceWith(next);
  } else if (old instanceof Element && next instanceof Element) {
    for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    const [olds, nexts] = [[...old.childNodes], [...next.childNodes]];
    for (const [i, child] of olds.entries()) {
      if (nexts[i]) patch(child, nexts[i]);
      else child.remove();
    }
    old.append(...nexts.slice(olds.length));
  } else if (old.nodeValue !== next.nodeValue) {
    old.nodeValue = next.nodeValue;
  }
}

async function refresh(): Promise<void> {
  const response = await fetch(location.href, { signal: AbortSignal.timeout(10_000) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) {
    const next = page.getElementById(part.id);
    if (!next) throw new Error(`The server answered ${response.status}.`);
    if (live.checked) patch(part, next);
  }
}

const [live, trouble] = [byId("live", HTMLInputElement), byId("trouble", HTMLElement)];
for (;;) {
  await new Promise((resume) => setTimeout(resume, pause));
  if (document.hidden || !live.checked) continue;
  trouble.textContent = await refresh().then(
    () => "",
    (error: unknown) =>
      error instanceof Error && error.name === "Error" ? error.message : "The server does not answer.",
  );
}
