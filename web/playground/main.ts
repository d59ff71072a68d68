import { connect, Devices, type Frame, playOffline, SimulatedLink } from "@gaitnet/sdk";
import { listCorrections } from "./corrections.js";
import { Mechanics } from "./courtyard/mechanics.js";
import type { Courtyard } from "./courtyard/types.js";
import { byId } from "./dom.js";
import { Graphs } from "./graphs.js";
import { announceEnd, announceGaps, hideNotice } from "./notice.js";
import { Panel } from "./panel.js";
import { fetchSceneries } from "./scenery.js";
import { Solids } from "./solids.js";
import { View } from "./view.js";
import { bindWalking } from "./walking.js";
import { WallHack } from "./wallhack.js";

const canvas = byId("view", HTMLCanvasElement);

async function play(): Promise<void> {
  const link = new SimulatedLink();
  const sceneries = await fetchSceneries();
  const query = new URLSearchParams(location.search);
  const offline = query.has("offline");
  const thin = query.has("thin");
  const transport = (["wt", "ws"] as const).find((kind) => kind === query.get("transport"));
  const room = query.get("room") ?? undefined;
  const wasm = offline ? "offline.wasm" : "game.wasm";
  const connection = await (offline
    ? playOffline({ wasm, thin, level: "level.bin", navmesh: "navmesh.bin" })
    : connect({ wasm, thin, server: ".", room, link, transport, spectator: query.has("spectate") }));
  try {
    // Stepping now would announce the room's entities before anything listens.
    let frame: Frame = connection.lastFrame;
    const view = new View(canvas, connection, sceneries[connection.level.hash], frame.own.position);
    const solids = new Solids(view.materials);
    const wallHack = new WallHack(byId("sent", HTMLElement));
    view.props.add(solids, wallHack);
    const panel = new Panel(link, connection, view.props);
    const graphs = new Graphs(byId("graphs", HTMLElement), byId("summary", HTMLElement));
    listCorrections(byId("corrections", HTMLElement), connection);
    const devices = new Devices(canvas, connection);
    devices.look(frame.own.yaw, -0.17);
    bindWalking(connection, devices, view.follow);
    const courtyard = connection.as<Courtyard>("courtyard");
    const mechanics = courtyard && new Mechanics(courtyard, view, solids, devices, frame);
    connection.on("level", (level) => view.setLevel(level, sceneries[level.hash]));
    const showState = () => {
      byId("state", HTMLElement).textContent = byId("state", HTMLElement).className = connection.state;
    };
    connection.on("state", showState);
    showState();
    announceGaps(connection);

    // For the browser's console, and for tests.
    const exposed = { connection, devices, link, view, solids, wallHack, frame, mechanics };
    Object.assign(globalThis, { playground: exposed });

    const draw = (now: number) => {
      if (connection.ending) return;
      frame = connection.frame(now);
      view.draw(now, frame, devices, panel.showGhosts, (seconds) => {
        solids.update(frame, panel.showGhosts);
        wallHack.update(frame, panel.wallHack);
        mechanics?.update(seconds, frame);
      });
      graphs.sample(now, frame);
      exposed.frame = frame;
      requestAnimationFrame(draw);
    };
    draw(performance.now());
    hideNotice();

    const why = await connection.ended;
    devices.dispose();
    throw why;
  } finally {
    connection.close();
  }
}

byId("rejoin", HTMLButtonElement).onclick = () => location.reload();
play().catch(announceEnd);
