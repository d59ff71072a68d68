// The child's end of the talk with the benchmark, as in ../internal/child.
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";

export const HZ = 20;

export interface Spec {
  workload: { side: number; view: number };
  players: number;
  url: string;
  spawns: { x: number; z: number }[];
  inputs: { yaw: number; pace: number }[][];
}

export type Counts = Record<string, number>;

export interface Role {
  url?: string;
  walk(): void;
  mark(): Counts | Promise<Counts>;
  dump(): object;
}

/** The time that this process has run, and the user and system CPU time of all its threads. */
export function clocks(): Counts {
  const { user, system } = process.cpuUsage();
  return { wall: performance.now() / 1000, cpu: (user + system) / 1e6 };
}

/** Starts a role, and answers for it until the input ends. */
export async function play(start: (spec: Spec) => Promise<Role>): Promise<void> {
  // Standard output is for the replies alone.
  console.log = console.info = (...words: unknown[]) => writeSync(2, `${words.join(" ")}\n`);
  const reply = (message: object) => process.stdout.write(`${JSON.stringify(message)}\n`);
  let role: Role | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    const message: unknown = JSON.parse(line);
    if (!role) {
      role = await start(message as Spec);
      reply({ url: role.url });
    } else if (message === "mark") {
      reply({ counts: await role.mark() });
    } else if (message === "dump") {
      reply(role.dump());
    } else {
      role.walk();
      reply({});
    }
  }
  process.exit(0);
}
