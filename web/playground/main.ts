import { Controls, connect, type Frame, SimulatedLink } from "../sdk/index.js";
import { byId } from "./dom.js";
import { Graphs } from "./graphs.js";
import { Panel } from "./panel.js";
import { fetchScenery } from "./scenery.js";
import { View } from "./view.js";

const canvas = byId("view", HTMLCanvasElement);

async function play(): Promise<void> {
  const link = new SimulatedLink();
  const scenery = await fetchScenery("scenery.json");
  const connection = await connect({ server: ".", wasm: "game.wasm", link });
  try {
    let frame: Frame = connection.frame();
    const view = new View(canvas, connection, scenery, frame.own.position);
    const panel = new Panel(link, connection);
    const graphs = new Graphs(byId("graphs", HTMLElement), byId("summary", HTMLElement));
    const controls = new Controls(canvas, connection);
    controls.look(frame.own.yaw, -0.17);

    // For the browser's console, and for tests.
    const exposed = { connection, controls, link, view, frame };
    Object.assign(globalThis, { playground: exposed });

    const draw = (now: number) => {
      if (connection.disconnect) return;
      frame = connection.frame(now);
      view.draw(now, frame, controls, panel.showGhosts);
      graphs.sample(now, frame);
      exposed.frame = frame;
      requestAnimationFrame(draw);
    };
    draw(performance.now());
    byId("notice", HTMLElement).hidden = true;

    const why = await connection.closed;
    controls.dispose();
    showNotice("Disconnected", why);
  } finally {
    connection.close();
  }
}

function showNotice(title: string, why: unknown): void {
  document.exitPointerLock?.();
  byId("notice-title", HTMLElement).textContent = title;
  byId("notice-text", HTMLElement).textContent = why instanceof Error ? why.message : String(why);
  byId("notice", HTMLElement).hidden = false;
  byId("panel", HTMLElement).inert = true;
  const rejoin = byId("rejoin", HTMLButtonElement);
  rejoin.hidden = false;
  rejoin.onclick = () => location.reload();
}

play().catch((error: unknown) => showNotice("Could not join", error));
