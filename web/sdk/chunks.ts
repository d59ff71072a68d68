import type { Update } from "./core.js";
import type { Chunk } from "./level.js";
import { guarded, Listeners } from "./listeners.js";

/** The longest that one download may take. The client asks again sooner if it is slow. */
const patience = 60_000;

/** Downloads a chunk. `fresh` passes by any cache. */
export type Download = (hash: string, signal: AbortSignal, fresh: boolean) => Promise<Uint8Array>;
/** Gives the client a chunk, which is empty if it could not be had, and reports whether it was right. */
export type Deliver = (hash: string, data: Uint8Array) => boolean;

/** Fetches the chunks that the client asks for, and keeps those that are near the player. */
export class Chunks {
  readonly near = new Map<number, Chunk>();
  readonly added = new Listeners<[Chunk]>();
  readonly removed = new Listeners<[Chunk]>();
  readonly waitings = new Listeners<[boolean]>();
  waiting = false;

  readonly #download: Download;
  readonly #deliver: Deliver;
  readonly #downloads = new Set<AbortController>();
  /** Those whose last download went wrong, which a cache may have kept. */
  readonly #suspect = new Set<string>();
  #stopped = false;

  constructor(download: Download, deliver: Deliver) {
    this.#download = download;
    this.#deliver = deliver;
  }

  /** Takes in an update, and returns functions that tell the listeners what has gone and what has come. */
  learn({ chunks }: Update): { went(): void; came(): void } {
    const { fetch = [], went = [], came = [], waiting = this.waiting } = chunks ?? {};
    const gone = went.flatMap((index) => this.near.get(index) ?? []);
    const wasWaiting = this.waiting;
    for (const index of went) this.near.delete(index);
    for (const chunk of came) this.near.set(chunk.index, chunk);
    for (const hash of fetch) void this.#fetch(hash);
    this.waiting = waiting;
    return {
      went: () => {
        for (const chunk of gone) this.removed.tell(chunk);
      },
      came: () => {
        for (const chunk of came) this.added.tell(chunk);
        if (waiting !== wasWaiting) this.waitings.tell(waiting);
      },
    };
  }

  /** Drops the downloads that are under way, for good. */
  stop(): void {
    this.#stopped = true;
    for (const download of this.#downloads) download.abort();
  }

  async #fetch(hash: string): Promise<void> {
    const download = new AbortController();
    const timer = setTimeout(() => download.abort(), patience);
    this.#downloads.add(download);
    const data = await this.#download(hash, download.signal, this.#suspect.has(hash)).catch(() => new Uint8Array());
    this.#downloads.delete(download);
    clearTimeout(timer);
    if (this.#stopped) return;
    guarded(() => {
      if (this.#deliver(hash, data)) this.#suspect.delete(hash);
      else this.#suspect.add(hash);
    });
  }
}
