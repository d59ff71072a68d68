import { type Devices, type Frame, forever, theRoom } from "@gaitnet/sdk";
import { byId, say } from "../../playground/stage.js";
import type { Director } from "./director.js";
import { type Game, label, nameOf, Phase, teamOf, teams } from "./rules.js";
import type { Match } from "./types.js";

const element = (id: string) => byId(id, HTMLElement);

const help = {
  player: "Click to aim · WASD move · Space jump · Left button rifle · Right button rocket · Tab scores",
  spectator: "Click to look · Left button follows the next player · Right button flies, with WASD, Space and C",
};

/** The score, the clock, the banners, the player's health and ammunition, and the scoreboard. */
export class Hud {
  readonly #game: Game;
  readonly #devices: Devices;
  readonly #director: Director;
  #boardIsStale = true;
  #roundBegan = 0;

  constructor(game: Game, devices: Devices, director: Director) {
    this.#game = game;
    this.#devices = devices;
    this.#director = director;
    devices.action("scores", { on: ["Tab", "PadBack"], label: "Scores" });
    for (const trait of ["fighter", "name"] as const) {
      game.watch(trait, () => {
        this.#boardIsStale = true;
      });
    }
    game.watch("match", ({ after }) => {
      if (after?.phase === Phase.countdown) this.#roundBegan = after.ends;
    });
    document.body.classList.toggle("watching", director.spectating);
    say(element("help"), director.spectating ? help.spectator : help.player);
  }

  update({ own }: Frame): void {
    const game = this.#game;
    const match = game.get("match", theRoom);
    if (!match) {
      say(element("subline"), "Spectators see the match late. It will begin shortly.");
      return;
    }
    const left = Math.max(Math.ceil(game.secondsUntil(match.ends)), 0);
    const waiting = match.ends >= forever;
    say(element("red"), match.score[0]);
    say(element("blue"), match.score[1]);
    say(element("clock"), waiting ? "–" : `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);

    const [headline, subline] = this.#banner(match, left, own.dead);
    say(element("headline"), headline);
    say(element("subline"), subline);
    document.body.classList.toggle("dead", own.dead);
    element("help").hidden = document.pointerLockElement !== null || own.dead;
    this.#showVitals();

    const board = element("board");
    board.hidden = match.phase !== Phase.scores && !this.#devices.isDown("scores");
    if (!board.hidden && this.#boardIsStale) {
      this.#boardIsStale = false;
      board.replaceChildren(...teams.map((_, team) => this.#table(team)));
    }
  }

  #banner({ phase, ends, score: [red, blue] }: Match, left: number, dead: boolean): [string, string] {
    const game = this.#game;
    const { killer, followed } = this.#director;
    const team = teamOf(game, game.self);
    const role = team ? `You are ${team.name}` : followed ? `Following ${nameOf(game, followed)}` : "Spectating";
    if (game.loading) return ["Loading the next level…", ""];
    if (phase === Phase.scores)
      return [red === blue ? "A draw" : `${red > blue ? "Red" : "Blue"} wins`, `Next level in ${left}`];
    if (dead) {
      const back = Math.max(Math.ceil(game.secondsUntil(game.get("health")?.respawnAt ?? 0)), 1);
      return [killer && killer !== game.self ? `Killed by ${nameOf(game, killer)}` : "You died", `Back in ${back}`];
    }
    if (phase === Phase.lobby) return ["Warm-up", ends >= forever ? "Waiting for another player" : role];
    // The thaw is predicted, so the round begins here before the room's word of it comes.
    if (phase === Phase.countdown && left > 0) return [String(left), role];
    return [game.secondsUntil(this.#roundBegan) > -1 ? "Fight!" : "", team ? "" : role];
  }

  #showVitals(): void {
    const game = this.#game;
    const { bullets = 0, rockets = 0 } = game.get("ammo") ?? {};
    const health = game.get("health")?.points ?? 0;
    element("vitals").className = `card ${teamOf(game, game.self)?.style ?? ""}`;
    for (const [id, value, low] of [
      ["health", health, health <= 35],
      ["bullets", bullets || "…", bullets <= 4],
      ["rockets", rockets, rockets === 0],
    ] as const) {
      say(element(id), value);
      element(id).classList.toggle("low", low);
    }
  }

  #table(team: number): HTMLTableElement {
    const table = Object.assign(document.createElement("table"), { className: teams[team]?.style });
    const headings = [teams[team]?.name, "Kills", "Deaths"];
    table
      .insertRow()
      .append(...headings.map((textContent) => Object.assign(document.createElement("th"), { textContent })));
    const fighters = this.#game.all("fighter").filter(([, fighter]) => fighter.team === team);
    for (const [player, { kills, deaths }] of fighters.sort(
      ([, a], [, b]) => b.kills - a.kills || a.deaths - b.deaths,
    )) {
      const row = table.insertRow();
      for (const cell of [label(this.#game, player), String(kills), String(deaths)]) row.insertCell().append(cell);
    }
    return table;
  }
}
