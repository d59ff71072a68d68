import { Connection, type Remote } from "./connection.js";
import { Core, type CoreOptions } from "./core.js";
import { Disconnect, type DisconnectReason } from "./disconnect.js";
import type { Game } from "./game.js";
import type { PlayOptions } from "./options.js";
import { compile, start } from "./runtime.js";
import { Session } from "./session.js";

/** A level, and the way to its room unless that is to run here. */
type RoomSource = Pick<CoreOptions, "baked" | "hash" | "seat" | "navmesh" | "spectator"> & { remote?: Remote };

/** How long a join may take, unless the game says. */
export const joinTimeout = 60_000;

/** Loads the game while the room is found, and resolves once the player has spawned there. */
export async function join<G extends Game>(
  { wasm, ownPhysics, thin, viewDistance, signal = AbortSignal.timeout(joinTimeout) }: PlayOptions,
  reasonIfMissing: DisconnectReason,
  messageIfMissing: string,
  findRoom: (signal: AbortSignal) => Promise<RoomSource>,
): Promise<Connection<G>> {
  const gaveUp = () =>
    Object.assign(new Disconnect("aborted", "gave up before the room answered"), { cause: signal.reason });
  const failWith = (reason: DisconnectReason, what: string) => (error: unknown) => {
    if (error instanceof Disconnect) throw error;
    if (signal.aborted) throw gaveUp();
    throw new Disconnect(reason, `${what}: ${error instanceof Error ? error.message : error}`);
  };

  // If either half fails, the other stops trying.
  const loading = new AbortController();
  const stopLoading = () => loading.abort();
  if (signal.aborted) stopLoading();
  signal.addEventListener("abort", stopLoading);
  const [module, { remote, ...source }] = await Promise.all([
    compile(wasm, loading.signal).catch(failWith("load", "could not load the game")),
    findRoom(loading.signal).catch(failWith(reasonIfMissing, messageIfMissing)),
  ]).finally(() => {
    stopLoading();
    signal.removeEventListener("abort", stopLoading);
  });
  const core = await start(module)
    .then((call) => new Core(call, { ...source, ownPhysics, thin, viewDistance }))
    .catch(failWith("load", "could not start the game"));

  let session: Session | undefined;
  const abort = () => session?.leave(gaveUp());
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    session = new Session(core, remote?.route);
    return new Connection(core, session, await session.joined, remote);
  } catch (error) {
    core.stop();
    return failWith("unreachable", "could not join")(error);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}
