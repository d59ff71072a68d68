// What players write only ever goes into the page as `textContent`.

import type { Result } from "@gaitnet/sdk";
import { byId } from "../../playground/stage.js";

const excuses: Record<string, string> = {
  taken: "Somebody got there first",
  "not yours": "That is not yours",
  keyless: "The plaza does not know you yet: try again",
  "too many": "You have made all that you may here: put one away",
  cluttered: "This room has no space for more things",
  "no room": "There is no room for a block there",
  "no block": "Face the block",
  "too many solids": "You have built all that you may: knock a block down",
  "too fast": "Not so fast",
  "too far": "That is out of reach",
  blank: "There is nothing in that to show",
  "timed out": "No answer",
};

/** Shows a line of news for a moment. */
export function toast(text: string): void {
  Object.assign(byId("toast", HTMLElement), { textContent: text }).animate({ opacity: [1, 1, 1, 0] }, 3000);
}

/** Says why a command was not carried out, and resolves with whether it was. */
export async function report(sent: Promise<Result>): Promise<boolean> {
  const result = await sent;
  const reason = result.status === "refused" ? result.reason : result.status;
  if (reason !== "accepted" && reason !== "cancelled") toast(excuses[reason] ?? reason);
  return reason === "accepted";
}
