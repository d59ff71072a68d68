// The one shader that lights everything. three's own cost several times as much
// where WebGL runs in software. It works on colours as they are displayed.

import { Color, type IUniform, LinearSRGBColorSpace, ShaderMaterial, UniformsLib, UniformsUtils, Vector3 } from "three";

/** Reads a CSS colour without converting it. */
export function paint(css: string): Color {
  return new Color().setStyle(css, LinearSRGBColorSpace);
}

/** The direction of the sun. */
export const toSun = new Vector3(-0.6, 0.68, -0.42).normalize();
/** The colour of the horizon, which far things fade to. */
export const haze = paint("#dbe6ee");

/** Uniforms by name. */
export type Uniforms = Record<string, IUniform>;

/** Places a vertex. A figure's vertices each follow one of its joints. */
const placeVertex = /* glsl */ `
  #ifdef JOINTS
    attribute float joint;
    uniform mat4 joints[JOINTS];
    #define PLACE joints[int(joint)]
  #elif defined(USE_INSTANCING)
    #define PLACE (modelMatrix * instanceMatrix)
  #else
    #define PLACE modelMatrix
  #endif`;

const varyings = /* glsl */ `
  varying vec3 albedo, sunAt, skyAt, ambient;
  varying float sunlight, distanceFade;
  varying vec2 patternAt;`;

const vertexShader = /* glsl */ `
  ${placeVertex}
  ${varyings}
  #ifdef JOINTS
    attribute vec4 dye;
  #endif
  uniform vec3 colour, toSun, skyMin, skySize;
  uniform float glow, skyCell, shadowTexel;
  uniform mat4 directionalShadowMatrix[1];

  void main() {
    mat4 place = PLACE;
    vec3 world = (place * vec4(position, 1.0)).xyz;
    vec3 n = normalize(mat3(place) * normal);
    #ifdef JOINTS
      albedo = mix(colour, dye.rgb, dye.a);
    #elif defined(USE_INSTANCING_COLOR)
      albedo = colour * instanceColor;
    #else
      albedo = colour;
      patternAt = uv;
      #ifndef SMOOTH
        // A level's winding means nothing, so whichever side is seen is the front.
        n = faceforward(n, world - cameraPosition, n);
      #endif
    #endif

    sunlight = max(dot(n, toSun), 0.0);
    // The last factor tells walls apart where no sun reaches.
    ambient = mix(vec3(0.62, 0.50, 0.42), vec3(0.42, 0.50, 0.70), 0.5 + 0.5 * n.y) * (1.0 + 0.14 * n.x - 0.07 * n.z) + glow;
    // Both are read a little way off the surface, which would otherwise shade itself.
    sunAt = (directionalShadowMatrix[0] * vec4(world + 2.0 * shadowTexel * n, 1.0)).xyz;
    skyAt = (world + 1.5 * skyCell * n - skyMin) / skySize;
    gl_Position = projectionMatrix * (viewMatrix * vec4(world, 1.0));
    distanceFade = (gl_Position.w - 20.0) / 300.0;
  }`;

const fragmentShader = /* glsl */ `
  ${varyings}
  uniform sampler2DShadow directionalShadowMap[1];
  uniform sampler3D skyGrid;
  uniform sampler2D pattern;
  uniform vec3 haze;
  uniform float opacity, shadowBlur;

  float lit(vec2 offset) {
    return textureLod(directionalShadowMap[0], vec3(sunAt.xy + offset * shadowBlur, sunAt.z), 0.0);
  }

  void main() {
    float sun = sunlight;
    vec3 fromMiddle = abs(sunAt - 0.5);
    float shadowing = clamp(16.0 * (0.5 - max(fromMiddle.x, max(fromMiddle.y, fromMiddle.z))), 0.0, 1.0);
    if (sun * shadowing > 0.0) {
      #ifdef THRIFTY
        float open = lit(vec2(0.0));
      #else
        float open = 0.25 * (lit(vec2(1.0, 0.4)) + lit(vec2(-0.4, 1.0)) + lit(vec2(-1.0, -0.4)) + lit(vec2(0.4, -1.0)));
      #endif
      sun *= mix(1.0, open, shadowing);
    }

    float sky = textureLod(skyGrid, skyAt, 0.0).r;
    // Where little sky reaches, as indoors, a warm light near the camera gives some depth.
    float lantern = (1.0 - sky) * clamp(-12.0 * distanceFade, 0.0, 0.6);
    vec3 light = ambient * sky + (sun + lantern) * vec3(0.98, 0.80, 0.54);
    vec3 seen = albedo * sqrt(light);
    #ifdef PATTERN
      seen *= texture(pattern, patternAt).rgb;
    #endif
    float clear = 1.0 - clamp(distanceFade, 0.0, 1.0);
    gl_FragColor = vec4(mix(haze, seen, clear * clear), opacity);
  }`;

/** How one material differs from the rest. */
export interface Finish {
  colour: Color;
  /** Light that it keeps in the shade, as leaves and cloth do. */
  glow?: number;
  opacity?: number;
  /** `pattern` for a texture, or `joints` for a figure. */
  uniforms?: Uniforms;
  defines?: Record<string, number>;
}

/** Makes materials that share the scene's light. */
export class Materials {
  readonly #light: Uniforms;

  /** `lowQuality` gives up some looks for speed. */
  constructor(
    light: Uniforms,
    readonly lowQuality: boolean,
  ) {
    this.#light = light;
  }

  make({ colour, glow = 0, opacity = 1, uniforms, defines }: Finish): ShaderMaterial {
    return new ShaderMaterial({
      vertexShader,
      fragmentShader,
      lights: true,
      transparent: opacity < 1,
      defines: { ...defines, ...(this.lowQuality && { THRIFTY: 1 }) },
      uniforms: {
        ...UniformsUtils.clone(UniformsLib.lights),
        ...this.#light,
        ...uniforms,
        toSun: { value: toSun },
        haze: { value: haze },
        colour: { value: colour },
        glow: { value: glow },
        opacity: { value: opacity },
      },
    });
  }
}

/** Makes the material with which a figure casts its shadow. */
export function shadowCaster({ uniforms = {}, defines = {} }: Finish): ShaderMaterial {
  return new ShaderMaterial({
    uniforms,
    defines,
    colorWrite: false,
    vertexShader: /* glsl */ `
      ${placeVertex}
      void main() {
        gl_Position = projectionMatrix * (viewMatrix * (PLACE * vec4(position, 1.0)));
      }`,
    fragmentShader: "void main() { gl_FragColor = vec4(1.0); }",
  });
}
