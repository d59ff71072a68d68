import { guarded } from "./listeners.js";
import { Button, type Input } from "./types.js";

/** What a key can do. */
export type Action = "forward" | "back" | "left" | "right" | keyof typeof Button;

/** Actions by `KeyboardEvent.code`, which names a key's place whatever the layout. */
export const defaultBindings: Readonly<Record<string, Action>> = {
  KeyW: "forward",
  KeyA: "left",
  KeyS: "back",
  KeyD: "right",
  ArrowUp: "forward",
  ArrowLeft: "left",
  ArrowDown: "back",
  ArrowRight: "right",
  ShiftLeft: "run",
  ShiftRight: "run",
  Space: "jump",
  KeyC: "crouch",
};

/** Settings for {@link Controls}. */
export interface ControlsOptions {
  bindings?: Readonly<Record<string, Action>>;
  /** Radians of turn for each pixel that the mouse moves. */
  sensitivity?: number;
}

/** What {@link Controls} drive: usually a connection. */
export interface ControlsTarget {
  setInput(at: number, input: Input): void;
  readonly lastFrame?: { own: { yaw: number } };
  on?(notice: "turn", listener: (radians: number) => void): () => void;
}

const maxPitch = 1.45;
/** By `MouseEvent.button`. */
const mouseButtons = ["MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward"];

/**
 * Turns keyboard and mouse into timestamped input. A click on the element locks the
 * pointer, and dragging looks around where that is not allowed.
 */
export class Controls {
  readonly #target: ControlsTarget;
  readonly #bindings: Readonly<Record<string, Action>>;
  readonly #commands = new Map<string, { press: () => void; release: () => void }>();
  readonly #held = new Set<string>();
  readonly #listening = new AbortController();
  #yaw = 0;
  #pitch = 0;
  #lastAt = 0;

  /** The view starts the way that the character faces, and turns whenever the world turns that. */
  constructor(
    element: HTMLElement,
    target: ControlsTarget,
    { bindings = defaultBindings, sensitivity = 0.0025 }: ControlsOptions = {},
  ) {
    this.#target = target;
    this.#bindings = bindings;
    const { signal } = this.#listening;
    const page = element.ownerDocument;
    const release = (event: Event) => this.#release([...this.#held], event.timeStamp);
    this.#yaw = target.lastFrame?.own.yaw ?? 0;
    const unfollow = target.on?.("turn", (radians) => this.look(this.#yaw + radians, this.#pitch, this.#lastAt));
    signal.addEventListener("abort", () => unfollow?.());
    page.addEventListener("keydown", (event) => this.#press(event), { signal });
    page.addEventListener(
      "keyup",
      (event) => {
        // macOS sends no keyup for keys let go while Command is down.
        if (event.key === "Meta") release(event);
        else this.#up(event.code, event.timeStamp);
      },
      { signal },
    );
    // A page without focus hears no keyup.
    page.defaultView?.addEventListener("blur", release, { signal });
    page.addEventListener("visibilitychange", release, { signal });
    this.#followMouse(element, sensitivity, signal);
    this.#followButtons(element, signal);
  }

  /** Where the player looks, for the camera. It is ahead of the character by up to a tick. */
  get yaw(): number {
    return this.#yaw;
  }

  /** Up is positive. */
  get pitch(): number {
    return this.#pitch;
  }

  /** Turns the view, and the character with it. */
  look(yaw: number, pitch: number, at: number = performance.now()): void {
    this.#yaw = Math.atan2(Math.sin(yaw), Math.cos(yaw));
    this.#pitch = Math.min(Math.max(pitch, -maxPitch), maxPitch);
    this.#emit(at);
  }

  /**
   * Calls `press` each time a key or mouse button goes down, usually to send a command, and `release` when it comes
   * up. `code` is a `KeyboardEvent.code`, or MouseLeft, MouseMiddle, MouseRight, MouseBack or MouseForward, which
   * count only while the pointer is locked. It replaces an earlier call for that code. A key that moves still does.
   */
  bind(code: string, press: () => void = () => {}, release: () => void = () => {}): void {
    this.#commands.set(code, { press, release });
  }

  /** Reports whether a bound key or mouse button is down. */
  isDown(code: string): boolean {
    return this.#held.has(code);
  }

  /** Releases all keys and stops listening. */
  dispose(): void {
    this.#listening.abort();
    this.#release([...this.#held], performance.now());
  }

  #press(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || takesKeys(event.target)) return;
    this.#down(event.code, event);
  }

  #down(code: string, event: Event): void {
    const command = this.#commands.get(code);
    if (!command && !this.#bindings[code]) return;
    event.preventDefault();
    if (this.#held.has(code)) return;
    this.#held.add(code);
    // A predicted command runs on the tick of the input before it, so this gives it the key's own time.
    this.#emit(event.timeStamp);
    if (command) guarded(command.press);
  }

  #up(code: string, at: number): void {
    if (this.#held.has(code)) this.#release([code], at);
  }

  #release(codes: string[], at: number): void {
    for (const code of codes) this.#held.delete(code);
    this.#emit(at);
    for (const code of codes) guarded(() => this.#commands.get(code)?.release());
  }

  #followButtons(element: HTMLElement, signal: AbortSignal): void {
    const page = element.ownerDocument;
    const locked = () => page.pointerLockElement === element;
    const codeOf = (event: MouseEvent) => mouseButtons[event.button] ?? "";
    // Pointer events miss a second button that is pressed while the first is down.
    element.addEventListener("mousedown", (event) => locked() && this.#down(codeOf(event), event), { signal });
    page.addEventListener("mouseup", (event) => this.#up(codeOf(event), event.timeStamp), { signal });
    element.addEventListener("contextmenu", (event) => locked() && event.preventDefault(), { signal });
  }

  #followMouse(element: HTMLElement, sensitivity: number, signal: AbortSignal): void {
    const locked = () => element.ownerDocument.pointerLockElement === element;
    const grab = (event: PointerEvent) => {
      if (!locked()) element.setPointerCapture(event.pointerId);
    };
    const turn = (event: PointerEvent) => {
      if (!locked() && !element.hasPointerCapture(event.pointerId)) return;
      const { movementX, movementY, timeStamp } = event;
      this.look(this.#yaw - movementX * sensitivity, this.#pitch - movementY * sensitivity, timeStamp);
    };
    const lock = async () => {
      try {
        if (!locked()) await element.requestPointerLock();
      } catch {
        // Frames and touch screens refuse. Dragging still works there.
      }
    };
    element.addEventListener("pointerdown", grab, { signal });
    element.addEventListener("pointermove", turn, { signal });
    element.addEventListener("click", lock, { signal });
  }

  #emit(at: number): void {
    const actions = new Set([...this.#held].map((code) => this.#bindings[code]));
    const axis = (plus: Action, minus: Action) => Number(actions.has(plus)) - Number(actions.has(minus));
    const bit = (button: keyof typeof Button) => (actions.has(button) ? Button[button] : 0);
    const ahead = axis("forward", "back");
    const right = axis("right", "left");
    const length = Math.hypot(ahead, right) || 1;
    const sin = Math.sin(this.#yaw) / length;
    const cos = Math.cos(this.#yaw) / length;
    // Mouse events are batched for the frame, so they can follow a key event that happened later.
    this.#lastAt = Math.max(this.#lastAt, at);
    this.#target.setInput(this.#lastAt, {
      move: { x: ahead * sin - right * cos, z: ahead * cos + right * sin },
      yaw: this.#yaw,
      pitch: this.#pitch,
      buttons: bit("run") | bit("jump") | bit("crouch"),
    });
  }
}

function takesKeys(target: EventTarget | null): boolean {
  const element = target as Partial<HTMLElement> | null;
  return Boolean(element?.isContentEditable || element?.matches?.("input, textarea, select, button, summary"));
}
