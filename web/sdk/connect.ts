import { Connection } from "./connection.js";
import { Core } from "./core.js";
import type { SimulatedLink } from "./link.js";
import { compile, start } from "./runtime.js";
import { Session } from "./session.js";
import { webSocket } from "./transport.js";
import { Disconnect } from "./types.js";

/** Where and how to connect. URLs may be relative to the page. */
export interface ConnectOptions {
  /** Where the game's `server.Server` is mounted. */
  server: string | URL;
  /** The game's WebAssembly, with Go's wasm_exec.js beside it. */
  wasm: string | URL;
  /** A bad link to put in front of the real one. */
  link?: SimulatedLink;
  /** Gives up on connecting. By default that happens after a minute. */
  signal?: AbortSignal;
}

interface Invitation {
  levelHash: string;
  level: URL;
  webSocket: URL;
}

/** Joins the room, and resolves once the player has spawned. It rejects with a {@link Disconnect}. */
export async function connect(options: ConnectOptions): Promise<Connection> {
  const signal = options.signal ?? AbortSignal.timeout(60_000);
  const gaveUp = () => new Disconnect("aborted", "gave up before the room answered");
  const failWith = (reason: string, what: string) => (error: unknown) => {
    if (error instanceof Disconnect) throw error;
    if (signal.aborted) throw gaveUp();
    throw new Disconnect(reason, `${what}: ${error instanceof Error ? error.message : error}`);
  };

  const [module, { invitation, baked }] = await Promise.all([
    compile(resolve(options.wasm), signal).catch(failWith("load", "could not load the game")),
    download(resolve(options.server), signal).catch(failWith("unreachable", "could not reach the server")),
  ]);
  const core = await start(module)
    .then((call) => new Core(call, baked, invitation.levelHash))
    .catch(failWith("load", "could not start the game"));

  const dial = webSocket(invitation.webSocket);
  let session: Session | undefined;
  const abort = () => session?.end(gaveUp());
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    session = new Session(core, options.link?.wrap(dial) ?? dial);
    return new Connection(core, session, await session.joined);
  } catch (error) {
    core.stop();
    return failWith("unreachable", "could not join")(error);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

function resolve(url: string | URL): URL {
  return new URL(url, globalThis.location?.href);
}

async function download(server: URL, signal: AbortSignal): Promise<{ invitation: Invitation; baked: Uint8Array }> {
  const route = new URL(server.pathname.replace(/\/?$/, "/join"), server);
  const invitation = parseInvitation(await (await get(route, signal)).json(), route);
  const baked = new Uint8Array(await (await get(invitation.level, signal)).arrayBuffer());
  return { invitation, baked };
}

function parseInvitation(json: unknown, route: URL): Invitation {
  const { level_hash, level_url, websocket } = (json ?? {}) as Record<string, unknown>;
  if (typeof level_hash !== "string" || typeof level_url !== "string" || typeof websocket !== "string") {
    throw new Error(`${route} did not answer like a Gait server`);
  }
  return { levelHash: level_hash, level: new URL(level_url, route), webSocket: new URL(websocket, route) };
}

async function get(url: URL, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (response.status === 503) throw new Disconnect("unavailable", (await response.text()).trim().slice(0, 200));
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}
