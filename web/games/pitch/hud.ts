import { type Devices, type Frame, theRoom } from "@gaitnet/sdk";
import { Vector3 } from "three";
import { byId, element, type FollowCamera, say } from "../../playground/stage.js";
import { ballOf, type Game, nameOf, Phase, teamOf, teams } from "./rules.js";
import type { Match, Pitch } from "./types.js";

const part = (id: string) => byId(id, HTMLElement);

/** The score, the clock, the banners, the result, and a pointer to a ball that is out of sight. */
export class Hud {
  readonly #game: Game;
  readonly #camera: FollowCamera;
  /** When play last began, or went to a golden goal. */
  #began = 0;

  constructor(game: Game, devices: Devices, camera: FollowCamera, spectator: boolean) {
    this.#game = game;
    this.#camera = camera;
    const rematch = () => void game.send("rematch", {});
    part("rematch").onclick = rematch;
    part("rematch").hidden = spectator;
    devices.action("rematch", { on: ["KeyR", "PadStart"], press: rematch });
    part("karts").onclick = (event) => {
      event.preventDefault(); // it shows what the room has
      void game.send("switch", {});
    };
    game.watch("player", () => this.#listTeams());
    game.watch("match", ({ before, after }) => {
      if (after?.phase === Phase.countdown) this.#began = after.ends;
      if (after?.golden && !before?.golden) this.#began = game.lastFrame.own.tick;
    });
    document.body.classList.toggle("watching", spectator);
  }

  update(frame: Frame<Pitch>): void {
    const game = this.#game;
    const match = game.get("match", theRoom);
    if (!match) return;
    const left = Math.max(Math.ceil(game.secondsUntil(match.ends)), 0);
    const stopped = game.secondsUntil(match.left) - game.secondsUntil(0);
    const clock = match.phase === Phase.playing ? left : match.phase === Phase.result ? 0 : Math.ceil(stopped - 1e-6);
    say(part("clock"), `${Math.floor(clock / 60)}:${String(clock % 60).padStart(2, "0")}`);
    part("clock").classList.toggle("golden", match.golden);
    teams.forEach((team, i) => {
      say(part(team.style), match.score[i] ?? 0);
      part(team.style).classList.toggle("own", team === teamOf(game, game.self));
    });

    const [headline, subline, style = ""] = this.#banner(match, left);
    say(part("headline"), headline);
    say(part("subline"), subline);
    part("banner").className = style;
    part("result").hidden = match.phase !== Phase.result;
    say(part("rematch"), game.get("player")?.ready ? "Waiting for the others…" : "Rematch now (R)");
    document.body.classList.toggle("karts", match.karts);
    const people = game.all("player").filter(([, { standIn }]) => !standIn);
    Object.assign(part("karts"), { checked: match.karts, disabled: people.length > 1 || !game.get("player") });
    this.#point(frame);
  }

  #banner({ phase, golden, score: [red, blue], scored, touched }: Match, left: number): [string, string, string?] {
    const game = this.#game;
    const own = teamOf(game, game.self);
    if (phase === Phase.warmUp) return ["", "Warm-up"];
    if (phase === Phase.cheering) {
      const scorer = touched[scored] ? nameOf(game, touched[scored]) : "";
      return ["GOAL!", scorer ? `${scorer} scored` : "An own goal", teams[scored]?.style ?? ""];
    }
    if (phase === Phase.result) {
      const winner = red === blue ? undefined : teams[Number(blue > red)];
      return [winner ? `${winner.name} wins` : "A draw", `Next match in ${left}`, winner?.style ?? ""];
    }
    // The thaw is predicted, so play begins here before the room's word of it comes.
    if (phase === Phase.countdown && left > 0)
      return [String(left), own ? `You are ${own.name}` : "", own?.style ?? ""];
    if (golden) return game.secondsUntil(this.#began) > -2.5 ? ["Golden goal", "The next one wins"] : ["", ""];
    return [game.secondsUntil(this.#began) > -0.8 ? "Go!" : "", ""];
  }

  #listTeams(): void {
    const lists = teams.map(({ style }) => element("div", style));
    for (const [entity, { team, goals }] of this.#game.all("player")) {
      const row = element("p", "", nameOf(this.#game, entity));
      row.append(element("b", "", String(goals)));
      lists[team]?.append(row);
    }
    part("teams").replaceChildren(...lists);
  }

  #point(frame: Frame<Pitch>): void {
    const { camera, position: eye } = this.#camera;
    const way = new Vector3()
      .subVectors(ballOf(frame)?.position ?? eye, eye)
      .applyQuaternion(camera.quaternion.clone().invert());
    const seen = way.clone().applyMatrix4(camera.projectionMatrix);
    const pointer = part("pointer");
    pointer.hidden = way.lengthSq() === 0 || (way.z < 0 && Math.max(Math.abs(seen.x), Math.abs(seen.y)) < 1);
    // What is behind is shown below.
    const angle = Math.atan2(Math.max(way.z, 0) - way.y, way.x);
    Object.assign(pointer.style, {
      left: `${50 + 45 * Math.cos(angle)}%`,
      top: `${50 + 38 * Math.sin(angle)}%`,
      rotate: `${angle}rad`,
    });
  }
}
