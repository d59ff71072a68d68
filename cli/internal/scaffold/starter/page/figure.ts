import type { Character, Entity } from "@gaitnet/sdk";
import * as THREE from "three";

const bodyShape = new THREE.CapsuleGeometry(0.4, 1, 8, 20).translate(0, 0.9, 0);
const visorShape = new THREE.CapsuleGeometry(0.14, 0.3, 4, 12).rotateZ(Math.PI / 2).translate(0, 1.38, 0.3);
const ringShape = new THREE.TorusGeometry(1, 0.06, 8, 40).rotateX(Math.PI / 2);
const visorPaint = new THREE.MeshLambertMaterial({ color: "#1d2b45" });
const colors = ["#ff5d73", "#3d8bff", "#ffc21a", "#a569ff", "#ff8a3d", "#19c9e6", "#ff7ad9"];
const ringMilliseconds = 450;

/** A character: a capsule with a visor, in a colour that every player sees alike. */
export class Figure {
  readonly #body = new THREE.Mesh(bodyShape, new THREE.MeshPhongMaterial());
  readonly #ring = new THREE.Mesh(ringShape, new THREE.MeshBasicMaterial({ transparent: true }));
  #rangAt = -Infinity;

  constructor(scene: THREE.Scene, entity: Entity) {
    this.#body.material.color.set(colors[entity % colors.length] ?? "white");
    this.#body.castShadow = true;
    this.#body.add(new THREE.Mesh(visorShape, visorPaint));
    scene.add(this.#body, this.#ring);
  }

  ring(color: string): void {
    this.#ring.material.color.set(color);
    this.#ring.position.copy(this.#body.position).y += 0.1;
    this.#rangAt = performance.now();
  }

  update(now: number, { position, velocity, yaw, crouched, radius, height, crouchHeight }: Character): void {
    // It leans the way that it goes, and stretches as it rises or falls.
    const lean = (speed: number) => THREE.MathUtils.clamp(speed * 0.03, -0.5, 0.5);
    const stretch = 1 + Math.min(Math.abs(velocity.y) * 0.02, 0.15);
    this.#body.position.copy(position);
    this.#body.rotation.set(lean(velocity.z), yaw, -lean(velocity.x), "XZY");
    // The shapes are for a radius of 0.4 and a height of 1.8.
    const width = radius / 0.4 / stretch;
    this.#body.scale.set(width, (crouched ? crouchHeight : height * stretch) / 1.8, width);

    const age = (now - this.#rangAt) / ringMilliseconds;
    this.#ring.visible = age < 1;
    this.#ring.scale.setScalar(0.4 + Math.min(age, 1));
    this.#ring.material.opacity = 1 - age;
  }

  dispose(): void {
    for (const mesh of [this.#body, this.#ring]) mesh.removeFromParent().material.dispose();
  }
}
