import { synthesizer } from "../../playground/sound.js";

export const sound = synthesizer({
  shot: ["square", 520, 70, 0.08, 0.04],
  blast: ["sawtooth", 110, 25, 0.45, 0.25],
  hit: ["sine", 1100, 1000, 0.06, 0.1],
  headshot: ["sine", 1500, 2200, 0.14, 0.12],
  hurt: ["triangle", 190, 80, 0.15, 0.2],
});
