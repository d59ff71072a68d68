import { type Character, connect, Devices } from "@gaitnet/sdk";
import { announceEnd, announceGaps, byId, fetchSceneries, fit, hideNotice, View } from "../../playground/stage.js";
import { Director } from "./director.js";
import { Effects } from "./effects.js";
import { Gear } from "./gear.js";
import { Hud } from "./hud.js";
import { Noises } from "./noises.js";
import { reportBlows } from "./reports.js";
import { teamOf } from "./rules.js";
import { Tags } from "./tags.js";
import { Triggers } from "./triggers.js";
import type { Arena } from "./types.js";

async function play(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const spectator = query.has("spectate");
  const sceneries = await fetchSceneries();
  const game = await connect<Arena>({
    wasm: "game.wasm",
    server: ".",
    room: query.get("room") ?? undefined,
    spectator,
  });
  if (!spectator) game.set("name", { text: fit(query.get("name") ?? "", 24) });

  const canvas = byId("view", HTMLCanvasElement);
  const view = new View(canvas, game, sceneries[game.level.hash], game.lastFrame.own.position);
  game.on("level", (level) => view.setLevel(level, sceneries[level.hash]));
  const devices = new Devices(canvas, game);
  const triggers = spectator ? undefined : new Triggers(game, devices);
  const director = new Director(game, devices, view.follow, spectator);
  const gear = new Gear(game, view);
  const effects = new Effects(game, view, gear);
  const tags = new Tags(game, view.follow);
  const hud = new Hud(game, devices, director);
  reportBlows(game, devices);
  const noises = new Noises(game, devices);
  announceGaps(game);
  const colourOf = ({ entity }: Character) => teamOf(game, entity)?.colour;

  // For the browser's console, and for tests.
  const exposed = { connection: game, devices, view, director, frame: game.lastFrame };
  Object.assign(globalThis, { playground: exposed });

  requestAnimationFrame(function draw(now) {
    if (game.ending) return;
    triggers?.update(now);
    const frame = game.frame(now);
    exposed.frame = frame;
    hud.update(frame);
    noises.update(frame);
    view.show(now, frame.own.position, (seconds, origin) => {
      const characters = director.update(seconds, frame, origin);
      gear.update(seconds, frame, characters, director.firstPerson);
      effects.update(seconds, frame);
      tags.update(characters, director.spectating);
      return { characters, platforms: frame.platforms, seconds, colourOf };
    });
    requestAnimationFrame(draw);
  });
  hideNotice();

  const why = await game.ended;
  devices.dispose();
  throw why;
}

play().catch(announceEnd);
