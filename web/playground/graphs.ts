import type { Frame, Stats } from "@gaitnet/sdk";
import uPlot from "uplot";

const interval = 500;
const samples = 60;

/** A small live plot under a caption that gives the present value. */
class Graph {
  readonly #plot: uPlot;
  readonly #value = document.createElement("output");
  readonly #series: (number | null)[][];
  readonly #slots = Array.from({ length: samples }, (_, i) => i);

  /** The scale reaches at least `floor`, so that noise near zero looks small. */
  constructor(parent: HTMLElement, title: string, floor: number, colours: string[]) {
    const figure = parent.appendChild(document.createElement("figure"));
    figure.appendChild(document.createElement("figcaption")).append(title, this.#value);
    this.#series = colours.map(() => this.#slots.map(() => null));
    const options: uPlot.Options = {
      width: 236,
      height: 38,
      padding: [3, 0, 2, 0],
      legend: { show: false },
      cursor: { show: false },
      axes: [{ show: false }, { show: false }],
      scales: { x: { time: false }, y: { range: (_, __, most) => [0, Math.max(floor, 1.15 * (most ?? 0))] } },
      series: [{}, ...colours.map((stroke) => ({ stroke, fill: `${stroke}2e`, width: 1.5, points: { show: false } }))],
    };
    this.#plot = new uPlot(options, [this.#slots, ...this.#series], figure);
  }

  add(caption: string, ...values: number[]): void {
    this.#value.value = caption;
    for (const [i, series] of this.#series.entries()) {
      series.shift();
      series.push(values[i] ?? null);
    }
    this.#plot.setData([this.#slots, ...this.#series]);
  }
}

/** The last half minute of round trip, corrections and bandwidth, and a line of summary. */
export class Graphs {
  readonly #rtt: Graph;
  readonly #corrections: Graph;
  readonly #bandwidth: Graph;
  readonly #summary: HTMLElement;
  #previous: { at: number; stats: Stats } | undefined;

  constructor(parent: HTMLElement, summary: HTMLElement) {
    this.#rtt = new Graph(parent, "Round trip", 100, ["#ff9d5c"]);
    this.#corrections = new Graph(parent, "Corrections", 4, ["#ff6b8b"]);
    this.#bandwidth = new Graph(parent, "Bandwidth", 2, ["#5cd6c4", "#a9b6ff"]);
    this.#summary = summary;
  }

  /** Call it every frame. */
  sample(now: number, { stats, others, hidden }: Frame): void {
    this.#previous ??= { at: now, stats };
    const elapsed = now - this.#previous.at;
    if (elapsed < interval) return;

    const before = this.#previous.stats;
    const down = (stats.bytesDown - before.bytesDown) / elapsed;
    const up = (stats.bytesUp - before.bytesUp) / elapsed;
    this.#rtt.add(`${stats.rtt.toFixed(0)} ms`, stats.rtt);
    this.#corrections.add(`${stats.corrections} in all`, stats.corrections - before.corrections);
    this.#bandwidth.add(`↓ ${down.toFixed(1)} ↑ ${up.toFixed(1)} kB/s`, down, up);
    // A snapshot is half a round trip old when it arrives.
    const age = stats.delay + stats.rtt / 2;
    const delay = others.length > 0 ? ` · others drawn ${age.toFixed(0)} ms ago` : "";
    const players = others.filter(({ kind }) => kind === "player").length + 1;
    this.#summary.textContent = `${players} ${hidden.length > 0 ? "in sight" : "in the room"}${delay}`;
    this.#previous = { at: now, stats };
  }
}
