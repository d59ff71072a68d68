import { connect, Devices, rejoin, SimulatedLink } from "@gaitnet/sdk";
import type { Starter as Rules } from "./types.js";
import { View } from "./view.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const status = document.querySelector("#status") as HTMLElement;

function show(news: string, playing: boolean): void {
  status.textContent = news;
  canvas.classList.toggle("stale", !playing);
}

async function play(): Promise<void> {
  // Add ?lag to the page's address to feel a bad link.
  const lag = new URLSearchParams(location.search).has("lag");
  const link = lag ? new SimulatedLink({ rtt: 150, jitter: 30, loss: 0.05 }) : undefined;
  const game = await connect<Rules>({ server: ".", wasm: "game.wasm", link });
  Object.assign(globalThis, { game }); // for the browser's console

  const view = new View(canvas, game);
  const devices = new Devices(canvas, game);
  devices.look(devices.yaw, -0.25);
  game.listen("puff", (_, character) => view.ring(character, "white"));

  requestAnimationFrame(function draw(now) {
    if (game.ending) return;
    // Your own character is predicted and the others are smoothed, so just draw what the frame says.
    const frame = game.frame(now);
    view.draw(now, frame, devices);
    const { rtt, corrections } = frame.stats;
    const playing = 1 + frame.others.length + frame.hidden.length;
    if (game.state === "reconnecting") show("Reconnecting…", false);
    else show(`${playing} playing · ${rtt.toFixed(0)} ms · corrections: ${corrections}`, true);
    requestAnimationFrame(draw);
  });
  throw await game.ended;
}

// This says what went wrong. After a restart of the server, it also joins again.
play().catch((why) => rejoin(why, ".", ({ title, text }) => show(`${title}. ${text}`, false)));
