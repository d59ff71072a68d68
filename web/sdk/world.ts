import type { Correction } from "./diagnosis.js";
import type { Change, Entity } from "./game.js";
import { guarded, Listeners } from "./listeners.js";
import type { Sound } from "./types.js";
import type { Declaration, News } from "./values.js";

/** One trait, on every entity that has it. */
class TraitCopy {
  /** The values of the newest snapshot. */
  readonly settled = new Map<Entity, unknown>();
  /** This frame's values, for the entities that are between two snapshots. */
  readonly gliding = new Map<Entity, unknown>();
  readonly watchers = new Listeners<[Change<unknown>]>();

  constructor(readonly declaration: Declaration) {}

  get(entity: Entity): unknown {
    return this.gliding.get(entity) ?? this.settled.get(entity);
  }
}

/** A copy of what the Go client knows, so that reading it costs no call. */
export class World {
  readonly entities = new Set<Entity>();
  readonly spawns = new Listeners<[Entity]>();
  readonly despawns = new Listeners<[Entity]>();
  readonly corrections = new Listeners<[Correction]>();
  readonly movements = new Listeners<[News["movements"][number]]>();
  readonly #traits = new Map<string, TraitCopy>();
  readonly #events = new Map<string, Listeners<[unknown, Entity, Sound | undefined]>>();
  /** Calls of listeners, which wait for `announce`. */
  readonly #unannounced: (() => void)[] = [];

  constructor(declarations: readonly Declaration[]) {
    for (const declaration of declarations) {
      if (declaration.kind === "trait") this.#traits.set(declaration.name, new TraitCopy(declaration));
      if (declaration.kind === "event") this.#events.set(declaration.name, new Listeners());
    }
  }

  trait(name: string): TraitCopy {
    return named(this.#traits, "trait", name);
  }

  event(name: string): Listeners<[unknown, Entity, Sound | undefined]> {
    return named(this.#events, "event", name);
  }

  /** Takes in one update's news. Nobody is told until `announce`, when all of it can be read. */
  learn({ notices, glides, corrections, movements, errors }: News): void {
    const later = this.#unannounced;
    for (const notice of notices) later.push(this.#requestSeat(notice));
    for (const trait of this.#traits.values()) trait.gliding.clear();
    for (const { name = "", entity, value } of glides) this.trait(name).gliding.set(entity, value);
    for (const correction of corrections) later.push(() => this.corrections.tell(correction));
    for (const movement of movements) later.push(() => this.movements.tell(movement));
    for (const message of errors) {
      later.push(() => {
        throw new RangeError(message);
      });
    }
  }

  announce(): void {
    for (const tell of this.#unannounced.splice(0)) guarded(tell);
  }

  /** Changes the copy, and returns a function that tells the listeners. */
  #requestSeat({ kind, entity, name = "", value, sound }: News["notices"][number]): () => void {
    switch (kind) {
      case "spawn":
        this.entities.add(entity);
        return () => this.spawns.tell(entity);
      case "despawn":
        this.entities.delete(entity);
        return () => this.despawns.tell(entity);
      case "event":
        return () => this.event(name).tell(value, entity, sound);
      default: {
        const { settled, watchers } = this.trait(name);
        const before = settled.get(entity);
        if (kind === "remove") settled.delete(entity);
        else settled.set(entity, value);
        return () => watchers.tell({ entity, before, after: value });
      }
    }
  }
}

function named<T>(all: ReadonlyMap<string, T>, kind: string, name: string): T {
  const found = all.get(name);
  if (found) return found;
  throw new RangeError(`the game has no ${kind} "${name}"; it has: ${[...all.keys()].join(", ") || "none"}`);
}
