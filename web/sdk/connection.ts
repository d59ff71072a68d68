import { checkInput, checkPose, checkTime } from "./checks.js";
import type { Core } from "./core.js";
import { Declared } from "./declared.js";
import type { Correction, MovementRecord } from "./diagnosis.js";
import { Disconnect } from "./disconnect.js";
import type { Entity, Game, Result } from "./game.js";
import { goalPayload } from "./goal.js";
import type { KeptSeat } from "./kept.js";
import type { Chunk, Level } from "./level.js";
import type { Listeners } from "./listeners.js";
import { MovementLogs } from "./logs.js";
import type { Route } from "./route.js";
import type { Session } from "./session.js";
import type { Solid } from "./solids.js";
import type {
  ConnectionState,
  Display,
  Frame,
  Goal,
  Hit,
  Input,
  MoveParams,
  OwnerPose,
  Plan,
  TransportKind,
  Vec3,
} from "./types.js";

/** What `Connection.on` can tell of, and what it passes to the listener. */
export interface Notices {
  /** An entity has appeared. All its traits can be read by then. */
  spawn: Entity;
  despawn: Entity;
  /** Comes about a round trip after it was applied, when the room has said why. */
  correction: Correction;
  state: ConnectionState;
  /** The room has changed level, and this step's frame is the first on the new one. */
  level: Level;
  /** `loading` has changed. */
  loading: boolean;
  /** A chunk of a large level has come near the player, or has been let go. On a change of level, all go first. */
  chunkAdded: Chunk;
  chunkRemoved: Chunk;
  /** A solid has appeared, moved or changed, or has gone. */
  solid: Solid;
  solidRemoved: Solid;
  /** The room has removed the part of the level that has this name, or has brought it back. */
  partRemoved: string;
  partRestored: string;
  /** `waiting` has changed. */
  waiting: boolean;
  /** The world has turned the character by so many radians. A frame's `own.turned` is the sum of these. */
  turn: number;
}

/**
 * What a connection has when its room is on a server.
 * @internal
 */
export interface Remote {
  route: Route;
  kept: KeptSeat;
  /** Joins the room to which the player has been transferred. */
  follow(signal: AbortSignal): Promise<unknown>;
}

/**
 * A player in a room, which `connect` or `playOffline` makes. `G` is the type that `gait types` wrote.
 *
 * What can be read changes, and listeners are called, only as the client steps: in `frame`, or on a
 * timer when frames are late. Each method that adds a listener returns a function that removes it.
 */
export class Connection<G extends Game = Game> extends Declared<G> {
  /** The game's name. */
  readonly game: G["name"];
  /** The room's name. Offline it is undefined. */
  readonly room: string | undefined;
  /** Resolves with the reason when the stay ends. It never rejects. */
  readonly ended: Promise<Disconnect>;

  readonly #core: Core;
  readonly #session: Session;
  readonly #remote: Remote | undefined;
  readonly #notices: { [K in keyof Notices]: Listeners<[Notices[K]]> };
  readonly #logs: MovementLogs;
  #lastFrame: Frame;
  /** Since the last frame. Timers step the client too. */
  #turned = 0;
  #display: Display;
  #params: MoveParams;

  /** @internal */
  constructor(core: Core, session: Session, first: Frame, remote?: Remote) {
    super(core, session, first.own.entity);
    this.#remote = remote;
    this.#core = core;
    this.#session = session;
    this.#lastFrame = first;
    this.#display = core.defaultDisplay;
    const { spawns, despawns, corrections } = session.world;
    this.#notices = {
      spawn: spawns,
      despawn: despawns,
      correction: corrections,
      state: session.states,
      turn: session.turns,
      level: session.levels.changes,
      loading: session.levels.loadings,
      chunkAdded: session.chunks.added,
      chunkRemoved: session.chunks.removed,
      solid: session.solids.changed,
      solidRemoved: session.solids.removed,
      partRemoved: session.solids.partsRemoved,
      partRestored: session.solids.partsRestored,
      waiting: session.chunks.waitings,
    };
    this.#logs = new MovementLogs((entity, on) => {
      if (!this.ending) core.logMovement(entity, on);
    });
    session.world.movements.add((record) => this.#logs.tell(record));
    session.turns.add((radians) => {
      this.#turned += radians;
    });
    this.game = core.game;
    this.room = remote?.route.invitation.room;
    this.#params = core.params();
    session.levels.changes.add(() => {
      this.#params = core.params();
    });
    this.ended = session.ended;
    if (remote) remote.kept.stay = session;
  }

  /** The level that frames are on, whose hash has been checked. */
  get level(): Level {
    return this.#session.levels.current ?? this.#core.firstLevel;
  }

  /** The room's movement parameters, which may change with the level. */
  get params(): Readonly<MoveParams> {
    return this.#params;
  }

  /** Set from when the room changes level until the player is on the new one. The last frame repeats meanwhile. */
  get loading(): boolean {
    return this.#session.levels.loading;
  }

  /** The chunks of a large level that are near the player, by index. */
  get chunks(): ReadonlyMap<number, Chunk> {
    return this.#session.chunks.near;
  }

  /** The solids to draw, by id. */
  get solids(): ReadonlyMap<number, Solid> {
    return this.#session.solids.all;
  }

  /** The names of the level's parts that are gone. */
  get removedParts(): ReadonlySet<string> {
    return this.#session.solids.goneParts;
  }

  /** Set while a chunk right beside the player has yet to come. The player is held meanwhile. */
  get waiting(): boolean {
    return this.#session.chunks.waiting;
  }

  /** Also holds the chunks around a place, such as a camera that has left the player. With none, it stops. */
  setViewpoint(at?: Vec3): void {
    if (!this.ending) this.#core.setViewpoint(at);
  }

  /** How the player is connected at the moment. */
  get state(): ConnectionState {
    return this.#session.state;
  }

  /** The transport in use, or while there is none, the last that was. Offline it is undefined. */
  get transport(): TransportKind | undefined {
    return this.#remote?.route.transport;
  }

  /** Why the stay ended, if it has. */
  get ending(): Disconnect | undefined {
    return this.#session.ending;
  }

  /** What `frame` last returned, or the frame in which the player spawned. */
  get lastFrame(): Frame<G> {
    return this.#lastFrame as Frame<G>;
  }

  /** The display settings in force. */
  get display(): Readonly<Display> {
    return this.#display;
  }

  /** Returns the seconds from the player's own tick in the last frame to another, for a clock. It is negative once that has passed. */
  secondsUntil(tick: number): number {
    return (tick - this.#lastFrame.own.tick) / this.params.tickHz;
  }

  /** Returns this connection with a game's types, if it is playing that game. It suits a page for several. */
  as<Other extends Game>(name: Other["name"]): Connection<Other> | undefined {
    return this.game === name ? (this as unknown as Connection<Other>) : undefined;
  }

  /** Changes some display settings. It throws on a bad value, and then changes nothing. */
  setDisplay(change: Partial<Display>): void {
    const next = structuredClone({ ...this.#display, ...change });
    this.#core.setDisplay(next);
    this.#display = next;
  }

  /** Says what the player does from `at` on. Pass each event's own `timeStamp`, so that short taps count. */
  setInput(at: number, input: Input): void {
    checkTime(at);
    checkInput(input);
    if (!this.ending) this.#core.setInput(at, input);
  }

  /**
   * Asks the room to walk the player to a goal, and resolves as `send` does once a path is found. The newest goal
   * wins, and any input but looking and running ends the walk. A room that does not allow it answers `unknown`.
   */
  moveTo(
    goal: Goal,
  ): Promise<Result<{ reply: Plan; refusal: "no navmesh" | "off-mesh" | "unreachable" | "cancelled" }>>;
  moveTo(goal: Goal): Promise<Result> {
    return this.#session.calls.send("move_to", goalPayload(goal));
  }

  /**
   * Moves the player's character while `own.owned` is set. Start again from `own` whenever its
   * `cut` changes: the room has moved the character, and a pose with an older one is ignored.
   */
  setPose(at: number, pose: OwnerPose): void {
    checkTime(at);
    checkPose(pose);
    if (!this.ending) this.#core.setPose(at, pose);
  }

  /** Steps, sends, and returns what to draw. Call it once a frame. After the end it repeats the last frame. */
  frame(now: number = performance.now()): Frame<G> {
    checkTime(now);
    this.#lastFrame = this.#session.advance(now) ?? this.#lastFrame;
    this.#lastFrame.own.turned = this.#turned;
    this.#turned = 0;
    return this.#lastFrame as Frame<G>;
  }

  /** Calls the listener with each notice of a kind. */
  on<K extends keyof Notices>(kind: K, listener: (notice: Notices[K]) => void): () => void {
    if (!Object.hasOwn(this.#notices, kind)) throw new RangeError(`there is no notice "${kind}"`);
    return this.#notices[kind].add(listener);
  }

  /** Calls the listener after each predicted step of the player's own character, or with each frame of another. */
  logMovement(entity: Entity, listener: (record: MovementRecord) => void): () => void {
    return this.#logs.add(entity, listener);
  }

  /** Returns the first wall or other character along a direction, as the last frame drew them. */
  ray(from: Vec3, direction: Vec3, reach: number): Hit | undefined {
    return this.#core.ray(from, direction, reach);
  }

  /**
   * Joins the room to which the game has sent the player, once the stay has ended as `transferred`. It closes
   * this connection, and resolves with a new one that has the same options and none of its listeners.
   */
  async follow(signal: AbortSignal = AbortSignal.timeout(60_000)): Promise<Connection<G>> {
    if (!this.#remote || this.ending?.reason !== "transferred") throw new Error("the player has not been transferred");
    this.close();
    try {
      return (await this.#remote.follow(signal)) as Connection<G>;
    } catch (error) {
      throw error instanceof Disconnect ? error : new Disconnect("unreachable", `could not follow: ${error}`);
    }
  }

  /**
   * Leaves the room, which frees the seat at once if the link is up, and frees the client. Leaving the page
   * keeps the seat for the room's grace instead. Afterwards `ray`, `setDisplay` and `level.cast` throw.
   */
  close(): void {
    this.#remote?.kept.forget();
    this.#session.leave();
    this.#core.stop();
  }
}
