import { namedDisconnect } from "./disconnect.js";
import { Unavailable } from "./retry.js";

const passingStatuses = [429, 502, 503, 504];

/** Returns the body of an answer. A Gait server's refusal is a `Disconnect`. */
export async function request(url: URL, init: RequestInit): Promise<Uint8Array<ArrayBuffer>> {
  let response: Response;
  let body: Uint8Array<ArrayBuffer>;
  try {
    response = await fetch(url, init);
    body = new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    // From another origin, this is all that a page sees of a proxy's 502.
    if (!(error instanceof TypeError) || !/^https?:$/.test(url.protocol)) throw error;
    const { code } = (error.cause ?? {}) as { code?: string };
    throw new Unavailable(error.message, undefined, code === "ECONNREFUSED" || code === "ENOTFOUND");
  }
  if (!response.ok) throw failure(url, response, readJSON(body) as Record<string, unknown>);
  return body;
}

/** Returns an empty object for what is not JSON. */
export function readJSON(body: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body)) ?? {};
  } catch {
    return {};
  }
}

function failure(url: URL, { status, headers }: Response, { reason, detail }: Record<string, unknown>): Error {
  const seconds = Number(headers.get("Retry-After"));
  const wait = seconds > 0 ? seconds * 1000 : undefined;
  if (typeof reason === "string") {
    return namedDisconnect(reason, typeof detail === "string" && detail ? `${reason}: ${detail}` : reason, wait);
  }
  const message = `${url} answered ${status}`;
  return passingStatuses.includes(status) ? new Unavailable(message, wait) : new Error(message);
}
