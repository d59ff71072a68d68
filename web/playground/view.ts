import { NeutralToneMapping, Scene, Vector3, WebGLRenderer } from "three";
import type { Connection, Frame, Vec3 } from "../sdk/index.js";
import { FollowCamera, type Look } from "./camera.js";
import { Crowd } from "./crowd.js";
import { Daylight } from "./daylight.js";
import { QualityGovernor, rendersInSoftware } from "./quality.js";
import type { Scenery } from "./scenery.js";
import { Skylight } from "./skylight.js";
import { Terrain } from "./terrain.js";

/** How far the player may go from the scene's origin before it is moved. */
const originReach = 1000;

/**
 * The picture. The graphics card has only 32-bit floats, which are 4 mm apart at 50 km,
 * so the scene is laid out around an origin that stays near the player.
 */
export class View {
  readonly follow: FollowCamera;
  readonly characters: Crowd;
  readonly ghosts: Crowd;
  readonly #renderer: WebGLRenderer;
  readonly #scene = new Scene();
  readonly #daylight = new Daylight(this.#scene);
  readonly #terrain: Terrain;
  readonly #governor: QualityGovernor;
  readonly #origin = new Vector3();
  #lastFrame: number | undefined;

  constructor(canvas: HTMLCanvasElement, { level, params }: Connection, scenery: Scenery | undefined, start: Vec3) {
    const software = rendersInSoftware();
    const pinned = new URLSearchParams(location.search).get("quality");
    this.#governor = new QualityGovernor(software, pinned === null ? undefined : Number(pinned));
    const thrifty = this.#governor.quality.pixelRatio < 1;
    this.#renderer = new WebGLRenderer({ canvas, antialias: !thrifty });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;

    const skylight = new Skylight();
    this.#terrain = new Terrain(level, scenery, skylight, thrifty ? 1 : 8);
    this.characters = new Crowd(params, skylight, "solid");
    this.ghosts = new Crowd(params, skylight, "ghost");
    this.follow = new FollowCamera(level, params);
    this.#scene.add(this.#terrain, this.characters, this.ghosts);
    this.#moveOrigin(start);

    canvas.addEventListener("wheel", (event) => this.follow.zoom(event.deltaY), { passive: true });
    addEventListener("resize", () => this.#resize());
    this.#resize();
  }

  draw(now: number, { own, others }: Frame, look: Look, showGhosts: boolean): void {
    const frameTime = Math.max(0, now - (this.#lastFrame ?? now));
    this.#lastFrame = now;
    if (this.#governor.observe(frameTime)) this.#resize();
    if (this.#origin.distanceTo(own.position) > originReach) this.#moveOrigin(own.position);

    const seconds = Math.min(frameTime / 1000, 0.25);
    const { camera } = this.follow;
    this.follow.update(seconds, own, look, this.#origin);
    const visible = this.follow.insideCharacter ? others : [own, ...others];
    this.characters.update(seconds, visible, this.#origin);
    const ghosts = showGhosts ? visible.map((character) => ({ ...character, ...character.latest })) : [];
    this.ghosts.update(seconds, ghosts, this.#origin);
    this.#daylight.update(now, camera);
    this.#renderer.render(this.#scene, camera);
  }

  #moveOrigin(near: Vec3): void {
    // A multiple of the textures' size, so that they stay put.
    this.#origin.copy(near).divideScalar(8).round().multiplyScalar(8);
    this.#terrain.rebuild(this.#origin);
  }

  #resize(): void {
    const { pixelRatio, shadowSize } = this.#governor.quality;
    const [width, height] = [Math.max(innerWidth, 1), Math.max(innerHeight, 1)];
    this.#renderer.setDrawingBufferSize(width, height, Math.min(pixelRatio, devicePixelRatio));
    this.#daylight.setShadowSize(shadowSize);
    this.follow.camera.aspect = width / height;
    this.follow.camera.updateProjectionMatrix();
  }
}
