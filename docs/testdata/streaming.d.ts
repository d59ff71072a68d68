import type * as sdk from "@gaitnet/sdk";

declare global {
  type Chunk = sdk.Chunk;
  const meshes: Map<number, unknown>;
  const curtain: HTMLElement;
  const makeMesh: (...things: unknown[]) => unknown;
}
