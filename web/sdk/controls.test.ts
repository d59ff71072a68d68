import assert from "node:assert/strict";
import { test } from "node:test";
import { Controls, type ControlsTarget } from "./controls.js";
import { Button, type Input } from "./types.js";

function keyboard(world: Omit<ControlsTarget, "setInput"> = {}) {
  const page = Object.assign(new EventTarget(), { defaultView: new EventTarget() });
  const element = Object.assign(new EventTarget(), { ownerDocument: page }) as unknown as HTMLElement;
  const inputs: (Input & { at: number })[] = [];
  const controls = new Controls(element, { ...world, setInput: (at, input) => inputs.push({ at, ...input }) });
  const key = (type: string, code: string, at = 0, extra = {}) =>
    page.dispatchEvent(
      Object.defineProperty(Object.assign(new Event(type), { code }, extra), "timeStamp", { value: at }),
    );
  const move = () => [inputs.at(-1)?.move.x, inputs.at(-1)?.move.z].map((n) => Math.round(100 * Number(n)) + 0);
  return { page, element, controls, inputs, key, move };
}

test("a tap keeps its own times, and repeats add nothing", () => {
  const { inputs, key } = keyboard();
  key("keydown", "Space", 100);
  key("keydown", "Space", 102);
  key("keyup", "Space", 104);
  assert.deepEqual(
    inputs.map(({ at, buttons }) => [at, buttons]),
    [
      [100, Button.jump],
      [104, 0],
    ],
  );
});

test("keys move relative to the view, and a diagonal is no faster", () => {
  const { controls, key, move } = keyboard();
  key("keydown", "KeyD");
  assert.deepEqual(move(), [-100, 0]);
  controls.look(Math.PI / 2, 0);
  assert.deepEqual(move(), [0, 100]);
  key("keydown", "KeyW");
  assert.deepEqual(move(), [71, 71]);
});

test("an action holds while either of its keys does", () => {
  const { key, move } = keyboard();
  key("keydown", "KeyW");
  key("keydown", "ArrowUp");
  key("keyup", "KeyW");
  assert.deepEqual(move(), [0, 100]);
});

test("blur, hiding and disposing each release every key", () => {
  const { page, controls, inputs, key, move } = keyboard();
  for (const lose of [
    () => page.defaultView.dispatchEvent(new Event("blur")),
    () => page.dispatchEvent(new Event("visibilitychange")),
    () => controls.dispose(),
  ]) {
    key("keydown", "KeyW");
    key("keydown", "ShiftLeft");
    assert.equal(inputs.at(-1)?.buttons, Button.run);
    lose();
    assert.deepEqual([move(), inputs.at(-1)?.buttons], [[0, 0], 0]);
  }
});

test("the browser's shortcuts are left alone", () => {
  const { inputs, key } = keyboard();
  key("keydown", "KeyC", 0, { ctrlKey: true });
  assert.deepEqual(inputs, []);
});

test("a bound key sends once a press, after an input with the key's time", () => {
  const { controls, inputs, key } = keyboard();
  const sentAt: unknown[] = [];
  controls.bind("KeyQ", () => sentAt.push(inputs.at(-1)?.at));
  key("keydown", "KeyQ", 100);
  key("keydown", "KeyQ", 130);
  assert.ok(controls.isDown("KeyQ"));
  key("keyup", "KeyQ", 140);
  key("keydown", "KeyQ", 200);
  assert.deepEqual(sentAt, [100, 200]);
});

test("the click that locks the pointer fires nothing", () => {
  const { page, element, controls } = keyboard();
  let shots = 0;
  controls.bind("MouseLeft", () => shots++);
  for (const pointerLockElement of [null, element]) {
    Object.assign(page, { pointerLockElement });
    element.dispatchEvent(Object.assign(new Event("mousedown"), { button: 0 }));
    page.dispatchEvent(Object.assign(new Event("mouseup"), { button: 0 }));
  }
  assert.deepEqual([shots, controls.isDown("MouseLeft")], [1, false]);
});

test("the view starts as the character faces, and turns with it, and so does a held key", () => {
  let turn: ((radians: number) => void) | undefined;
  const { controls, key, move } = keyboard({
    lastFrame: { own: { yaw: Math.PI / 2 } },
    on(_, listener) {
      turn = listener;
      return () => {
        turn = undefined;
      };
    },
  });
  key("keydown", "KeyW");
  assert.deepEqual(move(), [100, 0]);
  turn?.(-Math.PI / 2);
  assert.deepEqual([controls.yaw, move()], [0, [0, 100]]);
  controls.dispose();
  assert.equal(turn, undefined);
});

test("a bound key is released once, by its keyup or by losing focus", () => {
  const { page, controls, key } = keyboard();
  const seen: boolean[] = [];
  const note = () => seen.push(controls.isDown("KeyW"));
  controls.bind("KeyW", note, note);
  key("keydown", "KeyW");
  key("keyup", "KeyW");
  key("keydown", "KeyW");
  page.defaultView.dispatchEvent(new Event("blur"));
  key("keyup", "KeyW");
  assert.deepEqual(seen, [true, false, true, false]);
});
