// The Colyseus room, in the cheapest configuration that we know.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Client, matchMaker, Room, Server } from "@colyseus/core";
import { Encoder, StateView } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
// Without this native module, ws would quietly unmask frames in JavaScript.
import "bufferutil";
import { HZ, play, type Spec } from "./child.ts";
import { Meter } from "./meter.ts";
import { Crowd, Field, Player, pack, RADIANS_PER_STEP, type State, Stride } from "./state.ts";
import { type Body, Views } from "./views.ts";

/** Pace 1 is Gait's walk, 3 m/s, and pace 2 its run. */
const METRES_PER_PACE = 3 / HZ;

// All the views of a tick are encoded into one buffer.
Encoder.BUFFER_SIZE = 8 << 20;

interface Walker extends Body {
  readonly number: number;
  readonly input: { readonly latest: Stride | undefined };
}

function arena(spec: Spec, meter: Meter) {
  const { side, view } = spec.workload;
  const views = view > 0 ? new Views(side, view) : undefined;
  const inside = (along: number) => Math.min(Math.max(along, -side / 2), side / 2);

  return class Arena extends Room<{ state: State; input: Stride }> {
    override state: State = views ? new Field() : new Crowd();
    override autoDispose = false;
    // Without a buffer, no input is cloned.
    readonly strides = this.defineInput(Stride, { bufferMaxSize: 0 });
    readonly walkers: Walker[] = [];

    override onCreate(): void {
      this.setFixedTimestep(({ tick }) => this.step(tick), HZ);
      this.patchRate = null;
    }

    override onJoin(client: Client, { player: number }: { player: number }): void {
      const spawn = spec.spawns[number];
      if (!spawn) throw new Error(`there is no player ${number}`);
      const player = new Player({ place: pack(spawn.x, spawn.z), yaw: 0 });
      this.state.players.set(String(number), player);
      if (views) client.view = new StateView();
      const input = this.strides.get(client.sessionId);
      this.walkers.push({ x: spawn.x, z: spawn.z, player, view: client.view, seen: new Set(), number, input });
    }

    step(tick: number): void {
      meter.tick();
      // Each patch carries this time, by which the watchers' sightings are checked.
      const time = this.clock.elapsedTime >>> 0;
      for (const walker of this.walkers) {
        const stride = walker.input.latest;
        const yaw = (stride?.yaw ?? 0) * RADIANS_PER_STEP;
        if (stride?.pace) {
          walker.x = inside(walker.x + Math.sin(yaw) * stride.pace * METRES_PER_PACE);
          walker.z = inside(walker.z + Math.cos(yaw) * stride.pace * METRES_PER_PACE);
          walker.player.place = pack(walker.x, walker.z);
          walker.player.yaw = stride.yaw;
          meter.steps++;
        }
        meter.record(walker.number, time, walker.x, walker.z, yaw);
      }
      views?.refresh(this.walkers, tick);
      this.broadcastPatch();
    }
  };
}

await play(async (spec) => {
  const meter = new Meter();
  const http = createServer();
  const transport = new WebSocketTransport({ server: http, pingInterval: 0 });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("arena", arena(spec, meter));
  await server.listen(0, "127.0.0.1");
  await matchMaker.createRoom("arena", {});
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    walk: () => meter.startLog(spec.players),
    mark: () => meter.mark(),
    dump: () => ({ log: meter.dump() }),
  };
});
