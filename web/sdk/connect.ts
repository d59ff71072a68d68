import { Chooser } from "./chooser.js";
import { Connection } from "./connection.js";
import { Core, type CoreOptions } from "./core.js";
import type { Game } from "./game.js";
import type { SimulatedLink } from "./link.js";
import { compile, start } from "./runtime.js";
import { Session } from "./session.js";
import { type Dialer, type TransportKind, webSocket } from "./transport.js";
import { Disconnect, type DisconnectReason } from "./types.js";
import { webTransport } from "./webtransport.js";

/** What playing needs, with or without a server. URLs may be relative to the page. */
export interface PlayOptions {
  /** The game's WebAssembly, with Go's wasm_exec.js beside it. */
  wasm: string | URL;
  /** Whenever the room gives the player its character to move, `setPose` alone moves it. */
  ownPhysics?: boolean;
  /** Joins without predicting: the room steps with the input last held, and the player is drawn like anyone else. */
  thin?: boolean;
  /** Gives up on joining. By default that happens after a minute. */
  signal?: AbortSignal;
}

/** Where and how to connect. */
export interface ConnectOptions extends PlayOptions {
  /** Where the game's `server.Server` is mounted. */
  server: string | URL;
  /** Forces a transport. By default it is WebTransport where that works, and otherwise WebSocket. */
  transport?: TransportKind;
  /** A bad link to put in front of the real one. */
  link?: SimulatedLink;
}

/** What to play with no server. */
export interface OfflineOptions extends PlayOptions {
  /** A baked level, or where to fetch one. */
  level: string | URL | Uint8Array;
  /** The level's navmesh, or where to fetch it. Without one, or with an empty one, nobody finds paths. */
  navmesh?: string | URL | Uint8Array;
}

interface Invitation {
  levelHash: string;
  level: URL;
  webSocket: URL;
  /** Where to ask for a ticket, if the server offers WebTransport. */
  webTransport: URL | undefined;
}

/** A level, and the way to its room unless that is to run here. */
type Venue = Pick<CoreOptions, "baked" | "hash" | "navmesh"> & { dial?: Dialer; chooser?: Chooser };

/** Joins the room, and resolves once the player has spawned. It rejects with a {@link Disconnect}. */
export function connect<G extends Game = Game>(options: ConnectOptions): Promise<Connection<G>> {
  return join(options, "unreachable", "could not reach the server", async (signal) => {
    const { invitation, baked } = await download(resolve(options.server), signal);
    const chooser = new Chooser(ways(invitation, options.transport));
    return { baked, hash: invitation.levelHash, chooser, dial: options.link?.wrap(chooser.dial) ?? chooser.dial };
  });
}

/** Returns the transports to try, best first. */
function ways(invitation: Invitation, forced: TransportKind | undefined): Dialer[] {
  const ws = [webSocket(invitation.webSocket)];
  const wt = invitation.webTransport && "WebTransport" in globalThis ? [webTransport(invitation.webTransport)] : [];
  if (forced === undefined) return [...wt, ...ws];
  if (forced === "ws") return ws;
  if (forced !== "wt") throw new Error(`there is no transport "${forced}", only "wt" and "ws"`);
  if (wt.length > 0) return wt;
  throw new Error(`${invitation.webTransport ? "this browser or page" : "it"} does not offer WebTransport`);
}

/** Runs the game's room in this page, and joins it as {@link connect} would. A hidden tab pauses it. */
export function playOffline<G extends Game = Game>(options: OfflineOptions): Promise<Connection<G>> {
  return join(options, "load", "could not load the level", async (signal) => {
    const load = (from: OfflineOptions["level"]) =>
      from instanceof Uint8Array ? from : getBytes(resolve(from), signal);
    const [baked, navmesh] = await Promise.all([load(options.level), load(options.navmesh ?? new Uint8Array())]);
    return { baked, navmesh };
  });
}

async function join<G extends Game>(
  { wasm, ownPhysics, thin, signal = AbortSignal.timeout(60_000) }: PlayOptions,
  reasonIfMissing: DisconnectReason,
  messageIfMissing: string,
  findVenue: (signal: AbortSignal) => Promise<Venue>,
): Promise<Connection<G>> {
  const gaveUp = () => new Disconnect("aborted", "gave up before the room answered");
  const failWith = (reason: DisconnectReason, what: string) => (error: unknown) => {
    if (error instanceof Disconnect) throw error;
    if (signal.aborted) throw gaveUp();
    throw new Disconnect(reason, `${what}: ${error instanceof Error ? error.message : error}`);
  };

  const [module, { dial, chooser, ...venue }] = await Promise.all([
    compile(resolve(wasm), signal).catch(failWith("load", "could not load the game")),
    findVenue(signal).catch(failWith(reasonIfMissing, messageIfMissing)),
  ]);
  const core = await start(module)
    .then((call) => new Core(call, { ...venue, ownPhysics, thin }))
    .catch(failWith("load", "could not start the game"));

  let session: Session | undefined;
  const abort = () => session?.leave(gaveUp());
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    session = new Session(core, dial);
    return new Connection(core, session, await session.joined, chooser);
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
  return { invitation, baked: await getBytes(invitation.level, signal) };
}

async function getBytes(url: URL, signal: AbortSignal): Promise<Uint8Array> {
  return new Uint8Array(await (await get(url, signal)).arrayBuffer());
}

function parseInvitation(json: unknown, route: URL): Invitation {
  const { level_hash, level_url, websocket, webtransport } = (json ?? {}) as Record<string, unknown>;
  if (typeof level_hash !== "string" || typeof level_url !== "string" || typeof websocket !== "string") {
    throw new Error(`${route} did not answer like a Gait server`);
  }
  return {
    levelHash: level_hash,
    level: new URL(level_url, route),
    webSocket: new URL(websocket, route),
    webTransport: typeof webtransport === "string" ? new URL(webtransport, route) : undefined,
  };
}

async function get(url: URL, signal: AbortSignal): Promise<Response> {
  const response = await fetch(url, { signal });
  if (response.status === 503) throw new Disconnect("unavailable", (await response.text()).trim().slice(0, 200));
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response;
}
