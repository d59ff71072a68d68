import type { Connection, SimulatedLink } from "@gaitnet/sdk";
import type { Group } from "three";
import { byId } from "./dom.js";
import { fetchNavmesh } from "./navmesh.js";
import { bindSliders, input, offerRejoin } from "./sliders.js";
import { toast } from "./toast.js";

/** The sliders and switches. */
export class Panel {
  readonly #ghost = input("ghost");
  readonly #wallHack = input("wallhack");

  constructor(link: SimulatedLink, connection: Connection, props: Group) {
    const panel = byId("panel", HTMLDetailsElement);
    const apply = () =>
      connection.setDisplay({ prediction: input("prediction").checked, interpolation: input("interpolation").checked });
    panel.addEventListener("input", apply);
    bindSliders(panel, link);
    offerRejoin("thin");
    this.#offerNavmesh(props);
    if (input("thin").checked) Object.assign(input("prediction"), { checked: false, disabled: true });
    apply();
  }

  /** Fetches the navmesh when it is first asked for, since a large level's is a large download. */
  #offerNavmesh(into: Group): void {
    const toggle = input("navmesh");
    let loading: Promise<Group | undefined> | undefined;
    toggle.addEventListener("change", async () => {
      loading ??= fetchNavmesh("navmesh.json");
      const picture = await loading;
      if (!picture) {
        toggle.checked = false;
        toast("This room has no navmesh", "bad");
      } else if (toggle.checked) into.add(picture);
      else picture.removeFromParent();
    });
  }

  /** Whether to draw the room's newest poses. */
  get showGhosts(): boolean {
    return this.#ghost.checked;
  }

  /** Whether to draw through walls. */
  get wallHack(): boolean {
    return this.#wallHack.checked;
  }
}
