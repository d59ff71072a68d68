import assert from "node:assert/strict";
import { test } from "node:test";
import { hearNodes } from "./nodes.js";
import type { Listener } from "./transport.js";

const list = (number: number, urls: string) => Uint8Array.of(7, number, 0, 0, 0, ...new TextEncoder().encode(urls));

test("each list of nodes gets a receipt, only a newer one counts, and the client sees none", () => {
  const [sent, passed, heard] = [[] as string[], [] as string[], [] as string[]];
  let socket: Listener | undefined;
  const dial = hearNodes(
    (listener) => {
      socket = listener;
      return { send: (packet) => void sent.push(packet.join("")), close() {} };
    },
    (nodes) => heard.push(nodes.join()),
  );
  const open = () => dial({ packet: (packet) => passed.push(packet.join("")), closed() {} });
  open();
  for (const packet of [list(2, "http://b javascript:0 http://c "), list(1, "http://a "), Uint8Array.of(2, 7)]) {
    socket?.packet(packet, 0);
  }
  open(); // Another server has numbers of its own.
  socket?.packet(list(1, "http://d "), 0);
  assert.deepEqual(heard, ["http://b/,http://c/", "http://d/"]);
  assert.deepEqual([sent, passed], [["72000", "71000", "71000"], ["27"]]);
});
