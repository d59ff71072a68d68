import type { Connection, Devices, Entity, Frame, Result } from "@gaitnet/sdk";
import { Vector3 } from "three";
import { byId, element, type View } from "../../playground/stage.js";
import { shapeNames } from "./props.js";
import { report } from "./text.js";
import type { Plaza } from "./types.js";

/** A little under the room's, which sees the player a moment late. */
const reach = 2.2;

/** Each is a key and a gamepad's button, whose meaning depends on what is at hand. */
const slots = {
  sit: ["F", "Y"],
  carry: ["E", "X"],
  make: ["Q", "LB"],
  choose: ["R", "LT"],
  build: ["B", "RS"],
  knock: ["X", "Back"],
} as const;
type Offers = Partial<Record<keyof typeof slots, { label: string; run: () => Promise<Result> | undefined }>>;

let padded = false;
addEventListener("gamepadconnected", () => {
  padded = true;
});

/** Walking by pointing, and the prompts for sitting, carrying, placing and building. */
export class Actions {
  readonly #game: Connection<Plaza>;
  readonly #devices: Devices;
  #offers: Offers = {};
  #shown = "";
  #shape = 1;

  constructor(game: Connection<Plaza>, devices: Devices, view: View) {
    this.#game = game;
    this.#devices = devices;
    const walk = (point: { x: number; y: number }) => {
      const from = view.follow.position;
      const far = view.follow.through(point).multiplyScalar(150).add(from);
      const [share = 1] = game.level.cast([{ from, to: far }]);
      const to = from.clone().lerp(far, share);
      const run = to.distanceTo(game.lastFrame.own.position) > 8;
      if (share < 1) void report(game.moveTo({ to, run, closest: true }));
    };
    devices.onPoint(walk);
    devices.action("walk", { on: ["MouseLeft", "PadRT"], press: () => walk({ x: 0, y: 0 }) });
    devices.action("lock", { on: ["KeyL"], press: () => devices.lockPointer() });
  }

  /** Offers what the player can do from where it stands. */
  update(frame: Frame<Plaza>): void {
    this.#offers = this.#offer(frame);
    byId("crosshair", HTMLElement).hidden = !document.pointerLockElement;
    const summary = JSON.stringify([this.#offers, padded]);
    if (summary === this.#shown) return;
    this.#shown = summary;

    const prompts = byId("prompts", HTMLElement);
    prompts.replaceChildren();
    for (const slot of Object.keys(slots) as (keyof Offers)[]) {
      const [[key, pad], label] = [slots[slot], this.#offers[slot]?.label];
      const press = () => {
        const sent = this.#offers[slot]?.run();
        if (sent) void report(sent);
      };
      this.#devices.action(slot, { on: [`Key${key}`, `Pad${pad}`], label, press });
      if (!label) continue;
      const prompt = prompts.appendChild(element("li", "card", label));
      prompt.append(...(padded ? [key, pad] : [key]).map((name) => element("kbd", "", name)));
    }
  }

  #offer({ own, others }: Frame<Plaza>): Offers {
    const game = this.#game;
    const here = new Vector3().copy(own.position);
    const near = others
      .filter(({ kind, position }) => kind === "prop" && here.distanceTo(position) < reach)
      .sort((a, b) => here.distanceTo(a.position) - here.distanceTo(b.position))
      .map(({ entity }) => entity);
    const nameOf = (thing: Entity) => shapeNames[game.get("thing", thing)?.shape ?? 0];
    const bench = near.find((entity) => game.get("bench", entity));
    const held = near.find((entity) => game.get("carried", entity)?.parent === own.entity);
    const loose = near.find((entity) => game.get("thing", entity) && !game.get("carried", entity));

    const offers: Offers = {};
    if (game.get("sitting")) offers.sit = { label: "Stand up", run: () => game.moveTo({ to: here, closest: true }) };
    else if (bench) offers.sit = { label: "Sit", run: () => game.send("sit", {}, { target: bench }) };
    if (!game.get("sitting")) {
      offers.build = { label: "Build", run: () => game.send("build", { hue: game.get("profile")?.hue ?? 0 }) };
      if ([...game.solids.values()].some(({ position }) => here.distanceTo(position) < reach))
        offers.knock = { label: "Knock down", run: () => game.send("knock") };
    }
    if (held) {
      offers.carry = { label: "Put down", run: () => game.send("put-down") };
      if (!game.get("thing", held)?.shared) offers.make = { label: "Put away", run: () => game.send("put-away") };
      return offers;
    }
    if (loose)
      offers.carry = { label: `Take ${nameOf(loose)}`, run: () => game.send("pick-up", {}, { target: loose }) };
    offers.make = { label: `Make ${shapeNames[this.#shape]}`, run: () => game.send("make", { shape: this.#shape }) };
    offers.choose = { label: "Other thing", run: () => void this.#chooseNext() };
    return offers;
  }

  #chooseNext(): void {
    this.#shape = (this.#shape + 1) % shapeNames.length;
  }
}
