import assert from "node:assert/strict";
import { test } from "node:test";
import { QualityGovernor } from "./quality.js";

/** Runs a machine whose frame time depends on the pixels drawn, and returns each pixel ratio it moves to. */
function changes(governor: QualityGovernor, frameTime: (pixelRatio: number, frame: number) => number): number[] {
  const ratios: number[] = [];
  for (let frame = 0; frame < 5000; frame++) {
    if (governor.observe(frameTime(governor.quality.pixelRatio, frame))) ratios.push(governor.quality.pixelRatio);
  }
  return ratios;
}

test("slow frames lower the quality until they are not slow", () => {
  assert.deepEqual(
    changes(new QualityGovernor(false), (ratio) => 150 * ratio ** 2),
    [1, 0.7, 0.5],
  );
});

test("quality does not see-saw around a step that is too slow", () => {
  assert.deepEqual(
    changes(new QualityGovernor(true), (ratio) => (ratio > 0.5 ? 80 : 16)),
    [0.7, 0.5],
  );
});

test("a long pause, a 30 Hz screen and a pinned quality change nothing", () => {
  assert.deepEqual(
    changes(new QualityGovernor(false), (_, frame) => (frame % 100 ? 33 : 60_000)),
    [],
  );
  assert.deepEqual(
    changes(new QualityGovernor(true, 3), () => 500),
    [],
  );
});
