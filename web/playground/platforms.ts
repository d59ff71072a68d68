import type { Level, PlatformPose } from "@gaitnet/sdk";
import { Group, Mesh, Vector3 } from "three";
import type { Masonry } from "./masonry.js";
import { partsOf, type Scenery } from "./scenery.js";

/** The level's platforms and then its parts. One that has no scenery is drawn in wood, to stand out from what never changes. */
export class Platforms extends Group {
  /** The parts that the room can remove, by name. */
  readonly parts = new Map<string, Group>();

  constructor(level: Level, scenery: Scenery | undefined, masonry: Masonry, castShadow: boolean) {
    super();
    for (const { name, triangles } of level.platforms) {
      const [platform, parts] = [new Group(), partsOf(scenery, name)];
      masonry.build(platform, parts.length > 0 ? parts : [["wood", triangles]], new Vector3(), castShadow);
      this.add(platform);
    }
    for (const { name, triangles } of level.pieces.filter(({ prefab }) => !prefab)) {
      const [part, dressed] = [new Group(), name ? partsOf(scenery, name) : []];
      part.position.fromArray(triangles); // keeps its vertices precise far from the origin
      masonry.build(part, dressed.length > 0 ? dressed : [["wood", triangles]], part.position, castShadow);
      this.add(part);
      if (name) this.parts.set(name, part);
    }
  }

  release(): void {
    this.removeFromParent().traverse((part) => part instanceof Mesh && part.geometry.dispose());
  }

  update(poses: readonly PlatformPose[]): void {
    for (const [i, { position, rotation }] of poses.entries()) {
      this.children[i]?.position.copy(position);
      this.children[i]?.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    }
  }
}
