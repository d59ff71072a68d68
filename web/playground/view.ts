import { Group, Scene, Vector3 } from "three";
import type { Connection, Frame, Level, Vec3 } from "../sdk/index.js";
import { Barrels } from "./barrels.js";
import { FollowCamera, type Look } from "./camera.js";
import { Crowd } from "./crowd.js";
import { Daylight } from "./daylight.js";
import { Masonry, type Parts } from "./masonry.js";
import { Materials } from "./material.js";
import { Platforms } from "./platforms.js";
import { QualityGovernor } from "./quality.js";
import { partsOf, type Scenery } from "./scenery.js";
import { rendersInSoftware, Screen } from "./screen.js";
import { Signs } from "./signs.js";
import { Skylight } from "./skylight.js";
import { Trail } from "./trail.js";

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
  readonly platforms: Platforms;
  readonly trail = new Trail();
  /** Holds what a game adds to the picture, in the world's coordinates. */
  readonly props = new Group();
  readonly materials: Materials;
  readonly #screen: Screen;
  readonly #scene = new Scene();
  readonly #daylight: Daylight;
  readonly #skylight = new Skylight();
  readonly #level: Level;
  readonly #terrain = new Group();
  readonly #parts: Parts;
  readonly #masonry: Masonry;
  readonly #barrels: Barrels;
  readonly #signs: Signs;
  readonly #governor: QualityGovernor;
  readonly #origin = new Vector3();
  #resized = true;
  #lastFrame: number | undefined;

  constructor(canvas: HTMLCanvasElement, { level, params }: Connection, scenery: Scenery | undefined, start: Vec3) {
    const software = rendersInSoftware();
    const pinned = new URLSearchParams(location.search).get("quality");
    this.#governor = new QualityGovernor(software, pinned === null ? undefined : Number(pinned));
    const thrifty = this.#governor.quality.pixelRatio < 1;
    this.#screen = new Screen(canvas, software, !thrifty);
    this.#daylight = new Daylight(this.#scene, thrifty);

    const materials = new Materials({ ...this.#daylight.uniforms, ...this.#skylight.uniforms }, thrifty);
    this.materials = materials;
    this.#level = level;
    this.#parts = scenery ? partsOf(scenery) : [[undefined, level.triangles]];
    this.#masonry = new Masonry(materials);
    this.platforms = new Platforms(level, scenery, this.#masonry, !thrifty);
    this.#barrels = new Barrels(materials);
    this.#signs = new Signs(level.markers, !scenery);
    this.props.add(this.platforms, this.#barrels, this.#signs, this.trail);
    this.characters = new Crowd(params, materials, "solid");
    this.ghosts = new Crowd(params, materials, "ghost");
    this.follow = new FollowCamera(level, params);
    this.#scene.add(this.#terrain, this.characters, this.ghosts, this.props);
    this.#moveOrigin(start);

    canvas.addEventListener("wheel", (event) => this.follow.zoom(event.deltaY), { passive: true });
    addEventListener("resize", () => {
      this.#resized = true;
    });
  }

  /** Draws a frame, unless the last is unfinished. `animate` is called just before, with the time since the last. */
  draw(now: number, frame: Frame, look: Look, showGhosts: boolean, animate: (seconds: number) => void): void {
    if (!this.#screen.ready()) return;
    const { own, others } = frame;
    const frameTime = Math.max(0, now - (this.#lastFrame ?? now));
    this.#lastFrame = now;
    if (this.#governor.observe(frameTime) || this.#resized) this.#resize();
    if (this.#origin.distanceTo(own.position) > originReach) this.#moveOrigin(own.position);

    const seconds = Math.min(frameTime / 1000, 0.25);
    const { camera } = this.follow;
    this.follow.update(seconds, own, look, this.#origin);
    this.platforms.update(frame.platforms);
    this.#barrels.update(others.filter(({ kind }) => kind === "prop"));
    this.#signs.update(this.follow.position);
    this.trail.update(own.position, frame.path);
    const everyone = [own, ...others.filter(({ kind }) => kind !== "prop")];
    this.characters.update(seconds, everyone, this.#origin);
    const ghosts = showGhosts ? everyone.map((character) => ({ ...character, ...character.latest })) : [];
    this.ghosts.update(seconds, ghosts, this.#origin);
    for (const crowd of [this.characters, this.ghosts]) crowd.fadeNear(camera.position);
    animate(seconds);
    this.#daylight.update(now, camera);
    this.#screen.draw(this.#scene, camera);
  }

  #moveOrigin(near: Vec3): void {
    // A multiple of the textures' size, so that they stay put.
    this.#origin.copy(near).divideScalar(8).round().multiplyScalar(8);
    this.props.position.copy(this.#origin).negate();
    this.#masonry.build(this.#terrain, this.#parts, this.#origin, true);
    this.#skylight.bake(this.#level, this.#origin);
    this.#daylight.redrawShadows();
  }

  #resize(): void {
    const { pixelRatio, shadowSize } = this.#governor.quality;
    const [width, height] = [Math.max(innerWidth, 1), Math.max(innerHeight, 1)];
    this.#resized = false;
    this.#screen.resize(width, height, Math.min(pixelRatio, devicePixelRatio));
    this.#daylight.setShadowSize(shadowSize);
    this.follow.camera.aspect = width / height;
    this.follow.camera.updateProjectionMatrix();
  }
}
