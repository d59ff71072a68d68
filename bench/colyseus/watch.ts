// The watchers: full clients of Colyseus's SDK, which decode every patch.
import { Client, type Room } from "@colyseus/sdk";
import { clocks, HZ, play, type Spec } from "./child.ts";
import { RADIANS_PER_STEP, type State, type Stride, unpack } from "./state.ts";

/** The first byte of a patch that has the server's time in its next four. */
const TIMED_PATCH = 0x80 | 15;
/** The number of patches between two that are kept as evidence. */
const RECORD_EVERY = 5;

const counts = { snapshots: 0, bytesDown: 0, updates: 0, inView: 0 };
const frames: object[] = [];
let recording = false;

function frameHeader(length: number): number {
  if (length < 126) return 2;
  return length < 0x10000 ? 4 : 10;
}

function record(watcher: number, time: number, state: State): void {
  const seen = Array.from(state.players, ([key, { place, yaw }]) => {
    return { player: Number(key), from: time, to: time, ...unpack(place), yaw: yaw * RADIANS_PER_STEP };
  });
  frames.push({ watcher, time, seen });
}

/** Listens behind the SDK's own handler, which has applied each patch by then. */
function observe(watcher: number, room: Room<unknown, State>): void {
  const places = new Map<string, number>();
  let patches = 0;
  let last = performance.now();
  const { ws } = room.connection.transport as unknown as { ws: WebSocket };
  ws.addEventListener("message", (event) => {
    const message = new DataView(event.data as ArrayBuffer);
    counts.bytesDown += message.byteLength + frameHeader(message.byteLength);
    if (message.getUint8(0) !== TIMED_PATCH || !room.state.players) return;
    counts.snapshots++;
    const now = performance.now();
    counts.inView += (room.state.players.size * (now - last)) / 1000;
    last = now;
    room.state.players.forEach(({ place }, key) => {
      if (places.get(key) !== place) counts.updates++;
      places.set(key, place);
    });
    if (recording && patches++ % RECORD_EVERY === 0) record(watcher, message.getUint32(1, true), room.state);
  });
}

function walk(room: Room<unknown, State>, strides: Spec["inputs"][number]): void {
  const input = room.input<Stride>();
  const start = performance.now();
  const send = (beat: number) => {
    Object.assign(input.data, strides[beat]);
    input.send();
    setTimeout(send, start + ((beat + 1) * 1000) / HZ - performance.now(), beat + 1);
  };
  send(0);
}

await play(async (spec) => {
  const client = new Client(spec.url);
  const walks = await Promise.all(
    spec.inputs.map(async (strides, player) => {
      const room = await client.join<State>("arena", { player });
      room.reconnection.enabled = false;
      room.onLeave((code) => {
        console.error(`a watcher was lost, with code ${code}`);
        process.exit(1);
      });
      observe(player, room);
      return () => walk(room, strides);
    }),
  );
  return {
    walk: () => {
      for (const setOff of walks) setOff();
    },
    mark: () => {
      recording = true;
      return { ...clocks(), ...counts };
    },
    dump: () => ({ frames }),
  };
});
