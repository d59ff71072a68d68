// A page with just enough in it for the tests of Devices.

import { setMaxListeners } from "node:events";
import type { DevicesOptions } from "./bindings.js";
import { Devices, type DevicesTarget } from "./devices.js";
import type { Input } from "./types.js";

// Node takes one signal that ends many listeners for a leak.
setMaxListeners(100);

class Node extends EventTarget {
  readonly style = {};
  className = "";
  textContent = "";
  hidden = false;
  removed = false;
  captured = false;
  append(): void {}
  remove(): void {
    this.removed = true;
  }
  setPointerCapture(): void {
    this.captured = true;
  }
  hasPointerCapture(): boolean {
    return this.captured;
  }
  getBoundingClientRect() {
    return { left: 0, top: 0, width: 200, height: 200 };
  }
}

export function fire(target: EventTarget, type: string, at = 0, fields: object = {}): Event {
  const event = Object.assign(new Event(type, { cancelable: true }), fields);
  target.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: at }));
  return event;
}

export function rig(
  world: Omit<DevicesTarget, "setInput"> = {},
  options: DevicesOptions = {},
  coarse = false,
  platform = "Win32",
) {
  const nodes: Node[] = [];
  const pads: object[] = [];
  const frames: ((now: number) => void)[] = [];
  const defaultView = Object.assign(new EventTarget(), {
    navigator: { platform, getGamepads: () => [null, ...pads] },
    matchMedia: () => ({ matches: coarse }),
    requestAnimationFrame: (callback: (now: number) => void) => frames.push(callback),
  });
  const createElement = () => nodes[nodes.push(new Node()) - 1];
  const page = Object.assign(new EventTarget(), { defaultView, body: new Node(), createElement });
  const element = Object.assign(new Node(), { ownerDocument: page }) as unknown as HTMLElement;
  const inputs: (Input & { at: number })[] = [];
  const setInput = (at: number, input: Input) => inputs.push({ at, ...input });
  return {
    page,
    element,
    inputs,
    pads,
    devices: new Devices(element, { ...world, setInput }, options),
    key: (type: string, code: string, at = 0, extra = {}) => fire(page, type, at, { code, ...extra }),
    /** In hundredths. */
    move: () => [inputs.at(-1)?.move.x, inputs.at(-1)?.move.z].map((n) => Math.round(100 * Number(n)) + 0),
    /** Runs an animation frame, and returns how many were waiting for it. */
    frame: (now: number) => frames.splice(0).map((callback) => callback(now)).length,
    /** Finds a part of the touch screen by its class or label. */
    part: (name: string) => nodes.findLast((node) => [node.className, node.textContent].includes(name)) as Node,
  };
}
