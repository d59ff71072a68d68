import { type SchemaType, schema, t } from "@colyseus/schema";

/** One field for x and z saves the byte that would name the second. */
export const Player = schema({ place: t.uint32(), yaw: t.uint16() }, "Player");
export type Player = SchemaType<typeof Player>;

/** A room where all see all has no views, so that its patch is encoded once. */
export const Crowd = schema({ players: t.map(Player) }, "Crowd");
export const Field = schema({ players: t.map(Player).view() }, "Field");
export type State = SchemaType<typeof Crowd>;

/** The light bots in ../internal/swarm depend on the order of these fields. */
export const Stride = schema({ yaw: t.uint16(), pace: t.uint8() }, "Stride");
export type Stride = SchemaType<typeof Stride>;

export const RADIANS_PER_STEP = Math.PI / 0x8000;

/** Packs a position as two counts of centimetres. */
export function pack(x: number, z: number): number {
  return ((Math.round(x * 100) << 16) | (Math.round(z * 100) & 0xffff)) >>> 0;
}

export function unpack(place: number): { x: number; z: number } {
  return { x: (place >> 16) / 100, z: ((place << 16) >> 16) / 100 };
}
