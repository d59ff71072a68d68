import { byId } from "../playground/dom.js";
import { type Cameras, modes } from "./cameras.js";
import type { Recording } from "./recording.js";
import type { Reel } from "./reel.js";
import type { Roster } from "./roster.js";
import { clock, write } from "./text.js";

const skipSeconds = 5;

/** The seek bar and the buttons, and the keys that do the same. */
export class Deck {
  readonly #recording: Recording;
  readonly #reel: Reel;
  readonly #cameras: Cameras;
  readonly #bar = byId("seek", HTMLInputElement);

  constructor(recording: Recording, reel: Reel, cameras: Cameras, roster: Roster) {
    this.#recording = recording;
    this.#reel = reel;
    this.#cameras = cameras;
    const { first, last, tickHz } = recording;
    this.#bar.max = String(last - first);
    this.#bar.oninput = () => reel.seek(first + this.#bar.valueAsNumber);
    write(byId("length", HTMLElement), clock((last - first) / tickHz));

    const keys = new Map([
      ["Shift+ArrowLeft", () => reel.seek(reel.tick - skipSeconds * tickHz)],
      ["Shift+ArrowRight", () => reel.seek(reel.tick + skipSeconds * tickHz)],
      ["Home", () => reel.seek(first)],
      ["End", () => reel.seek(last)],
      ["BracketLeft", () => roster.cycle(-1)],
      ["BracketRight", () => roster.cycle(1)],
    ]);
    const bind = (id: string, key: string, act: () => void) => {
      byId(id, HTMLButtonElement).onclick = act;
      keys.set(key, act);
    };
    bind("play", "Space", () => reel.toggle());
    bind("back", "ArrowLeft", () => reel.step(-1));
    bind("forward", "ArrowRight", () => reel.step(1));
    bind("slower", "ArrowDown", () => reel.changeSpeed(-1));
    bind("faster", "ArrowUp", () => reel.changeSpeed(1));
    for (const [i, mode] of modes.entries()) bind(mode, `Digit${i + 1}`, () => Object.assign(cameras, { mode }));

    addEventListener("keydown", (event) => {
      const act = keys.get(event.shiftKey ? `Shift+${event.code}` : event.code);
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
    // What is typed there is not for the deck, nor for the camera.
    byId("search", HTMLInputElement).onkeydown = (event) => event.stopPropagation();
  }

  /** Colours the bar from a tick on, as not to be trusted. */
  doubt(tick: number): void {
    this.#bar.style.setProperty("--doubted", this.#share(tick));
  }

  update(loading: boolean): void {
    const { playing, speed } = this.#reel;
    const tick = Math.floor(this.#reel.tick);
    const time = clock((tick - this.#recording.first) / this.#recording.tickHz);
    this.#bar.valueAsNumber = tick - this.#recording.first;
    this.#bar.ariaValueText = time;
    this.#bar.style.setProperty("--played", this.#share(tick));
    write(byId("time", HTMLElement), time);
    write(byId("tick", HTMLElement), String(tick));
    byId("loading", HTMLElement).hidden = !loading;
    write(byId("speed", HTMLElement), `${speed}×`);
    byId("play", HTMLElement).ariaLabel = playing ? "Pause" : "Play";
    for (const mode of modes) byId(mode, HTMLElement).ariaPressed = String(mode === this.#cameras.mode);
  }

  #share(tick: number): string {
    const { first, last } = this.#recording;
    return `${(100 * (tick - first)) / Math.max(last - first, 1)}%`;
  }
}
