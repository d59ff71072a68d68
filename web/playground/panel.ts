import type { Connection, SimulatedLink } from "../sdk/index.js";
import { byId } from "./dom.js";

const sliderUnits = { rtt: "ms", jitter: "ms", loss: "%" };
const sliderNames = ["rtt", "jitter", "loss"] as const;

const input = (id: string) => byId(id, HTMLInputElement);

/** The sliders and switches. */
export class Panel {
  readonly #ghost = input("ghost");

  constructor(link: SimulatedLink, connection: Connection) {
    const panel = byId("panel", HTMLDetailsElement);
    const presets = panel.querySelectorAll<HTMLButtonElement>("#presets button");
    const apply = () => {
      link.set({
        rtt: input("rtt").valueAsNumber,
        jitter: input("jitter").valueAsNumber,
        loss: input("loss").valueAsNumber / 100,
      });
      connection.setDisplay({ prediction: input("prediction").checked, interpolation: input("interpolation").checked });
      for (const name of sliderNames) {
        byId(`${name}-value`, HTMLOutputElement).value = `${input(name).value} ${sliderUnits[name]}`;
      }
      for (const preset of presets) {
        preset.ariaPressed = String(sliderNames.every((name) => preset.dataset[name] === input(name).value));
      }
    };

    panel.addEventListener("input", apply);
    for (const preset of presets) {
      preset.addEventListener("click", () => {
        for (const name of sliderNames) input(name).value = preset.dataset[name] ?? "0";
        apply();
      });
    }
    this.#offerOffline(connection.state === "offline");
    // After a click the keys go back to the game. Someone using Tab keeps the focus.
    panel.addEventListener("pointerup", () =>
      setTimeout(() => {
        if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
      }),
    );
    apply();
  }

  #offerOffline(offline: boolean): void {
    byId("link", HTMLFieldSetElement).disabled = input("offline").checked = offline;
    input("offline").addEventListener("change", () => {
      const address = new URL(location.href);
      if (offline) address.searchParams.delete("offline");
      else address.searchParams.set("offline", "");
      location.assign(address);
    });
  }

  /** Whether to draw the room's newest poses. */
  get showGhosts(): boolean {
    return this.#ghost.checked;
  }
}
