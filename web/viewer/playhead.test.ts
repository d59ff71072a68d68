import assert from "node:assert/strict";
import { test } from "node:test";
import { Playhead } from "./playhead.js";
import { momentAt, type PackedPose, type Stretch } from "./stretch.js";

const pose = (x: number, yaw = 0, cut = 0): PackedPose => [
  2,
  x,
  0,
  0,
  0,
  0,
  0,
  yaw,
  0,
  cut,
  0,
  "player",
  "idle",
  "",
  "",
  false,
  false,
  0.4,
  1.8,
  1.2,
];
const stretchOf = (poses: PackedPose[], levels: string[] = []): Stretch => ({
  moments: poses.map((one, i) => ({ level: levels[i] ?? "a", poses: [one], platforms: [] })),
  entities: [],
});
const drawn = (stretch: Stretch) => momentAt(stretch, 100, 100.5)?.characters[0];

/** A character whose x is the tick. */
function walk(): { playhead: Playhead; asked: number[] } {
  const asked: number[] = [];
  const playhead = new Playhead({ first: 100, last: 1105, stretch: 10, tickHz: 20 }, async (number) => {
    asked.push(number);
    return stretchOf(Array.from({ length: 11 }, (_, i) => pose(100 + 10 * number + i)));
  });
  return { playhead, asked };
}

test("a character glides between ticks, and turns the short way", () => {
  const character = drawn(stretchOf([pose(0, 3), pose(4, -3)]));
  assert.equal(character?.position.x, 2);
  assert.ok(Math.abs((character?.yaw ?? 0) - Math.PI) < 1e-9);
});

test("nothing glides across a cut or a change of level", () => {
  assert.equal(drawn(stretchOf([pose(0), pose(4, 0, 1)]))?.position.x, 0);
  assert.equal(drawn(stretchOf([pose(0), pose(4)], ["a", "b"]))?.position.x, 0);
});

test("the playhead waits for a stretch, and skips none", async () => {
  const { playhead } = walk();
  playhead.advance(1);
  assert.equal(playhead.tick, 100);
  await playhead.fill();
  playhead.advance(60);
  assert.equal(playhead.tick, 190);
});

test("a pause lands on a whole tick, from which a step goes either way", async () => {
  const { playhead } = walk();
  await playhead.fill();
  playhead.advance(0.525);
  assert.equal(playhead.moment?.characters[0]?.position.x, 110.5);
  playhead.step(-1);
  playhead.advance(1);
  assert.equal(playhead.moment?.characters[0]?.position.x, 109);
});

test("it stops at the end, starts again from the start, and keeps only what is near", async () => {
  const { playhead, asked } = walk();
  await playhead.fill();
  playhead.seek(1100);
  await playhead.fill();
  playhead.advance(9);
  assert.deepEqual([playhead.tick, playhead.playing, asked.at(-1)], [1105, false, 100]);
  playhead.toggle();
  assert.deepEqual([playhead.tick, playhead.playing, playhead.moment], [100, true, undefined]);
});
