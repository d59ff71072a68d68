import type { SimulatedLink } from "@gaitnet/sdk";
import { byId } from "./dom.js";

const sliderUnits = { rtt: "ms", jitter: "ms", loss: "%" };
const sliderNames = ["rtt", "jitter", "loss"] as const;

export const input = (id: string) => byId(id, HTMLInputElement);

/** Has a panel's sliders and presets shape a link, and its offline switch do without one. */
export function bindSliders(panel: HTMLElement, link: SimulatedLink): void {
  const presets = panel.querySelectorAll<HTMLButtonElement>("#presets button");
  const apply = () => {
    link.set({
      rtt: input("rtt").valueAsNumber,
      jitter: input("jitter").valueAsNumber,
      loss: input("loss").valueAsNumber / 100,
    });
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
  offerRejoin("offline");
  byId("link", HTMLFieldSetElement).disabled = input("offline").checked;
  // After a click the keys go back to the game. Someone using Tab keeps the focus.
  panel.addEventListener("pointerup", () =>
    setTimeout(() => {
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    }),
  );
  apply();
}

/** Makes a switch reload the page, with or without its name in the address. */
export function offerRejoin(name: string): void {
  const address = new URL(location.href);
  input(name).checked = address.searchParams.has(name);
  input(name).addEventListener("change", () => {
    if (input(name).checked) address.searchParams.set(name, "");
    else address.searchParams.delete(name);
    location.assign(address);
  });
}
