import { Chooser } from "./chooser.js";
import { findSeat } from "./finder.js";
import { request } from "./http.js";
import type { Invitation } from "./invitation.js";
import { hearNodes } from "./nodes.js";
import type { ConnectOptions } from "./options.js";
import type { Destination } from "./redialer.js";
import { type Dialer, webSocket } from "./transport.js";
import type { TransportKind } from "./types.js";
import { webTransport } from "./webtransport.js";

/** The way to a seat, on whichever node has its room. */
export class Route implements Destination {
  readonly dial: Dialer;
  /** The newest. */
  invitation: Invitation;

  readonly #server: URL;
  readonly #forced: TransportKind | undefined;
  readonly #chooser: Chooser;

  constructor(server: URL, invitation: Invitation, { transport, link }: Pick<ConnectOptions, "transport" | "link">) {
    this.#server = server;
    this.#forced = transport;
    this.invitation = invitation;
    this.#chooser = new Chooser(dialers(invitation, transport));
    this.dial = hearNodes(link?.wrap(this.#chooser.dial) ?? this.#chooser.dial, (nodes) => {
      this.invitation.nodes = nodes;
    });
  }

  /** The transport that last opened. */
  get transport(): TransportKind | undefined {
    return this.#chooser.kind;
  }

  level(path: string, signal: AbortSignal, fresh: boolean): Promise<Uint8Array> {
    return request(new URL(path, this.invitation.level), { signal, cache: fresh ? "reload" : "default" }).catch(
      ({ message }: Error) => {
        // No refusal ends the stay, as the room may be on its way to another node.
        throw new Error(message);
      },
    );
  }

  async find(signal: AbortSignal, movedTo: string | undefined): Promise<void> {
    if (movedTo !== undefined) this.#chooser.markCleanEnd();
    const found = await findSeat(this.invitation, this.#server, signal, movedTo);
    signal.throwIfAborted();
    this.#chooser.dialers = dialers(found, this.#forced);
    this.invitation = found;
  }
}

/** Returns the transports to try, best first. */
function dialers(invitation: Invitation, forced: TransportKind | undefined): Dialer[] {
  const ws = [webSocket(invitation.webSocket)];
  const wt = invitation.webTransport && "WebTransport" in globalThis ? [webTransport(invitation.webTransport)] : [];
  if (forced === undefined) return [...wt, ...ws];
  if (forced === "ws") return ws;
  if (forced !== "wt") throw new Error(`there is no transport "${forced}", only "wt" and "ws"`);
  if (wt.length > 0) return wt;
  throw new Error(`${invitation.webTransport ? "this browser or page" : "it"} does not offer WebTransport`);
}
