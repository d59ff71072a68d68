import type { Core } from "./core.js";
import type {
  Change,
  Entity,
  Game,
  OwnerTraitName,
  Result,
  SendArguments,
  SendOptions,
  Trait,
  TraitName,
} from "./game.js";
import type { Session } from "./session.js";
import type { Sound } from "./types.js";

/** The part of a `Connection` that the game declared: its traits, events, controls and commands. */
export class Declared<G extends Game> {
  /** The player's own entity, for its whole stay. */
  readonly self: Entity;

  readonly #core: Core;
  readonly #session: Session;

  /** @internal */
  constructor(core: Core, session: Session, self: Entity) {
    this.#core = core;
    this.#session = session;
    this.self = self;
  }

  /** Every entity that the player knows of. */
  get entities(): ReadonlySet<Entity> {
    return this.#session.world.entities;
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
    const { number, settable } = this.#session.world.trait(trait).declaration;
    if (!settable) throw new TypeError(`trait "${trait}" is not the owner's to write`);
    if (!this.#session.ending) this.#core.write(number, value);
  }

  /** Calls the listener whenever a trait appears, changes or goes on any entity. */
  watch<N extends TraitName<G>>(trait: N, listener: (change: Change<Trait<G, N>>) => void): () => void {
    return this.#session.world.trait(trait).watchers.add(listener);
  }

  /** Calls the listener with each event or effect of a name. `on` is the character that it is about, or 0. */
  listen<N extends keyof G["events"] & string>(
    event: N,
    listener: (payload: G["events"][N]["payload"], on: Entity) => void,
  ): () => void {
    return this.hear(event, (payload, on) => listener(payload, on));
  }

  /** Is `listen` with the place that each came from, if it has one. That is coarse for a character that is hidden. */
  hear<N extends keyof G["events"] & string>(
    event: N,
    listener: (payload: G["events"][N]["payload"], on: Entity, sound: Sound | undefined) => void,
  ): () => void {
    return this.#session.world.event(event).add(listener);
  }

  /**
   * Sets some of the game's own input fields, as of the last `setInput`. They hold until they are set again.
   * A value that does not fit is dropped, and reported as an uncaught error.
   */
  setControls<N extends keyof G["controls"] & string>(name: N, value: G["controls"][N]["value"]): void {
    const controls = this.#core.declarations.find((d) => d.kind === "controls" && d.name === name);
    if (!controls) throw new RangeError(`the game has no controls "${name}"`);
    if (!this.#session.ending) this.#core.setControls(controls.number, value);
  }

  /** Sends a command, which runs at most once, even across a reconnect. It resolves with one result, and never rejects. */
  send<N extends keyof G["commands"] & string>(
    command: N,
    ...rest: SendArguments<G["commands"][N]>
  ): Promise<Result<G["commands"][N]>>;
  send(command: string, payload?: unknown, options?: SendOptions): Promise<Result> {
    return this.#session.calls.send(command, payload, options);
  }
}
