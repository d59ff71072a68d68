import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

const root = process.argv[2];
await Promise.all([MeshoptEncoder.ready, MeshoptDecoder.ready]);

let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}
const below = (n) => Math.floor(random() * n);
const times = (n, f) => Array.from({ length: n }, (_, i) => f(i)).flat();
const bytes = (array) => new Uint8Array(array.buffer);
const base64 = (data) => Buffer.from(data).toString("base64");

function grid(n) {
  return times(n * n, (i) => {
    const a = i + Math.floor(i / n);
    return [a, a + n + 1, a + 1, a + 1, a + n + 1, a + n + 2];
  });
}

function units(count, size) {
  const padded = times(count, () => {
    const v = times(size, () => random() - 0.5);
    const unit = v.map((x) => x / Math.hypot(...v));
    return size === 3 ? [...unit, 1] : unit;
  });
  return new Float32Array(padded);
}

function writeStreams() {
  const streams = [];
  const add = (name, data, stride, mode, version, filter = "NONE") => {
    const count = data.length / stride;
    const encoded =
      mode === "ATTRIBUTES"
        ? MeshoptEncoder.encodeVertexBufferLevel(data, count, stride, 3, version)
        : MeshoptEncoder.encodeGltfBuffer(data, count, stride, mode);
    const decoded = new Uint8Array(data.length);
    MeshoptDecoder.decodeGltfBuffer(decoded, count, stride, encoded, mode, filter);
    const want = ["NONE", "EXPONENTIAL"].includes(filter)
      ? { sha256: createHash("sha256").update(decoded).digest("hex") }
      : { near: base64(decoded) };
    streams.push({ name, mode, filter, count, stride, encoded: base64(encoded), ...want });
  };

  // Each word suits another channel mode or bit width.
  const mixed = times(300, (i) => [
    (i * 77 + below(40)) * 0x10001,
    (0x5a5a5a5a ^ (below(256) << 13)) >>> 0,
    below(9) ? 0 : below(256),
    below(3) + (below(12) << 8) + ((i < 90 ? 0 : below(256)) << 16),
  ]);
  const wide = times(40, (i) => times(64, (k) => k + (k % 16 ? 0 : i)));
  for (const version of [0, 1]) {
    add(`mixed v${version}`, bytes(new Uint32Array(mixed)), 16, "ATTRIBUTES", version);
    add(`wide v${version}`, bytes(new Uint32Array(wide)), 256, "ATTRIBUTES", version);
    add(`single v${version}`, bytes(new Uint32Array([below(2 ** 32)])), 4, "ATTRIBUTES", version);
  }

  const ordered = new Uint32Array(grid(7));
  MeshoptEncoder.reorderMesh(ordered, true, false);
  const soup = times(60, () => {
    const a = below(20);
    return [a, a + 1 + below(3), a + 4 + below(3)];
  });
  const indices = [...ordered, ...ordered, ...grid(4), ...grid(4).reverse(), ...soup, 60000, 7, 31000];
  for (const mode of ["TRIANGLES", "INDICES"]) {
    add(`${mode} 16`, bytes(new Uint16Array(indices)), 2, mode);
    add(`${mode} 32`, bytes(new Uint32Array([...indices, 2 ** 29, 0, 70000])), 4, mode);
  }

  const n = 20;
  const floats = (count, f) => new Float32Array(times(count, f));
  const filtered = (filter, stride, data) => add(`${filter} ${stride}`, data, stride, "ATTRIBUTES", 1, filter);
  for (const [stride, bits] of [
    [4, 7],
    [8, 12],
  ]) {
    filtered("OCTAHEDRAL", stride, MeshoptEncoder.encodeFilterOct(units(n, 3), n, stride, bits));
    filtered("COLOR", stride, MeshoptEncoder.encodeFilterColor(floats(4 * n, random), n, stride, bits));
  }
  filtered("QUATERNION", 8, MeshoptEncoder.encodeFilterQuat(units(n, 4), n, 8, 12));
  const spread = floats(3 * n, () => (random() - 0.5) * 10 ** (below(12) - 4));
  filtered("EXPONENTIAL", 12, MeshoptEncoder.encodeFilterExp(spread, n, 12, 20, "Separate"));

  writeFileSync(`${root}/internal/meshopt/testdata/streams.json`, `${JSON.stringify(streams, null, 2)}\n`);
}

async function writeYards() {
  const doc = new Document();
  const buffer = doc.createBuffer();
  const accessor = (type, array) => doc.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const mesh = (positions, indices) =>
    doc.createMesh().addPrimitive(
      doc
        .createPrimitive()
        .setAttribute("POSITION", accessor("VEC3", new Float32Array(positions)))
        .setIndices(accessor("SCALAR", new Uint16Array(indices))),
    );
  const scene = doc.createScene();
  const ground = times(81, (i) => [(i % 9) * 2 - 8, random() / 2, Math.floor(i / 9) * 2 - 8]);
  scene.addChild(doc.createNode("Ground").setMesh(mesh(ground, grid(8))));
  const rock = mesh([0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 3, 0], [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]);
  for (let i = 0; i < 6; i++) {
    const node = doc.createNode().setMesh(rock).setRotation([...units(1, 4)]);
    scene.addChild(node.setTranslation([i * 3 - 7, 3, i]).setScale([1, 1 + i / 4, 1]));
  }
  const quarterTurn = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
  scene.addChild(doc.createNode("Spawn").setTranslation([2, 1, -5]).setRotation(quarterTurn));

  const yard = (suffix) => `${root}/testdata/yard${suffix}.glb`;
  const run = (...args) => execFileSync("npx", args);
  await new NodeIO().write(yard(""), doc);
  run("gltfpack", "-i", yard(""), "-o", yard("-ext"), "-kn", "-cc", "-ce", "ext");
  run("gltfpack", "-i", yard(""), "-o", yard("-khr-instanced"), "-cz", "-ce", "khr", "-mi", "-vpf");
  run("gltf-transform", "meshopt", yard(""), yard("-normalized"));
  run("gltf-transform", "draco", yard(""), yard("-draco"));
}

writeStreams();
await writeYards();
