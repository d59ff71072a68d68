import type { Disconnect } from "./disconnect.js";
import type { SimulatedLink } from "./link.js";
import type { TransportKind } from "./types.js";

/** What playing needs, with or without a server. */
export interface PlayOptions {
  /** The game's WebAssembly, with Go's wasm_exec.js beside it: a URL, which may be relative to the page, or in Node a path. */
  wasm: string | URL;
  /** Whenever the room gives the player its character to move, `setPose` alone moves it. */
  ownPhysics?: boolean;
  /** Joins without predicting: the room steps with the input last held, and the player is drawn like anyone else. */
  thin?: boolean;
  /** How far around the player a large level's chunks are held, from 64 to 4,096 m. The default is 256. */
  viewDistance?: number;
  /** Gives up on joining. By default that happens after a minute. */
  signal?: AbortSignal;
}

/** Where and how to connect. */
export interface ConnectOptions extends PlayOptions {
  /** Where the game's `server.Server` is mounted, which may be relative to the page. In a fleet, any node will do. */
  server: string | URL;
  /** The room's name; "main" by default. */
  room?: string;
  /** Joins only to watch, if the room allows that. `own` is then a camera that nobody sees, which input flies. */
  spectator?: boolean;
  /** From the game's backend, and good for one join. After a reload, the seat is resumed only if it names the same player. */
  token?: string | (() => string | Promise<string>);
  /** Forces a transport. By default it is WebTransport where that works, and otherwise WebSocket. */
  transport?: TransportKind;
  /** A bad link to put in front of the real one. */
  link?: SimulatedLink;
  /**
   * Called instead of reloading the page, when the stay has ended because the room is on a new build.
   * The seat is kept for the room's grace, and the first `connect` after `reload` takes it back.
   * Without a page, `reload` does nothing.
   */
  onNewBuild?: (reload: () => Promise<void>, why: Disconnect) => void;
}

/** What to play with no server. */
export interface OfflineOptions extends PlayOptions {
  /** A baked level, or its URL or path. */
  level: string | URL | Uint8Array;
  /** The level's navmesh, or its URL or path. Without one, or with an empty one, nobody finds paths. */
  navmesh?: string | URL | Uint8Array;
}
