import type { Chooser } from "./chooser.js";
import type { Core } from "./core.js";
import type {
  Change,
  Entity,
  Game,
  MoveTo,
  OwnerTraitName,
  Result,
  SendArguments,
  SendOptions,
  Trait,
  TraitName,
} from "./game.js";
import type { Listeners } from "./listeners.js";
import type { Session } from "./session.js";
import type { TransportKind } from "./transport.js";
import type {
  ConnectionState,
  Correction,
  Disconnect,
  Display,
  Frame,
  Goal,
  Hit,
  Input,
  Level,
  MoveParams,
  Pose,
  Vec3,
} from "./types.js";

/** What `Connection.on` can tell of, and what it passes to the listener. */
export interface Notices {
  /** An entity has appeared. All its traits can be read by then. */
  spawn: Entity;
  despawn: Entity;
  correction: Correction;
  state: ConnectionState;
  /** The world has turned the character by so many radians. A frame's `own.turned` is the sum of these. */
  turn: number;
}

/**
 * A player in a room, which `connect` or `playOffline` makes. `G` is the type that `gait types` wrote.
 *
 * What can be read changes, and listeners are called, only as the client steps: in `frame`, or on a
 * timer when frames are late. Each method that adds a listener returns a function that removes it.
 */
export class Connection<G extends Game = Game> {
  /** The game's name. */
  readonly game: G["name"];
  /** The player's own entity, for its whole stay. */
  readonly self: Entity;
  /** The level, whose hash has been checked. */
  readonly level: Level;
  /** The room's movement parameters. */
  readonly params: MoveParams;
  /** Resolves with the reason when the stay ends. It never rejects. */
  readonly closed: Promise<Disconnect>;

  readonly #core: Core;
  readonly #session: Session;
  readonly #chooser: Chooser | undefined;
  readonly #notices: { [K in keyof Notices]: Listeners<[Notices[K]]> };
  readonly #leave = () => this.close();
  #lastFrame: Frame;
  /** Since the last frame. Timers step the client too. */
  #turned = 0;
  #display: Display;

  constructor(core: Core, session: Session, first: Frame, chooser?: Chooser) {
    this.#chooser = chooser;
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
    };
    session.turns.add((radians) => {
      this.#turned += radians;
    });
    this.game = core.declarations.name;
    this.self = first.own.entity;
    this.level = core.level;
    this.params = core.params();
    this.closed = session.ended;
    globalThis.addEventListener?.("pagehide", this.#leave);
    // Or the page would hold on to every stay that the room has ended.
    void session.ended.then(() => globalThis.removeEventListener?.("pagehide", this.#leave));
  }

  /** How the player is connected at the moment. */
  get state(): ConnectionState {
    return this.#session.state;
  }

  /** The transport in use, or while there is none, the last that was. Offline it is undefined. */
  get transport(): TransportKind | undefined {
    return this.#chooser?.kind;
  }

  /** Why the stay ended, if it has. */
  get disconnect(): Disconnect | undefined {
    return this.#session.disconnect;
  }

  /** What `frame` last returned, or the frame in which the player spawned. */
  get lastFrame(): Frame<G> {
    return this.#lastFrame as Frame<G>;
  }

  /** The display settings in force. */
  get display(): Readonly<Display> {
    return this.#display;
  }

  /** Every entity that the player knows of. */
  get entities(): ReadonlySet<Entity> {
    return this.#session.world.entities;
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
    checkFinite("an input's move, yaw and pitch", input.move.x, input.move.z, input.yaw, input.pitch);
    if ((input.buttons & 0xffff) !== input.buttons) throw new RangeError("an input's buttons must fit in 16 bits");
    if (!this.disconnect) this.#core.setInput(at, input);
  }

  /**
   * Sets some of the game's own input fields, as of the last `setInput`. They hold until they are set again.
   * A value that does not fit is dropped, and reported as an uncaught error.
   */
  setControls<N extends keyof G["controls"] & string>(name: N, value: G["controls"][N]["value"]): void {
    const index = this.#core.declarations.controls.indexOf(name);
    if (index < 0) throw new RangeError(`the game has no controls "${name}"`);
    if (!this.disconnect) this.#core.setControls(index, value);
  }

  /**
   * Asks the room to walk the player to a goal, and resolves as `send` does once a path is found. The newest goal
   * wins, and any input but looking and running ends the walk. A room that does not allow it answers `unknown`.
   */
  moveTo({ to: { x, y, z }, run = false, closest = false }: Goal): Promise<Result<MoveTo>> {
    return this.#session.calls.send("move_to", { to: { x, y, z }, run, closest }) as Promise<Result<MoveTo>>;
  }

  /**
   * Moves the player's character while `own.owned` is set. Start again from `own` whenever its
   * `cut` changes: the room has moved the character, and a pose with an older one is ignored.
   */
  setPose(at: number, pose: Pose): void {
    const { position, yaw, pitch, cut } = pose;
    checkTime(at);
    checkFinite("a pose's position, yaw and pitch", position.x, position.y, position.z, yaw, pitch);
    if ((cut & 0xff) !== cut) throw new RangeError("a pose's cut must be that of the frame's own character");
    if (!this.disconnect) this.#core.setPose(at, pose);
  }

  /** Steps, sends, and returns what to draw. Call it once a frame. After the end it repeats the last frame. */
  frame(now: number = performance.now()): Frame<G> {
    checkTime(now);
    this.#lastFrame = this.#session.advance(now) ?? this.#lastFrame;
    this.#lastFrame.own.turned = this.#turned;
    this.#turned = 0;
    return this.#lastFrame as Frame<G>;
  }

  /** Returns an entity's trait, by default the player's own, if it has one that the player may see. */
  get<N extends TraitName<G>>(trait: N, entity: Entity = this.self): Readonly<Trait<G, N>> | undefined {
    return this.#session.world.trait(trait).get(entity) as Readonly<Trait<G, N>> | undefined;
  }

  /** Returns each entity that has a trait, in order, with its value. */
  all<N extends TraitName<G>>(trait: N): [Entity, Readonly<Trait<G, N>>][] {
    const copy = this.#session.world.trait(trait);
    const entities = [...copy.settled.keys()].sort((a, b) => a - b);
    return entities.map((entity) => [entity, copy.get(entity) as Readonly<Trait<G, N>>]);
  }

  /**
   * Changes a trait that the player writes, from the next frame on. Call it as often as you like: the newest
   * value is sent when the rate allows. One that does not fit is dropped, and reported as an uncaught error.
   */
  set<N extends OwnerTraitName<G>>(trait: N, value: Trait<G, N>): void {
    const { index, writable } = this.#session.world.trait(trait);
    if (!writable) throw new TypeError(`trait "${trait}" is not the owner's to write`);
    if (!this.disconnect) this.#core.write(index, value);
  }

  /** Calls the listener whenever a trait appears, changes or goes on any entity. */
  watch<N extends TraitName<G>>(trait: N, listener: (change: Change<Trait<G, N>>) => void): () => void {
    return this.#session.world.trait(trait).watchers.add(listener);
  }

  /** Calls the listener with each event or effect of a name. `on` is an effect's character, and 0 for an event. */
  listen<N extends keyof G["events"] & string>(
    event: N,
    listener: (payload: G["events"][N]["payload"], on: Entity) => void,
  ): () => void {
    return this.#session.world.event(event).add(listener);
  }

  /** Calls the listener with each notice of a kind. */
  on<K extends keyof Notices>(kind: K, listener: (notice: Notices[K]) => void): () => void {
    if (!Object.hasOwn(this.#notices, kind)) throw new RangeError(`there is no notice "${kind}"`);
    return this.#notices[kind].add(listener);
  }

  /** Sends a command, which runs at most once, even across a reconnect. It resolves with one result, and never rejects. */
  send<N extends keyof G["commands"] & string>(
    command: N,
    ...rest: SendArguments<G["commands"][N]>
  ): Promise<Result<G["commands"][N]>>;
  send(command: string, payload?: unknown, options?: SendOptions): Promise<Result> {
    return this.#session.calls.send(command, payload, options);
  }

  /** Returns the first wall or other character along a direction, as the last frame drew them. */
  ray(from: Vec3, direction: Vec3, reach: number): Hit | undefined {
    return this.#core.ray(from, direction, reach);
  }

  /** Leaves the room, which frees the seat at once, and frees the client. Leaving the page does it too. */
  close(): void {
    this.#session.leave();
    this.#core.stop();
  }
}

function checkFinite(what: string, ...numbers: number[]): void {
  if (!numbers.every(Number.isFinite)) throw new RangeError(`${what} must be finite numbers`);
}

/** A date is far past this, and would stall the client for good. */
const latestTime = 1e12;

function checkTime(time: number): void {
  if (!(Math.abs(time) < latestTime)) throw new RangeError(`a time must come from performance.now(), not be ${time}`);
}
