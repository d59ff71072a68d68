import { Connection } from "./connection.js";
import { Core, type CoreOptions } from "./core.js";
import { Disconnect, type DisconnectReason } from "./disconnect.js";
import type { Game } from "./game.js";
import { fromHex } from "./hex.js";
import { apply, ask, getBytes, routeOn } from "./invitation.js";
import { isNewBuild, KeptSeat, reloadPage } from "./reload.js";
import { Route, type RouteOptions } from "./route.js";
import { compile, start } from "./runtime.js";
import { Session } from "./session.js";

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
export interface ConnectOptions extends PlayOptions, RouteOptions {
  /** Where the game's `server.Server` is mounted. In a fleet, any node will do. */
  server: string | URL;
  /** The room's name; "main" by default. */
  room?: string;
  /** Joins only to watch, if the room allows that. `own` is then a camera that nobody sees, which input flies. */
  spectate?: boolean;
  /** From the game's backend, and good for one join. A function is not called when a kept seat is resumed instead. */
  token?: string | (() => string | Promise<string>);
  /**
   * Called instead of reloading the page, when the stay has ended because the room is on a new build.
   * The seat is kept for the room's grace, and the first `connect` after `reload` takes it back.
   */
  onNewBuild?: (reload: () => Promise<void>, why: Disconnect) => void;
}

/** What to play with no server. */
export interface OfflineOptions extends PlayOptions {
  /** A baked level, or where to fetch one. */
  level: string | URL | Uint8Array;
  /** The level's navmesh, or where to fetch it. Without one, or with an empty one, nobody finds paths. */
  navmesh?: string | URL | Uint8Array;
}

/** A level, and the way to its room unless that is to run here. */
type Venue = Pick<CoreOptions, "baked" | "hash" | "seat" | "navmesh" | "spectate"> & { route?: Route };

/** Joins a room, and resolves once the player has spawned. It rejects with a {@link Disconnect}. */
export async function connect<G extends Game = Game>(options: ConnectOptions): Promise<Connection<G>> {
  const { room, token, spectate, onNewBuild } = options;
  const server = resolve(options.server);
  const kept = new KeptSeat(server, room);
  let route: Route | undefined;
  const connection = await join<G>(options, "unreachable", "could not reach the server", async (signal) => {
    const invitation =
      (await kept.resume(signal)) ??
      (await apply(
        server,
        { room, spectator: spectate, token: typeof token === "function" ? await token() : token },
        signal,
      ));
    route = new Route(server, invitation, options);
    const baked = await getBytes(invitation.level, signal);
    return { baked, hash: invitation.levelHash, seat: fromHex(invitation.seat), spectate, route };
  });
  kept.forget();
  followers.set(connection, async (signal) => {
    const { host = server, seat } = route?.invitation ?? {};
    const onward = (await ask(routeOn(host, "join/follow"), signal, { seat })) as { room: string; token: string };
    return connect({ ...options, room: onward.room, token: onward.token, signal });
  });
  // Only a page that has played reloads, so one that comes back as the old build cannot loop.
  void connection.closed.then((why) => {
    if (!route || !isNewBuild(why)) return;
    const seatIsKept = kept.keep(route.invitation);
    if (onNewBuild) onNewBuild(reloadPage, why);
    else if (seatIsKept && "document" in globalThis) void reloadPage();
  });
  return connection;
}

const followers = new WeakMap<object, (signal: AbortSignal) => Promise<unknown>>();

/**
 * Joins the room to which the game has sent the player, once a stay has ended as `transferred`. It closes
 * the old connection, and resolves with a new one that has the same options and none of its listeners.
 */
export async function follow<G extends Game>(
  from: Connection<G>,
  signal = AbortSignal.timeout(60_000),
): Promise<Connection<G>> {
  const follower = followers.get(from);
  if (!follower || from.disconnect?.reason !== "transferred") throw new Error("the player has not been transferred");
  from.close();
  try {
    return (await follower(signal)) as Connection<G>;
  } catch (error) {
    throw error instanceof Disconnect ? error : new Disconnect("unreachable", `could not follow: ${error}`);
  }
}

/** An open room. */
export interface RoomListing {
  name: string;
  players: number;
  seats: number;
}

/** Returns the open rooms that a server lists, those of its fleet included, by name. */
export async function listRooms(server: string | URL, signal = AbortSignal.timeout(10_000)): Promise<RoomListing[]> {
  const rooms = await ask(routeOn(resolve(server), "rooms"), signal);
  if (!Array.isArray(rooms)) throw new Error(`${server} did not answer like a Gait server`);
  return rooms as RoomListing[];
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

  const [module, { route, ...venue }] = await Promise.all([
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
    session = new Session(core, route);
    return new Connection(core, session, await session.joined, route);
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
