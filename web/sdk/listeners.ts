/** Calls the game's code. What that throws is reported like any uncaught error, and stops nothing else. */
export function guarded(run: () => void): void {
  try {
    run();
  } catch (error) {
    (globalThis.reportError ?? console.error)(error);
  }
}

/** Functions that wait for news of one kind. */
export class Listeners<Args extends unknown[]> {
  // Replaced rather than changed, so that a listener may add or remove others.
  #listeners: readonly { call: (...args: Args) => void }[] = [];

  /** Returns a function that removes the listener. */
  add(call: (...args: Args) => void): () => void {
    const added = { call };
    this.#listeners = [...this.#listeners, added];
    return () => {
      this.#listeners = this.#listeners.filter((listener) => listener !== added);
    };
  }

  tell(...args: Args): void {
    for (const { call } of this.#listeners) guarded(() => call(...args));
  }
}
