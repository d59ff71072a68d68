import {
  BackSide,
  type Camera,
  Color,
  DirectionalLight,
  Fog,
  HemisphereLight,
  Mesh,
  Quaternion,
  type Scene,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import { cloudTexture } from "./textures.js";

const toSun = new Vector3(-0.58, 0.66, -0.48).normalize();
const horizon = new Color("#e3e6e6");
/** Half the side of the square that has shadows, and how far ahead of the camera its middle is. */
const shadowReach = 36;
const shadowLead = 14;
const shadowDepth = 120;

const skyVertex = /* glsl */ `
  varying vec3 direction;
  void main() {
    direction = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }`;

const skyFragment = /* glsl */ `
  uniform vec3 horizon, zenith, toSun;
  uniform sampler2D clouds;
  uniform float drift;
  varying vec3 direction;
  void main() {
    vec3 d = normalize(direction);
    float up = max(d.y, 0.0);
    vec3 colour = mix(horizon, zenith, 1.0 - exp(-4.5 * up));
    float cloud = texture2D(clouds, d.xz / (up + 0.18) * 0.16 + drift).r;
    colour = mix(colour, vec3(1.0, 0.97, 0.93), smoothstep(0.52, 0.72, cloud) * smoothstep(0.02, 0.2, up) * 0.9);
    float sun = dot(d, toSun);
    colour += vec3(1.0, 0.8, 0.5) * (0.35 * exp(14.0 * (sun - 1.0)) + smoothstep(0.9990, 0.9994, sun));
    gl_FragColor = vec4(colour, 1.0);
    #include <colorspace_fragment>
  }`;

/** The sky, the haze, and a sun whose shadows follow the camera. */
export class Daylight {
  readonly #sun = new DirectionalLight("#ffeccf", 2.3);
  readonly #fromSunSpace = new Quaternion();
  readonly #drift = { value: 0 };

  constructor(scene: Scene) {
    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    Object.assign(shadow.camera, { left: -shadowReach, right: shadowReach, bottom: -shadowReach, top: shadowReach });
    shadow.camera.far = 2 * shadowDepth;
    shadow.camera.lookAt(toSun.clone().negate().add(shadow.camera.position));
    this.#fromSunSpace.copy(shadow.camera.quaternion);

    scene.fog = new Fog(horizon, 30, 420);
    scene.add(this.#sun, this.#sun.target, new HemisphereLight("#c4d8ff", "#e8c39c", 1.75), this.#makeSky());
  }

  setShadowSize(size: number): void {
    const { shadow } = this.#sun;
    shadow.mapSize.set(size, size);
    shadow.radius = size > 1024 ? 1.6 : 0.6;
    shadow.normalBias = (1 + shadow.radius) * this.#shadowTexel;
    shadow.map?.depthTexture?.dispose();
    shadow.map?.dispose();
    shadow.map = null;
  }

  update(now: number, camera: Camera): void {
    this.#drift.value = (now / 600_000) % 1;
    const middle = camera.getWorldDirection(this.#sun.target.position).multiplyScalar(shadowLead).add(camera.position);
    // Moving by whole texels keeps the edges of shadows from crawling.
    middle.applyQuaternion(this.#fromSunSpace.clone().invert());
    middle.divideScalar(this.#shadowTexel).round().multiplyScalar(this.#shadowTexel);
    middle.applyQuaternion(this.#fromSunSpace);
    this.#sun.position.copy(middle).addScaledVector(toSun, shadowDepth);
  }

  get #shadowTexel(): number {
    return (2 * shadowReach) / this.#sun.shadow.mapSize.x;
  }

  #makeSky(): Mesh {
    const material = new ShaderMaterial({
      vertexShader: skyVertex,
      fragmentShader: skyFragment,
      uniforms: {
        horizon: { value: horizon },
        zenith: { value: new Color("#3b86dd") },
        toSun: { value: toSun },
        clouds: { value: cloudTexture() },
        drift: this.#drift,
      },
      side: BackSide,
      depthWrite: false,
    });
    const sky = new Mesh(new SphereGeometry(1, 8, 6), material);
    sky.frustumCulled = false;
    // Drawn last, it costs nothing where the level hides it.
    sky.renderOrder = 1;
    return sky;
  }
}
