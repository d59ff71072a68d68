import type { Goal, LinkKind } from "./types.js";

const linkBits: Record<LinkKind, number> = { jump: 1, drop: 2, lift: 4, ladder: 8, custom: 16 };
const costSlots = 8;

/** Returns a goal as the command `move_to` takes it. An unknown link, or a cost too many, makes that invalid. */
export function goalPayload(goal: Goal): Record<string, unknown> {
  const { to, run = false, closest = false, noAvoidance = false, links = [], costs = {} } = goal;
  const named = Object.entries(costs).map(([area, perMetre]) => ({ area, perMetre }));
  return {
    to: { x: to.x, y: to.y, z: to.z },
    run,
    closest,
    noAvoidance,
    links: [...new Set(links)].reduce((bits, kind) => bits + linkBits[kind], 0),
    costs: Array.from({ length: Math.max(named.length, costSlots) }, (_, i) => named[i] ?? {}),
  };
}
