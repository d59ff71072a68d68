import type { Pattern } from "./textures.js";

/** How a level is drawn: nine numbers a triangle, by the name of their material, or by "platform/material". */
export type Scenery = Record<string, number[]>;

/** How a material looks. */
export interface Surface {
  colour: string;
  pattern?: Pattern;
  /** Lays the pattern along a slope, rather than projecting it from above. */
  alongSlope?: boolean;
  /** Light that it keeps in the shade. */
  glow?: number;
}

const stone: Surface = { colour: "#e2cbab", pattern: "ashlar" };

const surfaces: Record<string, Surface> = {
  stone,
  paving: { colour: "#dccfc0", pattern: "flagstones" },
  trim: { colour: "#ebe0cf" },
  plaster: { colour: "#fbe6c6", pattern: "mottled" },
  ochre: { colour: "#f3b782", pattern: "mottled" },
  roof: { colour: "#dd7550", pattern: "pantiles", alongSlope: true },
  tiles: { colour: "#dc9674", pattern: "squares" },
  wood: { colour: "#b07c52", pattern: "planks" },
  shade: { colour: "#3d3c4a" },
  water: { colour: "#45bcd4", pattern: "mottled", glow: 0.15 },
  grass: { colour: "#88a865" },
  leaves: { colour: "#74a84c", glow: 0.1 },
  cypress: { colour: "#48804f", glow: 0.05 },
  blossom: { colour: "#f297b4", glow: 0.15 },
  red: { colour: "#d8483f", glow: 0.1 },
  blue: { colour: "#2f7fe8", glow: 0.1 },
  teal: { colour: "#35979b", glow: 0.05 },
  mire: { colour: "#9a6f48", pattern: "mottled" },
  gold: { colour: "#f4bb45", glow: 0.1 },
};

/** Returns the look of a material, or of stone if there is none by that name. */
export function surfaceOf(material: string): Surface {
  return surfaces[material] ?? stone;
}

/** Chooses a material for a bare triangle from its normal's height, so that floors, ramps and walls differ. */
export function materialForSlope(normalY: number): string {
  if (normalY > 0.985) return "paving";
  if (normalY > 0.7) return "tiles";
  return normalY > 0.2 ? "ochre" : "stone";
}

/** Returns the scenery of the platform with a name or, with none, of what stands still. */
export function partsOf(scenery: Scenery | undefined, platform?: string): [string, number[]][] {
  return Object.entries(scenery ?? {}).flatMap(([key, triangles]) => {
    const slash = key.lastIndexOf("/");
    return (slash < 0 ? undefined : key.slice(0, slash)) === platform ? [[key.slice(slash + 1), triangles]] : [];
  });
}

/** Fetches one level's scenery. A level from a file has none. */
export async function fetchScenery(url: string): Promise<Scenery | undefined> {
  return (await fetchJSON<Scenery | null>(url)) ?? undefined;
}

/** Scenery by the hash of its level. */
export type Sceneries = Record<string, Scenery | undefined>;

/** Fetches the scenery of all the game's levels, as `gait play` serves it. */
export function fetchSceneries(): Promise<Sceneries> {
  return fetchJSON("scenery.json");
}

async function fetchJSON<T>(url: string): Promise<T> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return (await response.json()) as T;
}
