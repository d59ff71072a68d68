import { byId } from "../playground/dom.js";
import { Deck } from "./deck.js";
import { getJSON, type Recording, type Verdict } from "./recording.js";
import { Reel } from "./reel.js";
import { Roster } from "./roster.js";
import type { Stretch } from "./stretch.js";
import { write } from "./text.js";
import { Theatre } from "./theatre.js";
import { Traits } from "./traits.js";

/** A tab that was hidden for longer goes on from where it was. */
const longestFrame = 0.5;

let stopped = false;

async function watch(): Promise<void> {
  const recording = await getJSON<Recording>("recording");
  const title = [recording.game, recording.room].filter(Boolean).join(" · ");
  write(byId("summary", HTMLElement), title);
  document.title = `${title} · Gait replay`;
  warn("incomplete", recording.incomplete && `${recording.incomplete}. It is whole up to tick ${recording.last}.`);

  const reel = new Reel(recording, (number) => getJSON<Stretch>(`stretches/${number}`));
  await reel.fill();
  const opening = reel.moment;
  if (!opening) throw new Error(reel.problem);
  const theatre = await Theatre.open(byId("view", HTMLCanvasElement), recording, opening, (e) => roster.select(e));
  const { cameras } = theatre;
  // Choosing its mode again has a camera take up its new subject.
  const roster: Roster = new Roster(() => Object.assign(cameras, { mode: cameras.mode }));
  const [deck, traits] = [new Deck(recording, reel, cameras, roster), new Traits()];
  judge(reel, deck).catch(stop);
  // For the browser's console, and for tests.
  Object.assign(globalThis, { viewer: { recording, reel, roster, theatre } });

  let [before, waiting] = [performance.now(), false];
  const draw = (now: number) => {
    if (stopped) return;
    if (!waiting) reel.advance(Math.min(Math.max(now - before, 0) / 1000, longestFrame));
    before = now;
    reel.fill().catch(stop);
    const { moment, members } = reel;
    waiting = moment !== undefined && !theatre.ready(moment);
    if (moment) {
      theatre.prepare(moment).catch(stop);
      roster.update(members);
      traits.update(now, roster.selected, Math.floor(moment.tick), reel.playing).catch(stop);
    }
    warn("unplayable", !moment && reel.problem && `Nothing can be shown until the next checkpoint: ${reel.problem}`);
    theatre.draw(now, moment, members, roster.selected?.entity);
    deck.update(waiting || (!moment && !reel.problem));
    requestAnimationFrame(draw);
  };
  draw(before);
  byId("notice", HTMLElement).hidden = true;
}

/** Says whether this build plays the recording as it was made, which may take a while to learn. */
async function judge(reel: Reel, deck: Deck): Promise<void> {
  const { problem, tick } = await getJSON<Verdict>("verdict");
  const verdict = byId("verdict", HTMLElement);
  write(verdict, problem ? "fails on this build" : "replays exactly");
  verdict.className = problem ? "differs" : "exact";
  warn("divergence", problem);
  if (!problem) return;
  deck.doubt(tick);
  const go = byId("go", HTMLButtonElement);
  write(go, `Go to tick ${tick}`);
  go.onclick = () => reel.step(tick - Math.floor(reel.tick));
}

function warn(id: string, text: string | false | undefined): void {
  byId(id, HTMLElement).hidden = !text;
  write(byId(`${id}-text`, HTMLElement), text || "");
}

function stop(why: unknown): void {
  stopped = true;
  write(byId("notice-title", HTMLElement), "The recording cannot be shown");
  write(byId("notice-text", HTMLElement), why instanceof Error ? why.message : String(why));
  byId("notice", HTMLElement).hidden = false;
}

watch().catch(stop);
