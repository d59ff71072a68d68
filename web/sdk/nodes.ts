// A fleet's node tells its clients which others there are. docs/protocol.md has the packet.

import { webAddresses } from "./invitation.js";
import type { Dialer } from "./transport.js";

const nodesMark = 7;
/** The mark and the list's number, which are sent back as a receipt. */
const headerSize = 5;

/** Takes the lists of nodes out of a transport's packets, and tells of each that is newer than the last. */
export function hearNodes(dial: Dialer, heard: (nodes: URL[]) => void): Dialer {
  return (listener) => {
    let newest = 0;
    const transport = dial({
      ...listener,
      packet(packet, at) {
        if (packet[0] !== nodesMark || packet.length < headerSize) return listener.packet(packet, at);
        const header = packet.slice(0, headerSize);
        const number = new DataView(header.buffer).getUint32(1, true);
        transport.send(header);
        if (number <= newest) return;
        newest = number;
        heard(webAddresses(new TextDecoder().decode(packet.subarray(headerSize)).split(" ")));
      },
    });
    return transport;
  };
}
