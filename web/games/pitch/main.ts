import { type Character, connect, Devices, defaultBindings, playOffline, SimulatedLink } from "@gaitnet/sdk";
import { bindSliders } from "../../playground/sliders.js";
import { announceEnd, announceGaps, byId, hideNotice, View } from "../../playground/stage.js";
import { Ball } from "./ball.js";
import { Boots } from "./boots.js";
import { Chase } from "./chase.js";
import { Effects } from "./effects.js";
import { Hud } from "./hud.js";
import { Karts } from "./karts.js";
import { ballOf, teamOf } from "./rules.js";
import { Stadium } from "./stadium.js";
import type { Pitch } from "./types.js";

const { KeyC, PadB, TouchCrouch, ...moves } = defaultBindings;
const bindings = { ...moves, PadRB: "run", PadRT: "forward", PadLT: "back" } as const;

async function play(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const spectator = query.has("spectate");
  const link = new SimulatedLink();
  const panel = byId("panel", HTMLDetailsElement);
  panel.open = innerWidth >= 820;
  bindSliders(panel, link);
  const game = await (query.has("offline")
    ? playOffline<Pitch>({ wasm: "offline.wasm", level: "level.bin" })
    : connect<Pitch>({ wasm: "game.wasm", server: ".", room: query.get("room") ?? undefined, link, spectator }));

  const canvas = byId("view", HTMLCanvasElement);
  // The level is only a cage, so it has no scenery: the stadium is drawn in its place.
  const view = new View(canvas, game, {}, { x: 0, y: 0, z: 0 });
  const devices = new Devices(canvas, game, { bindings });
  const boots = spectator ? undefined : new Boots(game, devices);
  const chase = new Chase(devices, view.follow, spectator);
  const stadium = new Stadium(view.materials);
  const ball = new Ball(view.materials);
  const effects = new Effects(game, view, stadium);
  const karts = new Karts(game, view.materials, effects);
  const hud = new Hud(game, devices, view.follow, spectator);
  view.props.add(stadium, ball, karts, effects);
  announceGaps(game);
  const colourOf = ({ entity }: Character) => teamOf(game, entity)?.colour;

  // For the browser's console, and for tests.
  const exposed = { connection: game, devices, link, view, karts, frame: game.lastFrame };
  Object.assign(globalThis, { playground: exposed });

  requestAnimationFrame(function draw(now) {
    if (game.ending) return;
    const frame = game.frame(now);
    exposed.frame = frame;
    boots?.update(now, frame);
    view.show(now, frame.own.position, (seconds, origin) => {
      chase.update(seconds, frame, origin);
      ball.update(ballOf(frame), boots?.inReach ? devices.yaw : undefined);
      karts.show(seconds, frame.bodies);
      effects.update(seconds);
      stadium.update(seconds);
      hud.update(frame);
      const characters = (spectator ? frame.others : [frame.own, ...frame.others]).map((one) => karts.seat(one, frame));
      return { characters, platforms: frame.platforms, seconds, colourOf };
    });
    requestAnimationFrame(draw);
  });
  hideNotice();

  const why = await game.ended;
  devices.dispose();
  throw why;
}

byId("rejoin", HTMLButtonElement).onclick = () => location.reload();
play().catch(announceEnd);
