import { type Connection, connect, Devices } from "@gaitnet/sdk";
import {
  announceEnd,
  announceGaps,
  byId,
  fetchSceneries,
  hideNotice,
  showNotice,
  View,
} from "../../playground/stage.js";
import { Actions } from "./actions.js";
import { Chat } from "./chat.js";
import { drawPeople } from "./people.js";
import { arrive, editProfile } from "./profile.js";
import { drawPortals, drawThings } from "./props.js";
import { offerRooms } from "./rooms.js";
import { dye, Shapes } from "./shapes.js";
import { Tags } from "./tags.js";
import { toast } from "./text.js";
import type { Plaza } from "./types.js";

const canvas = byId("view", HTMLCanvasElement);

function join(room?: string): Promise<Connection<Plaza>> {
  return connect<Plaza>({ server: ".", wasm: "game.wasm", room });
}

/** Puts the room in the page's address, so that a reload comes back to it. */
function bookmark({ room = "main" }: Connection<Plaza>): void {
  const address = new URL(location.href);
  address.searchParams.set("room", room);
  history.replaceState(null, "", address);
}

/** Plays in one room until the stay is over, and returns the connection to the next. */
async function stay(game: Connection<Plaza>, view: View, shapes: Shapes, tags: Tags): Promise<Connection<Plaza>> {
  const staying = new AbortController();
  const devices = new Devices(canvas, game, { pointerLock: false });
  devices.look(devices.yaw, -0.25);
  const chat = new Chat(game, devices, staying.signal);
  const actions = new Actions(game, devices, view);
  view.built = game;
  editProfile(game, staying.signal);
  announceGaps(game);

  // The old room is left only once the new one has said yes.
  let next: Connection<Plaza> | undefined;
  offerRooms(game, devices, staying.signal, async (room) => {
    try {
      const joined = await join(room);
      if (staying.signal.aborted) return joined.close();
      next = arrive(joined, game.get("profile"));
      game.close();
    } catch (error) {
      toast((error as Error).message);
    }
  });

  let pictures = 0;
  let request = requestAnimationFrame(function draw(now) {
    request = requestAnimationFrame(draw);
    const frame = game.frame(now);
    if (game.ending) return;
    Object.assign(globalThis, { playground: { connection: game, frame, view, devices } }); // for the console, and tests
    actions.update(frame);
    view.show(now, frame.own.position, (seconds, origin) => {
      const people = [frame.own, ...frame.others].filter(({ kind }) => kind !== "prop");
      view.follow.update(seconds, frame.own, devices, origin);
      view.trail.update(frame.own.position, frame.path);
      shapes.draw(() => {
        drawPeople(shapes, game, people, now / 1000);
        drawThings(shapes, game, frame.others);
        drawPortals(shapes, game.level, now / 1000);
      });
      tags.update(game, people, (entity) => chat.bubbleOf(entity, now));
      pictures++;
      if (pictures === 2) hideNotice(); // The first is on the screen by now.
      return { characters: [], platforms: frame.platforms, seconds };
    });
  });

  const why = await game.ended;
  cancelAnimationFrame(request);
  staying.abort();
  devices.dispose();
  if (next) return next;
  if (why.reason !== "transferred") throw why;
  showNotice("Through the portal…");
  return arrive(await game.follow());
}

try {
  const sceneries = await fetchSceneries();
  let game = arrive(await join(new URLSearchParams(location.search).get("room") ?? undefined), "saved");
  const view = new View(canvas, game, sceneries[game.level.hash], game.lastFrame.own.position);
  view.follow.zoom(250);
  view.blocks.colourOf = ({ data }) => dye(data);
  const [shapes, tags] = [new Shapes(view), new Tags(view)];
  for (;;) {
    game = await stay(game, view, shapes, tags);
    bookmark(game);
    view.setLevel(game.level, sceneries[game.level.hash]);
  }
} catch (error) {
  await announceEnd(error);
}
