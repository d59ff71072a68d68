import type { Chunk, Connection, Entity, Frame, Game } from "@gaitnet/sdk";
import * as THREE from "three";
import { Figure } from "./figure.js";
import { makeGround, makeSolid } from "./solid.js";

const cameraDistance = 7;

/** Draws frames with three.js. Gait draws nothing, so all of this is yours to change. */
export class View<G extends Game> {
  readonly #game: Connection<G>;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(60);
  readonly #sun = new THREE.DirectionalLight("#fff1d6", 1.7);
  readonly #platforms: THREE.Mesh[];
  readonly #chunks = new Map<number, THREE.Mesh[]>();
  readonly #figures = new Map<Entity, Figure>();

  constructor(canvas: HTMLCanvasElement, game: Connection<G>) {
    this.#game = game;
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true }); // The sky is in style.css.
    this.#renderer.shadowMap.enabled = true;
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(1024, 1024);
    this.#sun.shadow.radius = 2;
    this.#sun.shadow.camera = new THREE.OrthographicCamera(-28, 28, 28, -28, 1, 120);

    const sky = new THREE.HemisphereLight("#e4f0ff", "#ffe2c8", 1.8);
    this.#platforms = game.level.platforms.map(({ triangles }) => makeSolid(triangles));
    this.#scene.add(sky, this.#sun, this.#sun.target, ...makeGround(game.level), ...this.#platforms);
    for (const piece of game.level.pieces) if (!piece.prefab) this.#scene.add(makeSolid(piece.triangles));

    // A large level comes in chunks, as the player nears them.
    for (const chunk of game.chunks.values()) this.#show(chunk);
    game.on("chunkAdded", (chunk) => this.#show(chunk));
    game.on("chunkRemoved", (chunk) => this.#hide(chunk));

    const resize = () => {
      this.#renderer.setDrawingBufferSize(innerWidth, innerHeight, Math.min(devicePixelRatio, 2));
      this.#camera.aspect = innerWidth / innerHeight;
      this.#camera.updateProjectionMatrix();
    };
    addEventListener("resize", resize);
    resize();
  }

  #show(chunk: Chunk): void {
    const meshes = makeGround(chunk);
    this.#chunks.set(chunk.index, meshes);
    this.#scene.add(...meshes);
  }

  #hide(chunk: Chunk): void {
    for (const mesh of this.#chunks.get(chunk.index) ?? []) mesh.removeFromParent().geometry.dispose();
    this.#chunks.delete(chunk.index);
  }

  /** Leaves a fading ring where a character is. */
  ring(character: Entity, color: string): void {
    this.#figures.get(character)?.ring(color);
  }

  draw(now: number, frame: Frame<G>, look: { yaw: number; pitch: number }): void {
    const characters = [frame.own, ...frame.others];
    for (const [entity, figure] of this.#figures) {
      if (characters.some((character) => character.entity === entity)) continue;
      figure.dispose();
      this.#figures.delete(entity);
    }
    for (const character of characters) {
      const figure = this.#figures.get(character.entity) ?? new Figure(this.#scene, character.entity);
      this.#figures.set(character.entity, figure);
      figure.update(now, character);
    }
    frame.platforms.forEach(({ position, rotation }, i) => {
      this.#platforms[i]?.position.copy(position);
      this.#platforms[i]?.quaternion.set(rotation.x, rotation.y, rotation.z, rotation.w);
    });

    // The camera hangs behind the player's head, and comes closer when a wall is in the way.
    const head = new THREE.Vector3().copy(frame.own.position).setY(frame.own.position.y + 1.1);
    this.#camera.rotation.set(look.pitch, look.yaw + Math.PI, 0, "YXZ");
    const behind = new THREE.Vector3(0, 1, cameraDistance).applyEuler(this.#camera.rotation).add(head);
    const [clear = 1] = this.#game.level.cast([{ from: head, to: behind }]);
    this.#camera.position.lerpVectors(head, behind, clear * 0.9);

    // Shadows cover only the ground near the player. Moving them in strides keeps their edges still.
    this.#sun.target.position.copy(head).divideScalar(10).round().multiplyScalar(10);
    this.#sun.position.set(22, 45, -24).add(this.#sun.target.position);
    this.#renderer.render(this.#scene, this.#camera);
  }
}
