import type { Character, Connection, Frame, Level, PlatformPose, Vec3 } from "@gaitnet/sdk";
import { Group, Scene, Vector3 } from "three";
import { barrels } from "./barrels.js";
import { Blocks, type Built } from "./blocks.js";
import { FollowCamera, type Look } from "./camera.js";
import { Chunks } from "./chunks.js";
import { Crowd } from "./crowd.js";
import { Daylight } from "./daylight.js";
import { Ground } from "./ground.js";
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

/** What moves in one picture. */
export interface Picture {
  /** Props among them are drawn as barrels. */
  characters: readonly Character[];
  platforms: readonly PlatformPose[];
  /** How far the figures' animations have gone on. */
  seconds: number;
  showGhosts?: boolean;
  /** A character's colour, as in CSS, if it is not to be the usual one. */
  colourOf?: (character: Character) => string | undefined;
  /** How far away the camera's subject is, if that is not close by. */
  distance?: number;
}

/** All that is drawn of one level. */
interface StageSet {
  level: Level;
  hasScenery: boolean;
  parts: Parts;
  platforms: Platforms;
  signs: Signs;
}

/**
 * The picture. The graphics card has only 32-bit floats, which are 4 mm apart at 50 km,
 * so the scene is laid out around an origin that stays near the player.
 */
export class View {
  readonly follow: FollowCamera;
  readonly characters: Crowd;
  readonly ghosts: Crowd;
  readonly trail = new Trail();
  /** Holds what a game adds to the picture, in the world's coordinates. */
  readonly props = new Group();
  readonly materials: Materials;
  readonly blocks: Blocks;
  /** The solids to draw, and the parts to leave out. */
  built: Built;
  readonly #screen: Screen;
  readonly #scene = new Scene();
  readonly #daylight: Daylight;
  readonly #skylight = new Skylight();
  readonly #buildings = new Group();
  readonly #masonry: Masonry;
  readonly #ground: Ground;
  readonly #chunks: Chunks;
  readonly #barrels: ReturnType<typeof barrels>;
  readonly #governor: QualityGovernor;
  readonly #origin = new Vector3();
  #set: StageSet;
  #resized = true;
  #lastFrame: number | undefined;

  constructor(
    canvas: HTMLCanvasElement,
    source: Pick<Connection, "level" | "params"> & Partial<Pick<Connection, "chunks"> & Built>,
    scenery: Scenery | undefined,
    start: Vec3,
  ) {
    const { level, params, chunks = new Map(), solids = new Map(), removedParts = new Set() } = source;
    const software = rendersInSoftware();
    const pinned = new URLSearchParams(location.search).get("quality");
    this.#governor = new QualityGovernor(software, pinned === null ? undefined : Number(pinned));
    const lowQuality = this.#governor.quality.pixelRatio < 1;
    this.#screen = new Screen(canvas, software, !lowQuality);
    this.#daylight = new Daylight(this.#scene, lowQuality);

    const materials = new Materials({ ...this.#daylight.uniforms, ...this.#skylight.uniforms }, lowQuality);
    this.materials = materials;
    this.#masonry = new Masonry(materials);
    this.#ground = new Ground(materials);
    this.#chunks = new Chunks(chunks, this.#masonry, this.#ground);
    this.#barrels = barrels(materials);
    this.blocks = new Blocks(materials);
    this.built = { solids, removedParts, on: source.on?.bind(source) };
    this.props.add(this.#ground, this.#chunks, this.blocks, this.#barrels, this.trail);
    this.trail.visible = false;
    this.characters = new Crowd(params, materials, "solid");
    this.ghosts = new Crowd(params, materials, "ghost");
    this.follow = new FollowCamera(level);
    this.#scene.add(this.#buildings, this.characters, this.ghosts, this.props);
    this.#set = this.#dress(level, scenery);
    this.#moveOrigin(start);

    canvas.addEventListener("wheel", (event) => this.follow.zoom(event.deltaY), { passive: true });
    addEventListener("resize", () => {
      this.#resized = true;
    });
  }

  get platforms(): Platforms {
    return this.#set.platforms;
  }

  /** Puts another level in place of the one that is drawn. */
  setLevel(level: Level, scenery: Scenery | undefined): void {
    this.#set.platforms.release();
    this.#set.signs.release();
    this.#set = this.#dress(level, scenery);
    this.follow.level = level;
    this.#moveOrigin(this.#origin);
  }

  /** Draws a player's frame, unless the last is unfinished. `animate` is called just before, with the time since the last. */
  draw(now: number, frame: Frame, look: Look, showGhosts: boolean, animate: (seconds: number) => void): void {
    const { own, others, platforms, path } = frame;
    this.show(now, own.position, (seconds, origin) => {
      this.follow.update(seconds, own, look, origin);
      this.trail.update(own.position, path);
      animate(seconds);
      return { characters: [own, ...others], platforms, seconds, showGhosts };
    });
  }

  /** Draws what `compose` returns, unless the last picture is unfinished. It must also place the camera, near `focus`. */
  show(now: number, focus: Vec3, compose: (seconds: number, origin: Vector3) => Picture): void {
    if (!this.#screen.ready()) return;
    const frameTime = Math.max(0, now - (this.#lastFrame ?? now));
    this.#lastFrame = now;
    const qualityChanged = this.#governor.observe(frameTime);
    if (qualityChanged || this.#resized) this.#resize();
    if (this.#origin.distanceTo(focus) > originReach) this.#moveOrigin(focus);
    if (this.#chunks.update(this.#set.hasScenery)) this.#daylight.redrawShadows();
    this.#ground.update(focus);

    const picture = compose(Math.min(frameTime / 1000, 0.25), this.#origin);
    const { camera } = this.follow;
    this.platforms.update(picture.platforms);
    for (const [name, part] of this.platforms.parts) part.visible = !this.built.removedParts.has(name);
    this.blocks.update(this.built, this.#set.level);
    const props = picture.characters.filter(({ kind }) => kind === "prop");
    this.#barrels.update(props, (barrel, { position, yaw }) => {
      barrel.position.copy(position);
      barrel.rotation.y = yaw;
    });
    this.#set.signs.update(this.follow.position);
    const everyone = picture.characters.filter(({ kind }) => kind !== "prop");
    this.characters.show(picture.seconds, everyone, this.#origin, picture.colourOf);
    const ghosts = picture.showGhosts ? everyone.map((character) => ({ ...character, ...character.latest })) : [];
    this.ghosts.show(picture.seconds, ghosts, this.#origin);
    for (const crowd of [this.characters, this.ghosts]) crowd.fadeNear(camera.position);
    this.#daylight.update(now, camera, picture.distance);
    this.#screen.draw(this.#scene, camera);
  }

  #dress(level: Level, scenery: Scenery | undefined): StageSet {
    const platforms = new Platforms(level, scenery, this.#masonry, !this.materials.lowQuality);
    const signs = new Signs(level.markers, !scenery);
    this.props.add(platforms, signs);
    this.#ground.reset();
    this.#ground.set(level.hash, level.terrain);
    return {
      level,
      hasScenery: Boolean(scenery),
      parts: scenery ? partsOf(scenery) : [[undefined, level.triangles]],
      platforms,
      signs,
    };
  }

  #moveOrigin(near: Vec3): void {
    // A multiple of the textures' size, so that they stay put.
    this.#origin.copy(near).divideScalar(8).round().multiplyScalar(8);
    this.props.position.copy(this.#origin).negate();
    this.#masonry.build(this.#buildings, this.#set.parts, this.#origin, true);
    this.#skylight.bake(this.#set.level, this.#origin);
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
